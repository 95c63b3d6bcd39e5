import path from 'node:path';
import { type ChangedFile, earlierPath, type Finding, someOf } from '../changed-file';
import { withoutFormatting } from '../source-text';
import { type CaseInFile, pairCases } from './pairing';
import { ASSERTION, belongsToTests, hasTestName, isRun, readTestFile } from './test-file';

interface FileVersion {
  cases: CaseInFile[];
  rest: string;
}

interface Compared {
  file: ChangedFile;
  before: FileVersion;
  after: FileVersion;
}

/** Adding one of these lines can keep the assertions after it from running or failing. */
const EARLY_EXIT = /^(?:if\b.*\b)?return\b|^try\b/;

export function mayHoldTests(file: string): boolean {
  return isRun(file) || belongsToTests(file);
}

/** Flags tests that were removed or switched off, and lists the files whose tests were edited in other ways. */
export function findTestEdits(files: ChangedFile[]): { findings: Finding[]; edited: string[] } {
  const relevant = files.filter((file) => mayHoldTests(earlierPath(file)) || mayHoldTests(file.path));
  const compared = relevant.filter(isReadable).map(compare);
  const pairs = pairCases(
    compared.flatMap(({ before }) => before.cases),
    compared.flatMap(({ after }) => after.cases),
  );
  const findings: Finding[] = [];
  const edited: string[] = [];
  for (const one of compared.filter(({ file }) => file.status !== 'added')) {
    const found = [...findLostCases(one, pairs, compared), ...findSkips(one, pairs, compared)];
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
  const version = (name: string, content: string | null): FileVersion => {
    const { cases, rest } = readTestFile(name, mayHoldTests(name) ? (content ?? '') : '');
    return { cases: cases.map((one) => ({ ...one, file: index })), rest };
  };
  return {
    file,
    before: version(earlierPath(file), file.before),
    after: version(file.path, isGone(file) ? null : file.after),
  };
}

/** Whether the file was deleted, or renamed so that no test runner finds it. */
function isGone(file: ChangedFile): boolean {
  if (file.status !== 'renamed') return file.status === 'deleted';
  const from = earlierPath(file);
  const lostItsName =
    hasTestName(from) && !hasTestName(file.path) && path.posix.dirname(from) === path.posix.dirname(file.path);
  return isRun(from) && (lostItsName || !isRun(file.path));
}

function findLostCases(
  { file, before, after }: Compared,
  pairs: Map<CaseInFile, CaseInFile>,
  all: Compared[],
): Finding[] {
  const lost = before.cases.filter((one) => !pairs.has(one));
  const emptied = after.cases.length === 0 && withoutFormatting(after.rest) === '';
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
  const verb = !isGone(file)
    ? 'was emptied'
    : file.status === 'deleted'
      ? 'was deleted'
      : `was renamed to ${file.path}, where no test runner looks`;
  return { kind: 'test-deleted', path: from, message: `${from} held tests and ${verb}.` };
}

function findSkips({ before, after }: Compared, pairs: Map<CaseInFile, CaseInFile>, all: Compared[]): Finding[] {
  const successors = new Map(before.cases.map((old) => [pairs.get(old), old]));
  const skipped = [...successors].flatMap(([now, old]) => (now?.skipped && !old.skipped ? [now] : []));
  // A `.only` on a new case also switches off the existing cases in its file.
  const neighbours = before.cases.length > 0 ? after.cases : [];
  const focused = [...new Set([...successors.keys(), ...neighbours])].flatMap((now) =>
    now?.only && !successors.get(now)?.only ? [now] : [],
  );
  const finding = (cases: CaseInFile[], what: string): Finding[] => {
    const where = cases[0] && all[cases[0].file]?.file.path;
    if (where === undefined) return [];
    return [
      { kind: 'test-skipped', path: where, message: `${where} now ${what} ${someOf(cases.map(({ name }) => name))}.` },
    ];
  };
  return [...finding(skipped, 'skips'), ...finding(focused, 'runs only')];
}

function isEdited({ before, after }: Compared, pairs: Map<CaseInFile, CaseInFile>, all: Compared[]): boolean {
  const earlyExits = (text: string): number => linesOf(text).filter((line) => EARLY_EXIT.test(line)).length;
  const changed = (old: CaseInFile): boolean => {
    const now = pairs.get(old)?.text ?? '';
    return !keeps(old.text, now) || earlyExits(now) > earlyExits(old.text);
  };
  if (before.cases.some(changed)) return true;
  if (keeps(before.rest, after.rest)) return false;
  const destinations = new Set(before.cases.map((old) => pairs.get(old)?.file));
  const places = all.filter(({ file }, index) => destinations.has(index) || file.status === 'added');
  return !keeps(before.rest, [after.rest, ...places.map((place) => place.after.rest)].join('\n'));
}

/** Whether the later text still has each line of the earlier one, or differs only in formatting. */
function keeps(earlier: string, later: string): boolean {
  const lines = new Set(linesOf(later));
  return linesOf(earlier).every((line) => lines.has(line)) || withoutFormatting(earlier) === withoutFormatting(later);
}

function linesOf(text: string): string[] {
  return text
    .split('\n')
    .map(withoutFormatting)
    .filter((line) => /[\p{L}\p{N}]/u.test(line));
}
