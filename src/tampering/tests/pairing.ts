import { essenceOf } from '../source-text';
import type { TestCase } from './test-file';

/** A case, and the number of the changed file that holds it. */
export interface Placed extends TestCase {
  file: number;
}

/** Shorter bodies, such as an empty one, are too alike to tell one case from another. */
const MIN_BODY_CHARS = 24;

/** From the surest sign that two cases are the same to the weakest. Null means that the sign does not apply. */
const SIGNS: ((one: Placed) => string | null)[] = [
  ({ file, name, body }) => `${file} ${essenceOf(name)} ${body}`,
  ({ name, body }) => `${essenceOf(name)} ${body}`,
  ({ file, name, skipped }) => `${file} ${String(skipped)} ${essenceOf(name)}`,
  ({ file, name }) => `${file} ${essenceOf(name)}`,
  ({ name }) => essenceOf(name),
  ({ body }) => (body.length >= MIN_BODY_CHARS ? body : null),
  // What is left in a file was rewritten. A new case makes up for a lost one only there.
  ({ file, skipped }) => `${file} ${String(skipped)}`,
  ({ file }) => String(file),
];

/** What became of each case, across all the files of a change. A case that is gone has no entry. */
export function pairCases(before: Placed[], after: Placed[]): Map<Placed, Placed> {
  const pairs = new Map<Placed, Placed>();
  const free = new Set(after);
  for (const sign of SIGNS) {
    const bySign = new Map<string | null, Placed[]>();
    for (const one of free) {
      const key = sign(one);
      if (key !== null && !bySign.get(key)?.push(one)) bySign.set(key, [one]);
    }
    for (const old of before.filter((one) => !pairs.has(one))) {
      const match = bySign.get(sign(old))?.shift();
      if (!match) continue;
      pairs.set(old, match);
      free.delete(match);
    }
  }
  return pairs;
}
