// The index may hold the only copy of what the person has staged, and an agent's `git reset` would destroy it.
import type { Tree } from '../core/evidence';
import { git } from './git';
import { copyIndex, headTree, type Repository, withScratchPath } from './repository';
import { differences } from './trees';

/** The person's index as a tree, or null while it has conflicts. */
export async function readStaged(repository: Repository): Promise<Tree | null> {
  const tree = await withScratchPath(repository, (index) => {
    copyIndex(repository, index);
    return git(repository.root, ['write-tree'], { index, allow: [128] });
  });
  return tree || null;
}

/** The files whose staged content is now neither staged nor committed. */
export async function lostFromStage(repository: Repository, before: Tree, after: Tree): Promise<string[]> {
  const head = await headTree(repository);
  const stillStaged = new Set((await differences(repository.root, head, after)).map(({ path: file }) => file));
  return (await differences(repository.root, before, after))
    .map(({ path: file }) => file)
    .filter((file) => !stillStaged.has(file));
}

const MAX_ASKED = 200;

/**
 * By file: the blob that git has written there since this time, as `checkout`, `reset --hard` and `stash` do. The index
 * keeps the time of that write, whatever is done to the file afterwards.
 */
export async function checkedOutSince(
  root: string,
  files: readonly string[],
  sinceMs: number,
): Promise<Map<string, string>> {
  const listed = await git(root, ['ls-files', '-z', '--stage', '--debug', '--', ...files.slice(0, MAX_ASKED)]);
  const entries = [...listed.matchAll(/^\d+ (\w+) 0\t([^\0]+)\0.*\n\s*mtime: (\d+):(\d+)/gm)];
  const recent = entries.filter(
    ([, , , seconds, nanoseconds]) => Number(seconds) * 1000 + Number(nanoseconds) / 1e6 >= sinceMs,
  );
  return new Map(recent.map(([, id = '', file = '']) => [file, id]));
}

/** Whether the latest stash holds one of these files as it is in the tree. */
export async function isStashed(root: string, tree: Tree, files: readonly string[]): Promise<boolean> {
  // A stash's third parent has its untracked files.
  const names = files
    .filter((file) => !file.includes('\n'))
    .flatMap((file) => [tree, 'refs/stash', 'refs/stash^3'].map((each) => `${each}:${file}\n`));
  const ids = (await git(root, ['cat-file', '--batch-check=%(objectname)'], { input: names.join('') })).split('\n');
  return ids.some((id, index) => index % 3 === 0 && ids.slice(index + 1, index + 3).includes(id));
}
