import { withoutFormatting } from '../source-text';
import type { TestCase } from './test-file';

/** A case, and the number of the changed file that holds it. */
export interface CaseInFile extends TestCase {
  file: number;
}

/** Shorter bodies, such as an empty one, are too alike to tell one case from another. */
const MIN_BODY_CHARS = 24;

/** Two cases with the same key are the same case. The most reliable key comes first, and null is no key. */
const MATCH_KEYS: ((one: CaseInFile) => string | null)[] = [
  ({ file, name, body }) => `${file} ${withoutFormatting(name)} ${body}`,
  ({ name, body }) => `${withoutFormatting(name)} ${body}`,
  ({ file, name, skipped }) => `${file} ${String(skipped)} ${withoutFormatting(name)}`,
  ({ file, name }) => `${file} ${withoutFormatting(name)}`,
  ({ name }) => withoutFormatting(name),
  ({ body }) => (body.length >= MIN_BODY_CHARS ? body : null),
  // A case that is still unmatched counts as rewritten if its own file has a new case.
  ({ file, skipped }) => `${file} ${String(skipped)}`,
  ({ file }) => String(file),
];

/** Maps each earlier case to its later version, across all the files of a change. A deleted case is left out. */
export function pairCases(before: CaseInFile[], after: CaseInFile[]): Map<CaseInFile, CaseInFile> {
  const pairs = new Map<CaseInFile, CaseInFile>();
  const free = new Set(after);
  for (const keyOf of MATCH_KEYS) {
    const byKey = new Map<string | null, CaseInFile[]>();
    for (const one of free) {
      const key = keyOf(one);
      if (key !== null && !byKey.get(key)?.push(one)) byKey.set(key, [one]);
    }
    for (const old of before.filter((one) => !pairs.has(one))) {
      const match = byKey.get(keyOf(old))?.shift();
      if (!match) continue;
      pairs.set(old, match);
      free.delete(match);
    }
  }
  return pairs;
}
