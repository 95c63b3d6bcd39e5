// Whether tasks still ask for what an earlier text of them asked for.
import type { Spec, Task } from '../types';
import { entriesFor } from './subtasks';

/** A bullet, a box and an id, which change without changing what is asked. */
const LINE_START = /^\s*(?:(?:[-*+]|\d+[.)]|#+)\s+)?(?:\[.\]\S*\s+[*_]*(?:T?\d[\d.]*)?)?/;

const wordsOf = (text: string): string =>
  ` ${(text.toLowerCase().match(/[a-z\d]+|[<>=!%]|[\p{L}\p{N}]/gu) ?? []).join(' ')} `;

/** The lines of these boxes, without those of their subtasks. */
export function sourceOf(spec: Spec, boxes: readonly Task[]): string[] {
  return entriesFor(spec, boxes).flatMap(({ source }) => source.map(({ text }) => text));
}

/** The lines that the earlier text lacks. Layout, emphasis and numbering make no difference. */
export function linesNotIn(earlier: string, lines: readonly string[]): string[] {
  const known = wordsOf(earlier);
  return lines.filter((line) => {
    const words = wordsOf(line.replace(LINE_START, ''));
    return words.trim() !== '' && !known.includes(words);
  });
}
