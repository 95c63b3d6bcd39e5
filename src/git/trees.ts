// Reading snapshots. Nothing here touches the working tree or an index.
import type { FileChange, Tree } from '../core/evidence';
import { fieldsOf, git, runGit } from './git';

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

/** One file in the output of `--raw -z`: both modes, both ids, a status letter and the path. */
const RAW_RECORD = /:(\d+) (\d+) (\w+) (\w+) \w\0([^\0]+)\0/g;
const ABSENT_MODE = '000000';

/**
 * The target for --jobs 8 needs this cache, as a task's steps compare the same few trees about 15 times.
 * A tree's id names its content, so an answer never goes out of date.
 */
const recentDifferences = new Map<string, Difference[]>();
const MAX_RECENT = 32;

/** The files that differ, in git's order, with a rename as a deletion and an addition. */
export async function differences(root: string, from: Tree, to: Tree): Promise<Difference[]> {
  if (from === to) return [];
  const pair = `${from} ${to}`;
  const found = recentDifferences.get(pair) ?? (await readDifferences(root, from, to));
  recentDifferences.delete(pair);
  recentDifferences.set(pair, found);
  for (const oldest of recentDifferences.keys())
    if (recentDifferences.size > MAX_RECENT) recentDifferences.delete(oldest);
  return [...found];
}

async function readDifferences(root: string, from: Tree, to: Tree): Promise<Difference[]> {
  // Git would load the index and not use it. The target for --jobs 8 at 20,000 files needs that time.
  const env = { GIT_INDEX_FILE: '' };
  const output = await git(root, [...DIFF, '-z', '--raw', '--no-renames', '--no-abbrev', from, to], { env });
  const entryOf = (mode = '', id = ''): Entry | null => (mode === ABSENT_MODE ? null : { mode, id });
  return [...output.matchAll(RAW_RECORD)].map(([, oldMode, newMode, oldId, newId, path = '']) => ({
    path,
    before: entryOf(oldMode, oldId),
    after: entryOf(newMode, newId),
  }));
}

const STATUS: Record<string, FileChange['status']> = { A: 'added', D: 'deleted', R: 'renamed' };

/** The files that differ as a person reads them: with renames, and with counts of lines. */
export async function changedFiles(root: string, from: Tree, to: Tree): Promise<FileChange[]> {
  if (from === to) return [];
  const fields = fieldsOf(await git(root, [...DIFF, '-z', '-M', '--raw', '--numstat', from, to]));
  const files: FileChange[] = [];
  let index = 0;
  const next = (): string => fields[index++] ?? '';
  while (fields[index]?.startsWith(':')) {
    const status = STATUS[next().split(' ')[4]?.[0] ?? ''] ?? 'modified';
    const paths = status === 'renamed' ? { from: next(), path: next() } : { path: next() };
    files.push({ ...paths, status, added: null, removed: null });
  }
  for (const file of files) {
    const [added, removed] = next().split('\t');
    if (file.status === 'renamed') index += 2;
    if (added !== '-') Object.assign(file, { added: Number(added), removed: Number(removed) });
  }
  return files;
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

export function isBinary(bytes: Buffer): boolean {
  return bytes.subarray(0, 8000).includes(0);
}

/** Whether all these trees still exist. Snapshots are pruned when they are old, unless a commit has the same files. */
export async function treeExists(root: string, ...trees: Tree[]): Promise<boolean> {
  const input = trees.map((tree) => `${tree}\n`).join('');
  return !(await git(root, ['cat-file', '--batch-check'], { input })).includes(' missing');
}
