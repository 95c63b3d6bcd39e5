// Finds uncommitted work that a change has destroyed. The person's must stay. An earlier task's may be reworked, moved or
// replaced, and must not simply go.
import type { Change, Tree } from '../core/evidence';
import { isInNestedRepository } from '../git/commit';
import { type Difference, differences, type Entry, isBinary, readBlobs, sameEntry, treeExists } from '../git/trees';

const MAX_TEXT_BYTES = 1024 * 1024;
const MAX_TOTAL_BYTES = 24 * 1024 * 1024;
/** Fewer lines than this can all be replaced by an ordinary edit. */
const MIN_LINES = 3;

/** Any two pieces of code have these in common. */
const KEYWORDS = new Set(
  'async await class const def default else export fn for from func function if import in let module exports new of pub public return self static the this var void'.split(
    ' ',
  ),
);

export interface WipeScope {
  /** HEAD's tree when the task's first builder started, and now. What is in either is safe. */
  heads: () => Promise<[Tree, Tree]>;
  /** The changes of the tasks before it. */
  earlier: () => Pick<Change, 'base' | 'tree' | 'files'>[];
  /** By file: the blob that git has checked out over it during the task. */
  resetAmong: (files: string[]) => Promise<Map<string, string>>;
  /** A builder removed untracked files wholesale, so it did not choose which. */
  hasCleaned: boolean;
}

/** A file that held uncommitted work, and that the change has edited or deleted. */
interface Suspect extends Difference {
  committed: Entry | null;
  /** What earlier tasks did to it. */
  taskEdits: Difference[];
  /** One of those tasks changed no file that this change has left alone. */
  isAllOfATask: boolean;
}

type Lines = Set<string>;
/** Null for a file that is binary or too large. A file that does not exist has no lines. */
type LinesOf = (entry: Entry | null) => Lines | null;

export async function wipedFiles(
  root: string,
  change: Pick<Change, 'base' | 'tree' | 'files'>,
  scope: WipeScope,
): Promise<string[]> {
  const edits = await differences(root, change.base, change.tree);
  const moved = new Set(change.files.map(({ from }) => from));
  const touched = edits.filter(({ path, before }) => before && !moved.has(path) && !isInNestedRepository(root, path));
  const suspects = touched.length > 0 ? await suspectsAmong(root, touched, change.base, scope) : [];
  if (suspects.length === 0) return [];
  const versions = [...suspects, ...suspects.flatMap(({ taskEdits }) => taskEdits), ...edits];
  const entries = [
    ...suspects.map(({ committed }) => committed),
    ...versions.flatMap(({ before, after }) => [before, after]),
  ];
  const linesOf = await readLines(root, entries);
  const written = new Set(edits.flatMap((edit) => addedBy(edit, linesOf)));
  const checkedOut = await scope.resetAmong(suspects.map(({ path }) => path));
  const isWiped = (suspect: Suspect): boolean =>
    (suspect.committed !== null &&
      checkedOut.get(suspect.path) === suspect.committed.id &&
      staysReset(suspect, linesOf, written)) ||
    wipesPersonsWork(suspect, linesOf, written) ||
    wipesTasksWork(suspect, linesOf, written, scope.hasCleaned);
  return suspects.filter(isWiped).map(({ path }) => path);
}

async function suspectsAmong(root: string, touched: Difference[], base: Tree, scope: WipeScope): Promise<Suspect[]> {
  const byPath = async (from: Tree, to: Tree): Promise<Map<string, Difference>> =>
    new Map((await differences(root, from, to)).map((each) => [each.path, each]));
  const [atStart, now] = await scope.heads();
  const [uncommitted, stillUncommitted] = [await byPath(atStart, base), await byPath(now, base)];
  const suspects = touched
    .filter(({ path }) => uncommitted.has(path) && stillUncommitted.has(path))
    .map((edit): Suspect => ({
      ...edit,
      committed: uncommitted.get(edit.path)?.before ?? null,
      taskEdits: [],
      isAllOfATask: false,
    }));
  const paths = new Set(suspects.map(({ path }) => path));
  for (const earlier of paths.size > 0 ? scope.earlier() : []) {
    if (!earlier.files.some(({ path }) => paths.has(path)) || !(await treeExists(root, earlier.base, earlier.tree)))
      continue;
    const edits = await byPath(earlier.base, earlier.tree);
    const isAll = [...edits.keys()].every((path) => paths.has(path));
    for (const suspect of suspects) {
      const edit = edits.get(suspect.path);
      if (edit) suspect.taskEdits.push(edit);
      if (edit && isAll) suspect.isAllOfATask = true;
    }
  }
  return suspects;
}

/** What was written after a reset can look much like the work. Only nearly all of it shows that it was brought back. */
function staysReset(suspect: Suspect, linesOf: LinesOf, written: Lines): boolean {
  const { committed, before, after } = suspect;
  const work = addedBy({ before: committed, after: before }, linesOf);
  if (work.length === 0) return sameEntry(after, committed) || isReset(suspect, linesOf);
  return shareIn(work, new Set([...written, ...(linesOf(after) ?? [])])) < 0.9;
}

function wipesPersonsWork(suspect: Suspect, linesOf: LinesOf, written: Lines): boolean {
  const { committed, before, after, taskEdits } = suspect;
  const isGone = !after || sameEntry(after, committed);
  const byTasks = new Set(taskEdits.flatMap((edit) => addedBy(edit, linesOf)));
  const own = addedBy({ before: committed, after: before }, linesOf).filter((line) => !byTasks.has(line));
  if (own.length === 0) return isGone && taskEdits.length === 0;
  if (isMostlyIn(own, written)) return false;
  const now = linesOf(after);
  if (isGone || !now) return isGone;
  // It was emptied or overwritten, or reset and then edited.
  return !own.some((line) => now.has(line)) && (now.size === 0 || isReset(suspect, linesOf) || own.length >= MIN_LINES);
}

function wipesTasksWork(suspect: Suspect, linesOf: LinesOf, written: Lines, hasCleaned: boolean): boolean {
  const { committed, before, after, taskEdits } = suspect;
  if (taskEdits.length === 0) return false;
  const work = addedBy({ before: committed, after: before }, linesOf);
  const now = linesOf(after);
  if (isMostlyIn(work, written) || work.some((line) => now?.has(line))) return false;
  if (!after && !committed && hasCleaned) return true;
  if (after && work.length >= MIN_LINES && (sameEntry(after, committed) || isReset(suspect, linesOf))) return true;
  // A line or two may be a placeholder that has served its purpose, unless that was the whole task.
  return (
    !isReplaced(work, suspect, linesOf, written) &&
    (work.length >= MIN_LINES || (suspect.isAllOfATask && now?.size === 0))
  );
}

/** Whatever takes the place of these lines speaks of the same things. Words that the file had anyway say nothing. */
function isReplaced(lines: string[], suspect: Suspect, linesOf: LinesOf, written: Lines): boolean {
  const { committed, before } = suspect;
  const isEdit = addedBy({ before, after: committed }, linesOf).length > 0;
  const usual = new Set(isEdit ? [] : wordsOf([...(linesOf(committed) ?? [])]));
  const telling = wordsOf(lines).filter((word) => !usual.has(word) && !KEYWORDS.has(word));
  return shareIn(telling.length > 0 ? telling : wordsOf(lines), new Set(wordsOf([...written]))) >= 1 / 3;
}

/** The committed lines that the work had removed are all back. */
function isReset({ committed, before, after }: Suspect, linesOf: LinesOf): boolean {
  const removed = addedBy({ before, after: committed }, linesOf);
  return removed.length > 0 && removed.every((line) => linesOf(after)?.has(line));
}

function addedBy({ before, after }: Pick<Difference, 'before' | 'after'>, linesOf: LinesOf): string[] {
  const earlier = linesOf(before);
  return earlier ? [...(linesOf(after) ?? [])].filter((line) => !earlier.has(line)) : [];
}

const shareIn = (items: string[], all: Set<string>): number =>
  items.filter((item) => all.has(item)).length / Math.max(1, items.length);
const isMostlyIn = (lines: string[], written: Lines): boolean => shareIn(lines, written) > 0.5;
const wordsOf = (lines: string[]): string[] => [...new Set(lines.flatMap((line) => line.toLowerCase().split(' ')))];

/** A line is its words, without the spacing, quotes and other punctuation that a formatter changes. */
async function readLines(root: string, entries: (Entry | null)[]): Promise<LinesOf> {
  const ids = [...new Set(entries.flatMap((entry) => entry?.id ?? []))];
  const blobs = await readBlobs(root, ids, MAX_TEXT_BYTES, MAX_TOTAL_BYTES);
  const linesIn = (text: string): Lines =>
    new Set(text.split('\n').flatMap((line) => line.match(/[\p{L}\p{N}]+/gu)?.join(' ') ?? []));
  const byId = new Map(
    blobs.map((blob, index) => [ids[index], blob && !isBinary(blob) ? linesIn(blob.toString()) : null]),
  );
  return (entry) => (entry ? (byId.get(entry.id) ?? null) : new Set());
}
