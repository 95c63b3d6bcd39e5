// Putting back what an agent took out of progress.md. What it added stays, since the person may have written that.
import fs from 'node:fs';
import { problemOf } from '../core/errors';
import { TextFile } from '../text/line-file';
import { replaceWhole } from '../text/replace-file';
import { addLesson, lessonsIn, likenessOf } from './progress';

/**
 * Returns whether anything was put back. `copy` is what the file has to hold. Single lessons that went while a read-only
 * agent ran were taken out by the person.
 */
export function restoreProgress(
  file: string,
  copy: string,
  { specName, mayWrite }: { specName: string; mayWrite: boolean },
): boolean {
  if (!fs.existsSync(copy) || haveSameBytes(file, copy)) return false;
  const [lines, earlier] = [readableLines(file), readableLines(copy)];
  const [present, known] = [new Set(lines.map(likenessOf)), new Set(earlier.map(likenessOf))];
  const isOverwritten = [...known].filter((line) => !present.has(line)).length * 2 > known.size;
  if (isOverwritten) {
    replaceWhole(file, fs.readFileSync(copy));
    const added = lines.filter((line) => !known.has(likenessOf(line)) || !line.trim());
    if (added.some((line) => line.trim())) appendNotes(file, added);
    return true;
  }
  if (!mayWrite) return false;
  const kept = new Set(lessonsIn(file).map(({ text }) => likenessOf(text)));
  const missing = lessonsIn(copy).filter(({ text }) => !kept.has(likenessOf(text)));
  return missing.filter((lesson) => addLesson(file, specName, lesson)).length > 0;
}

function appendNotes(file: string, lines: string[]): void {
  const progress = new TextFile(file);
  progress.appendBlock(
    lines
      .join('\n')
      .trim()
      .replace(/\n{3,}/g, '\n\n')
      .split('\n'),
  );
  progress.save();
}

function haveSameBytes(file: string, copy: string): boolean {
  const hasSameSize = fs.statSync(file, { throwIfNoEntry: false })?.size === fs.statSync(copy).size;
  return hasSameSize && fs.readFileSync(file).equals(fs.readFileSync(copy));
}

/** A file that was filled with something huge or binary holds no lesson any more. */
function readableLines(file: string): string[] {
  try {
    return new TextFile(file).lines();
  } catch (error) {
    if (problemOf(error).code === 'bad-spec') return [];
    throw error;
  }
}
