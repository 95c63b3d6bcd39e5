import path from 'node:path';
import { scriptCallOf } from '../syntax/package-scripts';
import { commandsOf } from '../syntax/shell';
import type { Detected, Ecosystem } from './ecosystem';
import { cargo } from './ecosystems/cargo';
import { dotnet } from './ecosystems/dotnet';
import { go } from './ecosystems/go';
import { gradle } from './ecosystems/gradle';
import { make } from './ecosystems/make';
import { maven } from './ecosystems/maven';
import { node } from './ecosystems/node';
import { python } from './ecosystems/python';
import { Folder, type Machine } from './folder';

export { foundNoTests } from '../no-tests';

const ECOSYSTEMS: Ecosystem[] = [node, python, cargo, go, maven, gradle, dotnet, make];

export interface DetectOptions extends Machine {
  /** The paths that the change touches, from the root. */
  touched: string[];
}

interface Found extends Detected {
  ecosystem: Ecosystem;
  folder: Folder;
}

/** The checks of the root and of each sub-project that a change touches, as shell commands that start at the root. */
export function detectChecks({ touched, ...machine }: DetectOptions): string[] {
  const root = new Folder(machine);
  const checks: Found[] = [];
  for (const folder of foldersAbove(touched, root)) {
    const found = ECOSYSTEMS.flatMap((ecosystem) =>
      ecosystem(folder).map((check) => ({ ...check, ecosystem, folder })),
    );
    checks.push(...withoutRepeats(found).filter((check) => !checks.some((outer) => covers(outer, check))));
  }
  return checks.map(({ folder, command }) =>
    folder === root ? command : `cd ${root.word(folder.path)} && ${command}`,
  );
}

/** Each folder comes after those above it, whatever the order of the paths. */
function foldersAbove(paths: string[], root: Folder): Folder[] {
  const folders = new Set([root]);
  for (const file of paths) {
    let folder: Folder | null = root;
    for (const name of file.split('/').slice(0, -1)) {
      folder = folder.child(name);
      if (!folder) break;
      folders.add(folder);
    }
  }
  return [...folders].sort((a, b) => (a.path < b.path ? -1 : 1));
}

/**
 * Where a make target does nothing but run another check's tool, that check is kept, since it knows the project's
 * environment. A script or target that does more takes the place of the checks that it runs.
 */
function withoutRepeats(checks: Found[]): Found[] {
  const runsIn = (line: string, check: Found): boolean => check.tool.test(line) && foldersEntered(line).length === 0;
  const isAlias = ({ ecosystem, runs = [] }: Found): boolean =>
    ecosystem === make &&
    runs.length > 0 &&
    runs.every((line) => checks.some((check) => check.ecosystem !== make && runsIn(line, check)));
  let kept = checks.filter((check) => !isAlias(check));
  for (const check of checks) {
    const isRunBy = (other: Found): boolean =>
      other.ecosystem !== check.ecosystem && (other.runs ?? []).some((line) => runsIn(line, check));
    if (kept.some(isRunBy)) kept = kept.filter((other) => other !== check);
  }
  return kept;
}

function covers(outer: Found, inner: Found): boolean {
  if (outer.kind !== inner.kind || !inner.folder.selfAndParents.slice(1).includes(outer.folder)) return false;
  const way = outer.folder.pathTo(inner.folder);
  const checksThere = (line: string): boolean => foldersEntered(line).includes(way) && /test|check|tsc/.test(line);
  return (
    (outer.runs ?? []).some(checksThere) || (outer.ecosystem === inner.ecosystem && !!outer.covers?.(inner.folder))
  );
}

function foldersEntered(line: string): string[] {
  return commandsOf(line)
    .map(({ words }) => {
      const option = words.findIndex((word) => ['cd', '-C', '-w', '--workspace'].includes(word));
      return path.posix.join((option === -1 ? scriptCallOf(words)?.folder : words[option + 1]) ?? '.', '.');
    })
    .filter((folder) => folder !== '.');
}

/** Detects for the project in this folder, on this machine. */
export function detectorFor(root: string): (touched: string[]) => string[] {
  return (touched) => detectChecks({ root, touched, env: process.env, windows: process.platform === 'win32' });
}
