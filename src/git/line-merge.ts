// Merging two edits of a file line by line. `git merge-file` takes edits of neighbouring lines for a conflict, and so
// cannot tell a task's lines from the person's.
import { git } from './git';
import { isPlainFile, MAX_MERGE_BYTES, mergedMode, mergeEntry } from './merge';
import { type Repository, writeBlob } from './repository';
import { type Entry, isBinary, readBlobs, sameEntry } from './trees';

/** The ancestor's lines from `start` up to `end` are replaced. An insertion has both the same. */
interface Hunk {
  start: number;
  end: number;
  lines: string[];
}

export interface LineMerge {
  entry: Entry | null;
  /** Some of the other edit was left out, since it is to lines that the preferred one changes. */
  overlaps: boolean;
  /** Some of the other edit is in the result. */
  tookOther: boolean;
}

/** Makes the change in another version of the file. Where that differs in the same lines, the change wins. */
export async function applyByLines(
  repository: Repository,
  other: Entry | null,
  [ancestor, preferred]: [Entry | null, Entry | null],
): Promise<{ entry: Entry | null; overlaps: boolean }> {
  const entry = await mergeEntry(repository, other, [ancestor, preferred]);
  return entry === 'conflict'
    ? mergePreferring(repository, { ancestor, preferred, other })
    : { entry, overlaps: false };
}

export const emptyFile = async (repository: Repository, { mode }: Entry): Promise<Entry> => ({
  mode,
  id: await writeBlob(repository, Buffer.alloc(0)),
});

/** Of a file that `ancestor` added, what `other` has put before or after its lines. */
export async function withoutAddedLines(repository: Repository, ancestor: Entry, other: Entry): Promise<LineMerge> {
  const merge = await mergePreferring(repository, {
    ancestor,
    preferred: await emptyFile(repository, ancestor),
    other,
  });
  const [rest] = await readBlobs(repository.root, [merge.entry?.id ?? ''], MAX_MERGE_BYTES);
  return rest?.toString().trim() ? merge : { entry: null, overlaps: true, tookOther: false };
}

/**
 * All of the edit from `ancestor` to `preferred`, and those parts of the edit to `other` that do not overlap it.
 * With `insertionsStandAlone`, an edit of the lines around a preferred insertion does not overlap that.
 */
export async function mergePreferring(
  repository: Repository,
  { ancestor, preferred, other }: Record<'ancestor' | 'preferred' | 'other', Entry | null>,
  { insertionsStandAlone = false } = {},
): Promise<LineMerge> {
  if (sameEntry(other, ancestor)) return { entry: preferred, overlaps: false, tookOther: false };
  if (sameEntry(preferred, ancestor)) return { entry: other, overlaps: false, tookOther: true };
  const whole = { entry: preferred, overlaps: true, tookOther: false };
  if (sameEntry(preferred, other) || !isPlainFile(ancestor) || !isPlainFile(preferred) || !isPlainFile(other))
    return whole;
  const blobs = await readBlobs(repository.root, [ancestor.id, preferred.id, other.id], MAX_MERGE_BYTES);
  if (blobs.some((blob) => !blob || isBinary(blob))) return whole;

  const [lines = [], preferredLines = [], otherLines = []] = blobs.map(linesOf);
  const kept = await hunksBetween(repository, [ancestor, preferred], preferredLines);
  const offered = (await hunksBetween(repository, [ancestor, other], otherLines)).flatMap(lineByLine);
  const isAround = (hunk: Hunk, { start, end }: Hunk): boolean =>
    insertionsStandAlone && start === end && hunk.start < start && end < hunk.end;
  const taken = offered.filter((hunk) => !kept.some((each) => overlap(hunk, each) && !isAround(hunk, each)));
  const id = await writeBlob(repository, Buffer.from(applyHunks(lines, [...taken, ...kept]), 'latin1'));
  const entry = { id, mode: mergedMode(other, [ancestor, preferred]) };
  return { entry, overlaps: taken.length < offered.length, tookOther: !sameEntry(entry, preferred) };
}

/** With their line ends. As Latin-1 each byte is a character, so text of any encoding comes back as it was. */
function linesOf(blob: Buffer | null): string[] {
  return blob?.toString('latin1').match(/[^\n]*\n|[^\n]+/g) ?? [];
}

async function hunksBetween({ root }: Repository, [from, to]: [Entry, Entry], lines: string[]): Promise<Hunk[]> {
  const plain = ['--no-ext-diff', '--no-textconv', '--no-color', '--diff-algorithm=myers', '--inter-hunk-context=0'];
  const patch = await git(root, ['diff', ...plain, '--text', '-U0', from.id, to.id], { env: { GIT_DIFF_OPTS: '' } });
  return Array.from(patch.matchAll(/(?<=\n)@@ -(\d+)(?:,(\d+))? \+(\d+)(?:,(\d+))? @@/g), (header) => {
    const [line = 0, count = 1, newLine = 0, newCount = 1] = header.slice(1).map((each?: string) => Number(each ?? 1));
    // Git gives an empty range by the line before it.
    const start = count === 0 ? line : line - 1;
    return { start, end: start + count, lines: newCount === 0 ? [] : lines.slice(newLine - 1, newLine - 1 + newCount) };
  });
}

/** Neighbouring lines that were each edited are edits of their own. */
function lineByLine(hunk: Hunk): Hunk[] {
  const { start, end, lines } = hunk;
  if (end - start !== lines.length) return [hunk];
  return lines.map((line, index) => ({ start: start + index, end: start + index + 1, lines: [line] }));
}

function overlap(one: Hunk, other: Hunk): boolean {
  if (one.start < other.end && other.start < one.end) return true;
  // Where both have added the same text in one place, it is wanted once.
  const touches = one.start <= other.end && other.start <= one.end;
  const [shorter = '', longer = ''] = [one, other]
    .map(({ lines }) => lines.join(''))
    .sort((a, b) => a.length - b.length);
  return touches && /\w/.test(shorter) && `\n${longer}`.includes(`\n${shorter}`);
}

function applyHunks(lines: string[], hunks: Hunk[]): string {
  const pieces: string[][] = [];
  let position = 0;
  for (const hunk of hunks.toSorted((a, b) => a.start - b.start || a.end - b.end)) {
    pieces.push(lines.slice(position, hunk.start), hunk.lines);
    position = Math.max(position, hunk.end);
  }
  const merged = [...pieces, lines.slice(position)].flat();
  // A last line with no end may no longer be the last.
  return merged
    .map((line, index) => (line.endsWith('\n') || index === merged.length - 1 ? line : `${line}\n`))
    .join('');
}
