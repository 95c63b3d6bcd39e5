import { changeOf, worksOf } from '../../core/tasks';
import { codeSpan } from '../../text/escape-markdown';
import { listOf } from '../../text/format';
import type { Concern } from './concern';

const MAX_NAMED = 10;

export const unseen: Concern = {
  kind: 'unseen',
  label: 'unseen files',
  find(task) {
    const works = worksOf(task).filter(({ undone }) => !undone);
    const written = [...new Set(works.flatMap((work) => changeOf(work)?.unseen ?? []))];
    const leftBehind = works.flatMap(({ landing }) => landing?.leftBehind ?? []);
    return [
      written.length > 0 &&
        `It wrote source files that git ignores, so no diff, commit or undo has them: ${listOf(written.map(codeSpan), MAX_NAMED)}.`,
      leftBehind.length > 0 &&
        `These ignored or large files did not get from its worktree into the working tree, which may have its own: ${listOf(leftBehind.map(codeSpan), MAX_NAMED)}.`,
    ].filter((message) => message !== false);
  },
};
