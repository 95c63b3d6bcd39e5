// Reading snapshots. Nothing here touches the working tree or an index.
import type { FileChange, Tree } from '../core/evidence';
import { fieldsOf, git, runGit, zeroEnded } from './git';

/** A file, a link or a submodule in a tree. */
export interface Entry {
  mode: string;
  id: string;
}

export interface Difference {
  path: string;
  before: Entry | null;
  after: Entry | null;
}

export function sameEntry(a: Entry | null, b: Entry | null): boolean {
  return a?.id === b?.id && a?.mode === b?.mode;
}

export const DIFF = ['diff-tree', '-r', '--no-ext-diff', '--no-textconv', '--ignore-submodules=none'];

const ABSENT_MODE = '000000';
const STATUS: Record<string, FileChange['status']> = { A: 'added', D: 'deleted', R: 'renamed' };

interface Comparison {
  differences: Difference[];
  /** Absent where renames and lines were not counted. */
  files?: FileChange[];
}

/**
 * The targets for --jobs 8 need this cache, as a task's steps compare the same few trees about 15 times.
 * A tree's id names its content, so an answer never goes out of date.
 */
const recent = new Map<string, Comparison>();
const MAX_RECENT = 32;

/** The files that differ, with a rename as a deletion and an addition. */
export async function differences(root: string, from: Tree, to: Tree): Promise<Difference[]> {
  return [...(await compare(root, [from, to], { counts: false })).differences];
}

/** The files that differ as a person reads them: with renames, and with counts of lines. */
export async function changedFiles(root: string, from: Tree, to: Tree): Promise<FileChange[]> {
  return [...((await compare(root, [from, to], { counts: true })).files ?? [])];
}

async function compare(root: string, [from, to]: [Tree, Tree], { counts }: { counts: boolean }): Promise<Comparison> {
  if (from === to) return { differences: [] };
  const pair = `${from} ${to}`;
  let found = recent.get(pair);
  if (!found || (counts && !found.files)) {
    const detail = counts ? ['-M', '--numstat'] : ['--no-renames'];
    // Git would load the index and not use it. The target for --jobs 8 at 20,000 files needs that time.
    const env = { GIT_INDEX_FILE: '' };
    found = comparisonOf(await git(root, [...DIFF, '-z', '--raw', '--no-abbrev', ...detail, from, to], { env }));
  }
  recent.delete(pair);
  recent.set(pair, found);
  for (const oldest of recent.keys()) if (recent.size > MAX_RECENT) recent.delete(oldest);
  return found;
}

/** Reads the records of `--raw -z`, and those of `--numstat` if they follow. */
function comparisonOf(output: string): Comparison {
  const fields = fieldsOf(output);
  const [differences, files]: [Difference[], FileChange[]] = [[], []];
  const entryOf = (mode = '', id = ''): Entry | null => (mode === ABSENT_MODE ? null : { mode, id });
  let index = 0;
  const next = (): string => fields[index++] ?? '';
  while (fields[index]?.startsWith(':')) {
    const [oldMode, newMode, oldId, newId, letter = ''] = next().slice(1).split(' ');
    const status = STATUS[letter.charAt(0)] ?? 'modified';
    const [before, after] = [entryOf(oldMode, oldId), entryOf(newMode, newId)];
    const [from, path] = [status === 'renamed' ? next() : undefined, next()];
    if (from !== undefined) differences.push({ path: from, before, after: null });
    differences.push({ path, before: from === undefined ? before : null, after });
    files.push({ ...(from !== undefined && { from }), path, status, added: null, removed: null });
  }
  if (index === fields.length) return { differences };
  for (const file of files) {
    const [added, removed] = next().split('\t');
    if (file.status === 'renamed') index += 2;
    if (added !== '-') Object.assign(file, { added: Number(added), removed: Number(removed) });
  }
  return { differences, files };
}

/** The content of each object, such as an id or `tree:path`. A missing or oversized object gives null. */
export async function readBlobs(
  root: string,
  names: readonly string[],
  maxBytes: number,
  maxTotalBytes = Infinity,
): Promise<(Buffer | null)[]> {
  if (names.length === 0) return [];
  const input = names.map((name) => `${name.includes('\n') ? '' : name}\n`).join('');
  let leftBytes = maxTotalBytes;
  const found = (await git(root, ['cat-file', '--batch-check'], { input })).split('\n').map((line) => {
    const [, id, size] = /^(\w+) blob (\d+)$/.exec(line) ?? [];
    if (!id || Number(size) > Math.min(maxBytes, leftBytes)) return null;
    leftBytes -= Number(size);
    return { id, size: Number(size) };
  });
  const wanted = found.map((blob) => (blob ? `${blob.id}\n` : '')).join('');
  if (!wanted) return found.map(() => null);
  const { stdout } = await runGit(root, ['cat-file', '--batch'], { input: wanted });
  let offset = 0;
  return found.map((blob) => {
    if (!blob) return null;
    const start = stdout.indexOf('\n', offset) + 1;
    offset = start + blob.size + 1;
    return stdout.subarray(start, start + blob.size);
  });
}

/** The files that git stores through a filter, such as git-crypt or LFS, so that their blobs are not their text. */
export async function filteredAmong(root: string, files: readonly string[]): Promise<Set<string>> {
  if (files.length === 0) return new Set();
  const fields = fieldsOf(await git(root, ['check-attr', '-z', '--stdin', 'filter'], { input: zeroEnded(files) }));
  const isFiltered = (index: number): boolean => !['unspecified', 'unset'].includes(fields[index + 2] ?? '');
  return new Set(fields.filter((_, index) => index % 3 === 0 && isFiltered(index)));
}

/** The file as a checkout would write it. Null if it is not in the tree, or its filter fails. */
export async function readUnfiltered(root: string, tree: Tree, file: string): Promise<Buffer | null> {
  const { code, stdout } = await runGit(root, ['cat-file', '--filters', `${tree}:${file}`], { allow: [128] });
  return code === 0 ? stdout : null;
}

export function isBinary(bytes: Buffer): boolean {
  return bytes.subarray(0, 8000).includes(0);
}

/** Whether all these trees still exist. Snapshots are pruned when they are old, unless a commit has the same files. */
export async function treeExists(root: string, ...trees: Tree[]): Promise<boolean> {
  const input = trees.map((tree) => `${tree}\n`).join('');
  return !(await git(root, ['cat-file', '--batch-check'], { input })).includes(' missing');
}
