// What a builder has done that the difference between two snapshots does not show.
import fs from 'node:fs';
import path from 'node:path';
import type { Tree } from '../../core/evidence';
import { effectsOf } from '../../core/ownership';
import type { AgentRun, Effects } from '../../core/state';
import { worksOf } from '../../core/tasks';
import { statInTree } from '../../git/snapshots';
import { changedFiles, differences } from '../../git/trees';
import { codeSpan } from '../../text/escape-markdown';
import { shellWord } from '../../text/shell-quote';
import type { Checkout } from '../checkouts/checkout';
import type { Session } from '../session';
import { handWrittenAmong, ignoredFilesWrittenSince, isWrittenSince } from './ignored-files';
import { takeNote } from './notes';

const ignoredNoteOf = ({ spec }: Session): string => path.join(spec.folder, 'guard-ignored');

/** Takes the snapshot before a builder, and notes beside it what no snapshot holds. */
export async function beforeBuilder(session: Session, checkout: Checkout): Promise<{ tree: Tree; head?: Tree }> {
  // The ignored files in a worktree are not the person's.
  const isMain = checkout === session.main;
  const [tree, { head }, ignored] = await Promise.all([
    checkout.snapshot(),
    session.branches.beforeBuilder(checkout.root),
    isMain ? checkout.files.snapshots.ignored() : null,
  ]);
  if (ignored) fs.writeFileSync(ignoredNoteOf(session), JSON.stringify(ignored));
  return { tree, head: isMain ? head : undefined };
}

export async function afterBuilder(
  session: Session,
  checkout: Checkout,
  builder: AgentRun,
): Promise<{ tree: Tree; effects: Effects }> {
  const { root, files } = checkout;
  const sinceMs = Date.parse(builder.startedAt);
  const [tree, ignored, lostRefs] = await Promise.all([
    checkout.snapshot(),
    files.snapshots.ignored(),
    session.branches.afterBuilder(root),
  ]);
  const isWritten = (file: string): boolean => isWrittenSince(root, file, sinceMs);
  const hidden = ignoredFilesWrittenSince(root, ignored, sinceMs).filter((file) => !files.isRunnersFile(file));
  const unignored = checkout === session.main ? await findUnignored(session, [builder.tree, tree], sinceMs) : [];
  const unseen = await handWrittenAmong(root, [
    ...hidden,
    ...[...session.state.unignored, ...unignored].filter(isWritten),
  ]);
  const unstored = builder.inWorktree ? [...hidden, ...[...files.snapshots.leftOut].filter(isWritten)] : [];
  const destroyed = [...lostRefs, ...(await deletedOfUnignored(session, checkout, [builder.tree, tree]))];
  const found = Object.entries({ unseen, unstored, unignored, destroyed }).filter(([, list]) => list.length > 0);
  return { tree, effects: Object.fromEntries(found) };
}

/** Such a file is new to the snapshots, and not to the disk. One that a builder had written there is the builder's. */
async function findUnignored(session: Session, [before, after]: [Tree, Tree], sinceMs: number): Promise<string[]> {
  const { root } = session.store;
  const ignored = new Set(takeNote(ignoredNoteOf(session)) as string[] | undefined);
  if (ignored.size === 0) return [];
  const builders = new Set(session.state.tasks.flatMap(worksOf).flatMap((work) => effectsOf(work, 'unseen')));
  const isInIgnoredFolder = (file: string): boolean => {
    const folder = path.posix.dirname(file);
    return folder !== '.' && (ignored.has(`${folder}/`) || isInIgnoredFolder(folder));
  };
  const wasThere = (file: string): boolean => {
    const stat = isInIgnoredFolder(file) ? statInTree(root, file) : undefined;
    // A file system that keeps no time of birth gives 0.
    return ignored.has(file) || (stat !== undefined && (stat.birthtimeMs || stat.mtimeMs) < sinceMs);
  };
  const appeared = (await changedFiles(root, before, after)).filter(
    ({ status }) => status === 'added' || status === 'renamed',
  );
  return appeared
    .map((file) => file.path)
    .filter((file) => wasThere(file) && !builders.has(file) && !session.main.files.isRunnersFile(file));
}

/** No change holds these files, so no flag or undo protects them. */
async function deletedOfUnignored(
  { state }: Session,
  { root }: Checkout,
  [before, after]: [Tree, Tree],
): Promise<string[]> {
  const changed = state.unignored.length > 0 ? await differences(root, before, after) : [];
  const unignored = new Set(state.unignored);
  return changed
    .filter((each) => !each.after && unignored.has(each.path) && !statInTree(root, each.path))
    .slice(0, 20)
    .map(
      ({ path: file }) =>
        `${file} was deleted while a builder ran. ${codeSpan(`git restore --source=${before.slice(0, 12)} -- ${shellWord(file)}`)} brings it back.`,
    );
}
