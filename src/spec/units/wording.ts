// Whether tasks still ask for what an earlier text of them asked for.
import type { Spec, Task } from '../types';
import { entriesFor } from './subtasks';

/** A bullet, a box and an id, which change without changing what is asked. */
const LINE_START = /^\s*(?:(?:[-*+]|\d+[.)]|#+)\s+)?(?:\[.\]\S*\s+[*_]*(?:T?\d[\d.]*)?)?/;
const STARTS_ITEM = /^\s*(?:(?:[-*+]|\d+[.)]|#+)\s|$)/;

const wordsOf = (text: string): string =>
  text
    .replace(LINE_START, '')
    .toLowerCase()
    .match(/[a-z\d]+|[<>=!%\p{L}\p{N}]/gu)
    ?.join(' ') ?? '';

/** The lines of these boxes, without those of their subtasks. */
export function sourceOf(spec: Spec, boxes: readonly Task[]): string[] {
  return entriesFor(spec, boxes).flatMap(({ source }) => source.map(({ text }) => text));
}

/** The lines that the earlier text lacks. Wrapping, emphasis and numbering make no difference. */
export function linesNotIn(earlier: string, lines: readonly string[]): string[] {
  const earlierLines = earlier.split('\n');
  const known = new Set([
    '',
    ...earlierLines.map(wordsOf),
    ...itemsOf(earlierLines).map((item) => wordsOf(item.join(' '))),
  ]);
  return itemsOf(lines)
    .filter((item) => !known.has(wordsOf(item.join(' '))))
    .flatMap((item) => item.flatMap((text) => text.split('\n')).filter((line) => !known.has(wordsOf(line))));
}

/** List items and paragraphs, each as its lines. */
function itemsOf(lines: readonly string[]): string[][] {
  const items: string[][] = [[]];
  for (const line of lines) {
    if (STARTS_ITEM.test(line)) items.push([]);
    items.at(-1)?.push(line);
  }
  return items;
}
