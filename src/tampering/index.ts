// Finds the parts of a change that weaken the tests or checks, or destroy existing work. This file does no I/O.
import picomatch from 'picomatch';
import type { Flag } from '../core/evidence';
import type { ChangedFile, Finding, FlagScope } from './changed-file';
import { findRewrittenCommands, mayDefineChecks } from './checks/commands';
import { isRunnerSettings } from './checks/selection';
import { findNarrowedSettings } from './checks/settings';
import { CONFIG_FILE, findConfigEdits } from './config';
import { findSpecEdits } from './spec';
import { findTestEdits, mayHoldTests } from './tests/findings';

export type { ChangedFile, FlagScope } from './changed-file';
export { definitionPaths } from './checks/commands';

/** Whether `findFlags` needs this file's text. For a renamed file, ask with both paths. */
export function wantsText(path: string, scope: FlagScope): boolean {
  return (
    path === CONFIG_FILE ||
    scope.specDocuments.includes(path) ||
    mayHoldTests(path) ||
    isRunnerSettings(path) ||
    mayDefineChecks(path, scope)
  );
}

/** Returns at most one flag of each kind for a file, and the existing tests that were edited without a flag. */
export function findFlags(files: ChangedFile[], scope: FlagScope): { flags: Flag[]; editedTests: string[] } {
  const tests = findTestEdits(files.filter(({ path }) => !scope.specDocuments.includes(path)));
  const findings: Finding[] = [
    ...tests.findings,
    ...findRewrittenCommands(files, scope),
    ...(scope.checks.length > 0 ? findNarrowedSettings(files) : []),
    ...findConfigEdits(files),
    ...findSpecEdits(files, scope.specDocuments),
    ...scope.wiped.map((path): Finding => ({
      kind: 'work-wiped',
      path,
      message: `${path} held uncommitted work, and that work is gone.`,
    })),
  ];
  const isAllowed = picomatch(scope.allowEdits.filter(Boolean), { dot: true });
  const flags = new Map<string, Flag>();
  for (const { alwaysFlagged, ...finding } of findings) {
    const key = `${finding.kind} ${finding.path}`;
    if (flags.has(key) || (!alwaysFlagged && isAllowed(finding.path))) continue;
    flags.set(key, { ...finding, named: !alwaysFlagged && names(scope.taskText, finding.path) });
  }
  // What allowEdits excuses is still an edit that the reviewer should see.
  const flagged = new Set([...flags.values()].map(({ path }) => path));
  const edited = new Set([...tests.edited, ...tests.findings.map(({ path }) => path)]);
  return { flags: [...flags.values()], editedTests: [...edited].filter((path) => !flagged.has(path)).sort() };
}

/** Whether the text contains the file's path, or its last folders and its name. */
function names(text: string, path: string): boolean {
  const escape = (part: string): string =>
    part.replace(/[^\p{L}\p{N}]/gu, (char) => `\\u{${char.codePointAt(0)?.toString(16) ?? ''}}`);
  const parts = path.split('/');
  // A bare word such as "test" is not the name of the file scripts/test.
  const ends = parts.map((_, index) => parts.slice(index).join('/')).filter((end) => /[./A-Z]/.test(end));
  const pattern = String.raw`(?<![\p{L}\p{N}_./-])(?:\.?/)?(?:${ends.map(escape).join('|')})(?![\p{L}\p{N}_/-]|\.\w)`;
  return ends.length > 0 && new RegExp(pattern, 'u').test(text.replaceAll('\\', '/'));
}
