// One file's diff, as lines for the sidebar.
import { diffText } from '../../../git/patches';
import type { FileRef } from '../messages';
import type { DiffLine, InlineDiff } from '../view-types';

const MAX_BYTES = 100_000;
const MAX_LINES = 400;
const MAX_LINE_LENGTH = 500;

export async function inlineDiffOf(root: string, { from, to, path, oldPath }: FileRef): Promise<InlineDiff> {
  const paths = oldPath === undefined ? [path] : [oldPath, path];
  const { text, isCut } = await diffText(root, [from, to], { paths, maxBytes: MAX_BYTES });
  return parseDiff(text, isCut);
}

export function parseDiff(text: string, isCut: boolean): InlineDiff {
  const lines: DiffLine[] = [];
  const header: string[] = [];
  let next: { old: number; new: number } | null = null;
  for (const raw of text.split('\n')) {
    const hunk = /^@@ -(\d+)\S* \+(\d+)\S* @@/.exec(raw);
    const body = shortened(raw.slice(1).replace(/\r$/, ''));
    if (hunk) {
      next = { old: Number(hunk[1]), new: Number(hunk[2]) };
      lines.push({ kind: 'hunk', number: next.new, text: shortened(raw) });
    } else if (!next || raw.startsWith('diff ')) {
      // A file that became a link, or the reverse, has two headers.
      next = null;
      header.push(raw);
    } else if (raw.startsWith('+')) lines.push({ kind: 'added', number: next.new++, text: body });
    else if (raw.startsWith('-')) lines.push({ kind: 'removed', number: next.old++, text: body });
    else if (raw.startsWith(' ')) {
      next.old++;
      lines.push({ kind: 'same', number: next.new++, text: body });
    }
  }
  if (lines.length === 0) return { lines, note: reasonForNoLines(header) };
  const isPartial = isCut || lines.length > MAX_LINES;
  return { lines: lines.slice(0, MAX_LINES), note: isPartial ? 'Only the start of this large diff is shown.' : null };
}

function shortened(line: string): string {
  return line.length > MAX_LINE_LENGTH ? `${line.slice(0, MAX_LINE_LENGTH)}…` : line;
}

function reasonForNoLines(header: readonly string[]): string {
  const has = (start: string): boolean => header.some((line) => line.startsWith(start));
  if (has('Binary files ')) return 'A binary file, which has no lines to show.';
  if (has('rename from ')) return 'Renamed, with the same content.';
  if (has('old mode ')) return 'Only its permissions changed.';
  return has('new file ') || has('deleted file ') ? 'An empty file.' : 'No difference.';
}
