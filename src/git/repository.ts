import fs from 'node:fs';
import path from 'node:path';
import type { Tree } from '../core/evidence';
import { git, zeroEnded } from './git';
import type { Entry } from './trees';

export interface Repository {
  root: string;
  gitDir: string;
  /** A folder for this process's private indexes and drafts. */
  scratch: string;
  /** The private index of the latest snapshot. It is absent while a snapshot is being taken. */
  latestIndex?: { file: string; tree: Tree };
}

export type Entries = ReadonlyMap<string, Entry | null>;

/** Null on a detached HEAD. */
export async function currentBranch({ root, gitDir }: Repository): Promise<string | null> {
  // The target for --jobs 8 needs this read, as a task asks nine times. With a reftable the file names ".invalid".
  const [, named] = /^ref: refs\/heads\/([^.].*)\n$/.exec(fs.readFileSync(path.join(gitDir, 'HEAD'), 'utf8')) ?? [];
  if (named !== undefined) return named;
  const ref = await git(root, ['symbolic-ref', '-q', 'HEAD'], { allow: [1] });
  return ref.replace(/^refs\/heads\//, '') || null;
}

/** Null in a repository with no commit. */
export async function headCommit({ root }: Repository): Promise<string | null> {
  return (await git(root, ['rev-parse', '-q', '--verify', 'HEAD^{commit}'], { allow: [1] })) || null;
}

export async function headTree({ root }: Repository): Promise<Tree> {
  const tree = await git(root, ['rev-parse', '-q', '--verify', 'HEAD^{tree}'], { allow: [1] });
  return tree || git(root, ['mktree']);
}

let scratchFiles = 0;

/** Gives `use` a path in the scratch folder, and removes whatever is there afterwards. */
export async function withScratchPath<Result>(
  { scratch }: Repository,
  use: (file: string) => Promise<Result>,
): Promise<Result> {
  fs.mkdirSync(scratch, { recursive: true });
  const file = path.join(scratch, String(++scratchFiles));
  try {
    return await use(file);
  } finally {
    fs.rmSync(file, { recursive: true, force: true });
  }
}

/** Copies the person's index. The copy keeps its time, by which git spots files that changed just after it. */
export function copyIndex({ gitDir }: Repository, to: string): void {
  const from = path.join(gitDir, 'index');
  const stat = fs.statSync(from, { throwIfNoEntry: false });
  if (!stat) return;
  fs.mkdirSync(path.dirname(to), { recursive: true });
  fs.copyFileSync(from, to);
  fs.utimesSync(to, stat.atime, Math.floor(stat.mtimeMs / 1000));
}

/** Writes the entries into `index`, or into the person's own index if none is given. */
export async function setEntries(
  { root }: Repository,
  entries: Entries,
  { index, idLength }: { index?: string; idLength: number },
): Promise<void> {
  const removals = [...entries].flatMap(([file, entry]) => (entry ? [] : `0 ${'0'.repeat(idLength)}\t${file}`));
  const additions = [...entries].flatMap(([file, entry]) => (entry ? `${entry.mode} ${entry.id}\t${file}` : []));
  await git(root, ['update-index', '-z', '--index-info'], { index, input: zeroEnded([...removals, ...additions]) });
}

/** Stores the bytes as they are, or, given a path, as git would store a file there. */
export function writeBlob({ root }: Repository, bytes: Buffer, asPath?: string): Promise<string> {
  return git(root, ['hash-object', '-w', '--stdin', asPath === undefined ? '--no-filters' : `--path=${asPath}`], {
    input: bytes,
  });
}
