import path from 'node:path';
import { MAKEFILES, parseMakefile, recipeOf } from '../../checks/syntax/makefile';
import { isPlaceholder, scriptsOf, scriptsReached } from '../../checks/syntax/package-scripts';
import { type ChangedFile, earlierPath, type Finding, type FlagScope } from '../changed-file';
import { ASSERTION, hasTestName, readTestFile } from '../tests/test-file';
import { extendsCommand, extendsScript } from './additions';
import { type CheckPart, findCheckParts, isScriptFile } from './parts';

/** The files that define the checks, as far as `scope.definitions` shows. Once they are read, more may show. */
export function definitionPaths(scope: Pick<FlagScope, 'checks' | 'definitions'>): string[] {
  const inRepository = (file: string): boolean => !file.startsWith('..') && !file.endsWith('/') && file !== '.';
  return [...new Set(checkParts([], scope).map((one) => one.path))].filter(inRepository);
}

export function mayDefineChecks(file: string, scope: FlagScope): boolean {
  const name = path.posix.basename(file);
  if (scope.checks.length === 0) return false;
  // A changed package.json or Makefile may name any script, and their text is not at hand yet.
  const mayBeNamed = isScriptFile(file) && /\.(?:ba)?sh$|^[^/]+$|(?:^|\/)(?:scripts?|bin|tools|ci)\//.test(file);
  return name === 'package.json' || MAKEFILES.includes(name) || mayBeNamed || definitionPaths(scope).includes(file);
}

/** Flags the package scripts, make targets and script files of an existing check that now do something else. */
export function findRewrittenCommands(files: ChangedFile[], scope: FlagScope): Finding[] {
  const existing = new Map(files.filter(({ status }) => status !== 'added').map((file) => [earlierPath(file), file]));
  return checkParts([...existing.values()], scope).flatMap((one): Finding[] => {
    const file = existing.get(one.path);
    const what = file && rewriteOf(one, file);
    return what
      ? [{ kind: 'check-rewritten', path: one.path, message: `${what}, and the check "${one.check}" runs it.` }]
      : [];
  });
}

function checkParts(
  files: ChangedFile[],
  { checks, definitions = {} }: Pick<FlagScope, 'checks' | 'definitions'>,
): CheckPart[] {
  const texts = new Map([
    ...Object.entries(definitions),
    ...files.map((file) => [earlierPath(file), file.before] as const),
  ]);
  const manifests = [...texts.keys()].filter((file) => path.posix.basename(file) === 'package.json');
  return findCheckParts(checks, { read: (file) => texts.get(file) ?? null, manifests });
}

function rewriteOf({ kind, path: where, name }: CheckPart, file: ChangedFile): string | null {
  const gone = file.status !== 'modified';
  const before = file.before;
  const after = gone ? '' : file.after;
  if (before === null || after === null) return kind === 'file' ? `${where} was ${gone ? 'removed' : 'changed'}` : null;
  switch (kind) {
    case 'script': {
      const scripts = scriptsOf(after);
      const [old, now] = [scriptsOf(before).get(name) ?? '', scripts.get(name)];
      if (isPlaceholder(old)) return null;
      if (now === undefined) return `The script "${name}" was removed from ${where}`;
      // The old command may have moved into a script of its own that this one calls.
      const moved = extendsCommand('', now) && scriptsReached(name, scripts).some((text) => extendsCommand(old, text));
      return moved || extendsCommand(old, now)
        ? null
        : `The script "${name}" in ${where} changed from \`${old}\` to \`${now}\``;
    }
    case 'target': {
      const [old = [], now = []] = [before, after].map((text) => recipeOf(name, parseMakefile(text)));
      const kept = (line: string): boolean => isPlaceholder(line) || now.some((other) => extendsCommand(line, other));
      return old.every(kept) ? null : `The target "${name}" in ${where} was rewritten`;
    }
    case 'file':
      // A test file that a check runs by name is left to the rules for tests.
      if (isTest(where, before) || (!gone && extendsScript(where, before, after))) return null;
      return `${where} was ${gone ? 'removed' : 'rewritten'}`;
  }
}

function isTest(file: string, text: string): boolean {
  const { cases, rest } = readTestFile(file, text);
  return cases.length > 0 || (hasTestName(file) && ASSERTION.test(rest));
}
