// Reading snapshots. Nothing here touches the working tree or an index.
import { Writable } from 'node:stream';
import type { FileChange, Tree } from '../../core/evidence';
import { fieldsOf, git, runGit } from './git';

/** A file in a tree. */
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

const DIFF = ['diff-tree', '-r', '--no-ext-diff', '--no-textconv', '--ignore-submodules=none'];

const MAX_REMEMBERED = 64;
const MAX_REMEMBERED_FILES = 1000;
/** Trees never change, and the steps of one attempt ask about the same few. */
const remembered = new Map<string, readonly Difference[]>();

/** The files that differ, with a rename as a deletion and an addition. */
export async function differences(root: string, from: Tree, to: Tree): Promise<readonly Difference[]> {
  if (from === to) return [];
  const reversed = remembered
    .get(`${to} ${from}`)
    ?.map(({ path, before, after }) => ({ path, before: after, after: before }));
  const found = remembered.get(`${from} ${to}`) ?? reversed ?? (await readDifferences(root, from, to));
  if (found.length <= MAX_REMEMBERED_FILES) remembered.set(`${from} ${to}`, found);
  for (const oldest of remembered.keys()) if (remembered.size > MAX_REMEMBERED) remembered.delete(oldest);
  return found;
}

async function readDifferences(root: string, from: Tree, to: Tree): Promise<Difference[]> {
  const fields = fieldsOf(await git(root, [...DIFF, '-z', '--no-renames', from, to]));
  const found: Difference[] = [];
  for (let index = 0; index < fields.length; index += 2) {
    const [modeBefore = '', modeAfter = '', idBefore = '', idAfter = ''] = (fields[index] ?? '').slice(1).split(' ');
    found.push({
      path: fields[index + 1] ?? '',
      before: entryOf(modeBefore, idBefore),
      after: entryOf(modeAfter, idAfter),
    });
  }
  return found;
}

function entryOf(mode: string, id: string): Entry | null {
  return mode === '000000' ? null : { mode, id };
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

function diffArguments(from: Tree, to: Tree, paths: readonly string[]): string[] {
  return [...DIFF, '-p', '-M', '--no-color', '--src-prefix=a/', '--dst-prefix=b/', from, to, '--', ...paths];
}

export async function writeDiff(root: string, from: Tree, to: Tree, sink: NodeJS.WritableStream): Promise<void> {
  await runGit(root, diffArguments(from, to, []), { sink });
}

/** The start of a unified diff, of these paths or of all. */
export async function diffText(
  root: string,
  [from, to]: [Tree, Tree],
  { paths = [], maxBytes }: { paths?: readonly string[]; maxBytes: number },
): Promise<{ text: string; isCut: boolean }> {
  const chunks: Buffer[] = [];
  let size = 0;
  const sink = new Writable({
    write(chunk: Buffer, _encoding, done): void {
      if (size < maxBytes) chunks.push(chunk);
      size += chunk.length;
      done();
    },
  });
  await runGit(root, diffArguments(from, to, paths), { sink });
  return { text: Buffer.concat(chunks).toString('utf8', 0, maxBytes), isCut: size > maxBytes };
}

/** The content of each object, such as an id or `tree:path`. Null for one that is missing or does not fit. */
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

/** Whether each of these is still there. Snapshots are pruned when they are old, unless a commit has the same files. */
export async function treeExists(root: string, ...trees: Tree[]): Promise<boolean> {
  const input = trees.map((tree) => `${tree}\n`).join('');
  return !(await git(root, ['cat-file', '--batch-check'], { input })).includes(' missing');
}
