// Which two snapshots a card compares, and the files that differ between them.
import type { Change, FileChange, Tree } from '../../core/evidence';
import { changedFiles } from '../../git/trees';
import type { AttemptStatus } from '../../status/attempt';
import type { TaskStatus } from '../../status/task';
import type { Selection } from '../panel/messages';

export interface Comparison {
  range: 'task' | 'attempt';
  from: Tree;
  to: Tree;
  change: Change;
  earlier: Change | null;
}

/** The attempt of this number, or else the latest. */
export function shownAttempt({ attempts }: TaskStatus, number: number | undefined): AttemptStatus | undefined {
  return attempts.find((each) => each.number === number) ?? attempts.at(-1);
}

export function comparisonOf(
  { change, earlierChange: earlier }: AttemptStatus,
  range: Selection['range'],
): Comparison | null {
  if (!change) return null;
  return earlier && range === 'attempt'
    ? { range, from: earlier.tree, to: change.tree, change, earlier }
    : { range: 'task', from: change.base, to: change.tree, change, earlier };
}

/** Lists the files of the comparison. Between two attempts, it leaves out files that are not the task's. */
export async function filesOf(root: string, { range, from, to, change, earlier }: Comparison): Promise<FileChange[]> {
  const whole = (each: Change): FileChange[] | Promise<FileChange[]> =>
    each.files.length === each.fileCount ? each.files : changedFiles(root, each.base, each.tree);
  if (range === 'task' || !earlier) return whole(change);
  const ours = [...(await whole(change)), ...(await whole(earlier))];
  const paths = new Set(ours.flatMap((file) => [file.path, file.from ?? file.path]));
  return (await changedFiles(root, from, to)).filter((file) => paths.has(file.path));
}
