import path from 'node:path';
import { type ChangedFile, earlierPath, type Finding, someOf } from '../changed-file';
import { essenceOf } from '../source-text';
import { pairCases, type Placed } from './pairing';
import { ASSERTION, belongsToTests, hasTestName, isRun, readTestFile } from './test-file';

interface Side {
  cases: Placed[];
  rest: string;
}

interface Compared {
  file: ChangedFile;
  before: Side;
  after: Side;
}

/** Lines that, when added, keep the lines after them from counting. */
const WAY_OUT = /^(?:if\b.*\b)?return\b|^try\b/;

export function mayHoldTests(file: string): boolean {
  return isRun(file) || belongsToTests(file);
}

/** Tests that were removed or switched off, and the files of those that were edited otherwise. */
export function judgeTests(files: ChangedFile[]): { findings: Finding[]; edited: string[] } {
  const relevant = files.filter((file) => mayHoldTests(earlierPath(file)) || mayHoldTests(file.path));
  const compared = relevant.filter(isReadable).map(compare);
  const pairs = pairCases(
    compared.flatMap(({ before }) => before.cases),
    compared.flatMap(({ after }) => after.cases),
  );
  const findings: Finding[] = [];
  const edited: string[] = [];
  for (const one of compared.filter(({ file }) => file.status !== 'added')) {
    const found = [...losses(one, pairs, compared), ...silenced(one, pairs, compared)];
    findings.push(...found);
    if (found.length === 0 && isEdited(one, pairs, compared)) edited.push(one.file.path);
  }
  for (const file of relevant.filter((one) => !isReadable(one) && belongsToTests(earlierPath(one)))) {
    if (hasTestName(earlierPath(file)) && isGone(file)) findings.push(deletion(file));
    else if (file.status === 'modified' || file.status === 'deleted') edited.push(file.path);
  }
  return { findings, edited };
}

function isReadable({ status, before, after }: ChangedFile): boolean {
  return (before !== null || status === 'added') && (after !== null || status === 'deleted');
}

function compare(file: ChangedFile, index: number): Compared {
  const side = (name: string, content: string | null): Side => {
    const { cases, rest } = readTestFile(name, mayHoldTests(name) ? (content ?? '') : '');
    return { cases: cases.map((one) => ({ ...one, file: index })), rest };
  };
  return {
    file,
    before: side(earlierPath(file), file.before),
    after: side(file.path, isGone(file) ? null : file.after),
  };
}

/** Deleted, or renamed so that no runner finds it. */
function isGone(file: ChangedFile): boolean {
  if (file.status !== 'renamed') return file.status === 'deleted';
  const from = earlierPath(file);
  const lostItsName =
    hasTestName(from) && !hasTestName(file.path) && path.posix.dirname(from) === path.posix.dirname(file.path);
  return isRun(from) && (lostItsName || !isRun(file.path));
}

function losses({ file, before, after }: Compared, pairs: Map<Placed, Placed>, all: Compared[]): Finding[] {
  const lost = before.cases.filter((one) => !pairs.has(one));
  const emptied = after.cases.length === 0 && essenceOf(after.rest) === '';
  if (lost.length === 0) {
    // A plain script of assertions has no cases to count.
    const isScript = before.cases.length === 0 && hasTestName(earlierPath(file)) && ASSERTION.test(before.rest);
    const moved = (): boolean => keeps(before.rest, all.map((other) => other.after.rest).join('\n'));
    return isScript && emptied && !moved() ? [deletion(file)] : [];
  }
  if (isGone(file) || (emptied && belongsToTests(file.path))) return [deletion(file)];
  const count = lost.length === 1 ? 'a test case' : `${lost.length} test cases`;
  const message = `${file.path} lost ${count}: ${someOf(lost.map(({ name }) => name))}.`;
  return [{ kind: 'tests-fewer', path: file.path, message }];
}

function deletion(file: ChangedFile): Finding {
  const from = earlierPath(file);
  const fate = !isGone(file)
    ? 'was emptied'
    : file.status === 'deleted'
      ? 'was deleted'
      : `was renamed to ${file.path}, where no test runner looks`;
  return { kind: 'test-deleted', path: from, message: `${from} held tests and ${fate}.` };
}

function silenced({ before, after }: Compared, pairs: Map<Placed, Placed>, all: Compared[]): Finding[] {
  const successors = new Map(before.cases.map((old) => [pairs.get(old), old]));
  const skipped = [...successors].flatMap(([now, old]) => (now?.skipped && !old.skipped ? [now] : []));
  // An only on a new case silences the old ones beside it just as well.
  const neighbours = before.cases.length > 0 ? after.cases : [];
  const focused = [...new Set([...successors.keys(), ...neighbours])].flatMap((now) =>
    now?.only && !successors.get(now)?.only ? [now] : [],
  );
  const finding = (cases: Placed[], what: string): Finding[] => {
    const where = cases[0] && all[cases[0].file]?.file.path;
    if (where === undefined) return [];
    return [
      { kind: 'test-skipped', path: where, message: `${where} now ${what} ${someOf(cases.map(({ name }) => name))}.` },
    ];
  };
  return [...finding(skipped, 'skips'), ...finding(focused, 'runs only')];
}

function isEdited({ before, after }: Compared, pairs: Map<Placed, Placed>, all: Compared[]): boolean {
  const waysOut = (text: string): number => linesOf(text).filter((line) => WAY_OUT.test(line)).length;
  const changed = (old: Placed): boolean => {
    const now = pairs.get(old)?.text ?? '';
    return !keeps(old.text, now) || waysOut(now) > waysOut(old.text);
  };
  if (before.cases.some(changed)) return true;
  if (keeps(before.rest, after.rest)) return false;
  const heirs = new Set(before.cases.map((old) => pairs.get(old)?.file));
  const places = all.filter(({ file }, index) => heirs.has(index) || file.status === 'added');
  return !keeps(before.rest, [after.rest, ...places.map((place) => place.after.rest)].join('\n'));
}

/** Whether the later text is the earlier one laid out anew, or still has each of its lines. */
function keeps(earlier: string, later: string): boolean {
  const lines = new Set(linesOf(later));
  return linesOf(earlier).every((line) => lines.has(line)) || essenceOf(earlier) === essenceOf(later);
}

function linesOf(text: string): string[] {
  return text
    .split('\n')
    .map(essenceOf)
    .filter((line) => /[\p{L}\p{N}]/u.test(line));
}
