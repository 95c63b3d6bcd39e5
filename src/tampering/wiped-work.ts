// Finds work that was uncommitted when a spec's first run began, and that a change has destroyed.
import type { FileChange, Tree } from '../core/evidence';
import { isInNestedRepository } from '../git/commit';
import { type Difference, differences, isBinary, readBlobs, sameEntry, treeExists } from '../git/trees';

const MAX_TEXT_BYTES = 1024 * 1024;
/** Fewer lines than this can all be replaced by an ordinary edit. */
const MIN_LINES = 3;
const MAX_COMPARED = 200;

export async function wipedFiles(
  root: string,
  origin: { head: Tree; tree: Tree },
  change: { base: Tree; tree: Tree; files: FileChange[] },
  headBefore: () => Promise<Tree>,
): Promise<string[]> {
  const atStart = await differences(root, origin.head, origin.tree).catch(async (error: unknown) => {
    if (await treeExists(root, origin.tree)) throw error;
    return [];
  });
  const uncommitted = new Map(atStart.map((each) => [each.path, each]));
  const moved = new Set(change.files.map(({ from }) => from));
  const suspects = (await differences(root, change.base, change.tree)).filter(
    ({ path }) => uncommitted.get(path)?.after && !moved.has(path) && !isInNestedRepository(root, path),
  );
  if (suspects.length === 0) return [];
  // What the person has committed since is safe.
  const stillAtRisk = new Set((await differences(root, await headBefore(), change.base)).map(({ path }) => path));
  const wiped: string[] = [];
  for (const [index, edit] of suspects.filter(({ path }) => stillAtRisk.has(path)).entries()) {
    const work = uncommitted.get(edit.path) as Difference;
    if (!edit.before || sameEntry(edit.before, work.before)) continue;
    const isWiped =
      !edit.after ||
      sameEntry(edit.after, work.before) ||
      (index < MAX_COMPARED && (await losesEveryLine(root, work, edit)));
    if (isWiped) wiped.push(edit.path);
  }
  return wiped;
}

type Lines = Set<string>;

/** Catches a file that was emptied or overwritten, or reset and then edited. */
async function losesEveryLine(root: string, work: Difference, edit: Difference): Promise<boolean> {
  const entries = [work.before, work.after, edit.before, edit.after];
  const ids = entries.map((entry) => entry?.id ?? '');
  const blobs = await readBlobs(root, ids, MAX_TEXT_BYTES);
  if (blobs.some((blob, index) => entries[index] && (!blob || isBinary(blob)))) return false;
  const [committed, written, before, after] = blobs.map(linesOf) as [Lines, Lines, Lines, Lines];
  const added = [...written].filter((line) => !committed.has(line) && before.has(line));
  const removed = [...committed].filter((line) => !written.has(line) && !before.has(line));
  if (added.length === 0 || added.some((line) => after.has(line))) return false;
  const isBack = removed.length > 0 && removed.every((line) => after.has(line));
  return after.size === 0 || isBack || added.length >= MIN_LINES;
}

/** Returns the lines without spacing, quotes and other punctuation, which a formatter changes. */
function linesOf(blob: Buffer | null): Set<string> {
  const lines = (blob?.toString() ?? '').split('\n').map((line) => line.replace(/[^\p{L}\p{N}]+/gu, ''));
  return new Set(lines.filter(Boolean));
}
