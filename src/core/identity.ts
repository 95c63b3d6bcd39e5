// When two versions of a task file mean the same task. Only its words say so: numbers and places get reused.
import type { TaskRef } from './units';

export type Identity = Pick<TaskRef, 'id' | 'title'> & { status?: 'open' | 'done'; details?: string };

/** Tasks with the same key are paired in file order. A null key pairs with nothing. */
export type Likeness = (task: Identity, index: number) => string | null;

type Matches = (number | undefined)[];

/** Beyond this many pairs, a task that was both renumbered and reworded is not looked for. */
const MAX_COMPARED = 40_000;

/**
 * Follows tasks through an edit of their file. For each task in `now`, gives its index in `before`, or undefined if it
 * is new. A task is still the same after it was moved, renumbered or lightly reworded.
 */
export function matchTasks(before: readonly Identity[], now: readonly Identity[]): Matches {
  const surplus = new Map<string, number>();
  for (const { title } of now) surplus.set(title, (surplus.get(title) ?? 0) + 1);
  const twins = new Set([...surplus].flatMap(([title, count]) => (count > 1 ? title : [])));
  for (const { title } of before) surplus.set(title, (surplus.get(title) ?? 0) - 1);
  const matches = matchBy(before, now, [
    ({ title, details }) =>
      details && surplus.get(title) === 0 && twins.has(title) ? JSON.stringify([title, details]) : null,
    // Where a task has gained or lost a twin, the one with the same mark is the task.
    ({ id, title, status }) => (surplus.get(title) === 0 ? null : JSON.stringify([id, title, status])),
    ({ id, title }) => JSON.stringify([id, title]),
    ({ title }) => title,
  ]);
  const taken = new Set(matches);
  const free = new Map([...before.entries()].filter(([index]) => !taken.has(index)));
  const unmatched = [...now.entries()].filter(([index]) => matches[index] === undefined);
  const pair = (index: number, match: number | undefined): void => {
    matches[index] = match;
    free.delete(match ?? -1);
  };
  const byId = new Map([...free].map(([index, { id }]) => [id ?? index, index]));
  for (const [index, { id, title }] of unmatched) {
    const match = byId.get(id ?? index) ?? -1;
    const earlier = free.get(match);
    if (earlier && isLightlyReworded(earlier.title, title)) pair(index, match);
  }
  for (const [index, { title }] of free.size * unmatched.length > MAX_COMPARED ? [] : unmatched) {
    if (matches[index] !== undefined) continue;
    const alike = [...free].filter(([, earlier]) => sharedWords(earlier.title, title) > 0.6);
    if (alike.length === 1) pair(index, alike[0]?.[0]);
  }
  return matches.map((match, index) => (haveOtherDetails(before[match ?? -1], now[index]) ? undefined : match));
}

const MAX_DETAILS = 40;
const MIN_DETAILS = 4;

/** What `Unit.details` holds of these lines. */
export function detailsOf(lines: readonly string[]): string | undefined {
  const text = lines
    .slice(0, MAX_DETAILS)
    .map((line) => line.replace(/\[.\]|_?Requirements?:.*/g, '').slice(0, 500))
    .join(' ');
  return (
    wordsOf(text)
      .filter((word) => !/^\d+$/.test(word))
      .slice(0, MAX_DETAILS)
      .join(' ') || undefined
  );
}

/** Plans share titles such as "Write unit tests". Two tasks whose details have next to nothing in common are not one. */
export function haveOtherDetails(one: Identity | undefined, other: Identity | undefined): boolean {
  const [shorter = [], longer = []] = [one, other]
    .map((task) => task?.details?.split(' ') ?? [])
    .sort((a, b) => a.length - b.length);
  if (shorter.length < MIN_DETAILS || [one, other].some((task) => task?.details?.includes('\ufffd'))) return false;
  return shorter.filter((word) => longer.includes(word)).length < shorter.length / 3;
}

/** Pairs by the first likeness, then what is left by the second, and so on. */
export function matchBy(before: readonly Identity[], now: readonly Identity[], likenesses: Likeness[]): Matches {
  const matches = now.map((): number | undefined => undefined);
  const free = new Map(before.entries());
  for (const likenessOf of likenesses) {
    const candidates = new Map<string | null, number[]>();
    for (const [index, task] of [...free].reverse()) {
      const likeness = likenessOf(task, index);
      const alike = candidates.get(likeness) ?? [];
      alike.push(index);
      if (likeness !== null) candidates.set(likeness, alike);
    }
    for (const [index, task] of now.entries()) {
      if (matches[index] !== undefined) continue;
      const match = candidates.get(likenessOf(task, index))?.pop();
      matches[index] = match;
      if (match !== undefined) free.delete(match);
    }
  }
  return matches;
}

/** For two titles that have the same number or place. */
function isLightlyReworded(one: string, other: string): boolean {
  return sharedWords(one, other) >= 0.5;
}

/**
 * The share of words that two titles have in common, or 0 if one word has taken another's place. That is how the tasks
 * of one plan differ from each other, as "Test the cart service" does from "Test the order service".
 */
function sharedWords(one: string, other: string): number {
  if (differOnlyInLostLetters(one, other)) return 1;
  const [shorter = [], longer = []] = [wordsOf(one), wordsOf(other)].sort((a, b) => a.length - b.length);
  const shared = shorter.filter((word) => longer.some((each) => isSameWord(word, each))).length;
  if (longer.some((word) => OTHER_WORK.test(word) && !shorter.some((each) => isSameWord(word, each)))) return 0;
  const share = shared / Math.max(1, longer.length);
  return shared === shorter.length || share >= 0.85 ? share : 0;
}

/** A file that was saved in another encoding has lost its other letters. */
function differOnlyInLostLetters(one: string, other: string): boolean {
  const asciiOf = (text: string): string => text.replace(/\P{ASCII}+/gu, '\ufffd');
  return (one + other).includes('\ufffd') && asciiOf(one) === asciiOf(other);
}

const FILLERS = new Set('a an the of for to in on at by with and its their'.split(' '));
const MAKING = new Set('add build create implement make write'.split(' '));
/** With one of these added, a title asks for other work on the same thing. */
const OTHER_WORK =
  /^(?:tests?|testing|specs?|docs?|document(?:ation)?|not?|never|remove|delete|drop|revert|fix|refactor|migrate|validat\w+)$/;
const MAX_WORDS = 60;

/** In a script with no spaces, each character is a word. */
function wordsOf(title: string): string[] {
  const words =
    title
      .normalize('NFC')
      .toLowerCase()
      .match(/[\u3040-\u30ff\u4e00-\u9fff\ufffd]|[^\s\p{P}\p{S}\u3040-\u30ff\u4e00-\u9fff]+/gu) ?? [];
  return [
    ...new Set(words.filter((word) => !FILLERS.has(word)).map((word) => (MAKING.has(word) ? 'make' : word))),
  ].slice(0, MAX_WORDS);
}

/** Allows for a plural, and for one letter that was dropped or swapped with the next. */
function isSameWord(one: string, other: string): boolean {
  if (one === other) return true;
  const [short = '', long = ''] = [one, other].sort((a, b) => a.length - b.length);
  if (short.length < 3 || long.length > short.length + 1 || /\d/.test(long + short)) return false;
  let at = 0;
  while (short[at] === long[at]) at++;
  const fixed =
    short.length === long.length ? long.charAt(at + 1) + long.charAt(at) + long.slice(at + 2) : long.slice(at + 1);
  return fixed === short.slice(at);
}
