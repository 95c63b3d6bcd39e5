// A task's commit holds its change and its tick, and none of the person's own edits.
import fs from 'node:fs';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { messageOf, UserError } from '../core/errors';
import type { Tree } from '../core/evidence';
import { fieldsOf, git, runGit } from './git';
import { ignoredAmong } from './ignored';
import { applyByLines, emptyFile } from './line-merge';
import { replaceEntries } from './replace-entries';
import { headCommit, headTree, type Repository, setEntries, writeBlob } from './repository';
import { differences, type Entry, readBlobs, sameEntry } from './trees';

export interface CommitRequest {
  change: { base: Tree; tree: Tree } | null;
  /** Files that the task added, and that are in the change's base only for the lines that others have put in them. */
  created: string[];
  message: string;
  /** When the tick began, and the commits of earlier ticks. They tell whether a call that a crash cut short made this one. */
  tick?: { since: string; earlierCommits: string[] };
  taskFile: string;
  /** Where the task file has been before. A commit that adds it takes it away from there. */
  formerPaths: string[];
  /** Ticks the boxes in an earlier version of the task file. It returns null if that version lacks them. */
  tickIn: (bytes: Buffer) => Buffer | null;
}

export interface CommitResult {
  /** This is null if HEAD already holds the change and the tick. */
  commit: string | null;
  /** Files in which the task built on uncommitted lines, which were committed too. */
  builtOn: string[];
  /** Files in submodules and nested repositories, which are not committed. */
  nested: string[];
}

const MAX_TASK_FILE_BYTES = 10 * 1024 * 1024;
const SIGNING_LIMIT_MS = 2 * 60_000;
const LOCK_TRIES = 40;
const LOCK_RETRY_MS = 250;
const UNFINISHED = ['MERGE_HEAD', 'CHERRY_PICK_HEAD', 'REVERT_HEAD', 'rebase-merge', 'rebase-apply'];

/** Why a commit would fail, if that can be known beforehand. */
export async function whyNoCommit({
  root,
  gitDir,
}: Repository): Promise<{ problem: string; nextSteps: string[] } | null> {
  if (UNFINISHED.some((name) => fs.existsSync(path.join(gitDir, name)))) {
    return {
      problem: 'Cannot commit in the middle of a merge, a rebase or the like.',
      nextSteps: ['Finish or abort that, or run without --commit.'],
    };
  }
  if ((await runGit(root, ['var', 'GIT_COMMITTER_IDENT'], { allow: [128] })).code === 0) return null;
  return {
    problem: 'Cannot commit: git does not know your name and address.',
    nextSteps: ['Set user.name and user.email with "git config", or run without --commit.'],
  };
}

/** A second call after a crash commits only what is still missing. */
export async function commitTask(repository: Repository, request: CommitRequest): Promise<CommitResult> {
  const { root } = repository;
  const obstacle = await whyNoCommit(repository);
  if (obstacle) throw new UserError('person-needed', obstacle);
  const [parent, head] = await Promise.all([headCommit(repository), headTree(repository)]);
  if (parent && (await isMadeAlready(repository, parent, request))) return { commit: parent, builtOn: [], nested: [] };
  const { entries, builtOn, nested } = await changeOnHead(repository, head, request);
  const changed = await replaceEntries(repository, head, entries);
  const tree = await withTick(repository, changed, request);
  if (tree === head) return { commit: null, builtOn: [], nested };

  const signs = (await git(root, ['config', '--bool', 'commit.gpgSign'], { allow: [1] })) === 'true';
  const commit = await git(root, ['commit-tree', tree, ...(parent ? ['-p', parent] : []), ...(signs ? ['-S'] : [])], {
    input: request.message,
    limitMs: SIGNING_LIMIT_MS,
  });
  await retryWhileLocked(() => advanceIndex(repository, head, tree));
  await git(root, [
    'update-ref',
    '-m',
    `ralph-loop: ${request.message.split('\n')[0] ?? ''}`,
    'HEAD',
    commit,
    parent ?? '',
  ]);
  return { commit, builtOn, nested };
}

async function isMadeAlready({ root }: Repository, head: string, { message, tick }: CommitRequest): Promise<boolean> {
  if (!tick || tick.earlierCommits.includes(head)) return false;
  const latest = await git(root, ['log', '-1', '--no-show-signature', '--encoding=UTF-8', '--format=%ct %B']);
  const [, seconds, text] = /^(\d+) (.*)/s.exec(latest) ?? [];
  return Number(seconds) >= Math.floor(Date.parse(tick.since) / 1000) && text?.trim() === message.trim();
}

async function changeOnHead(
  repository: Repository,
  head: Tree,
  { change, created }: CommitRequest,
): Promise<{ entries: Map<string, Entry | null>; builtOn: string[]; nested: string[] }> {
  const result = { entries: new Map<string, Entry | null>(), builtOn: [] as string[], nested: [] as string[] };
  if (!change) return result;
  const inHead = new Map(
    (await differences(repository.root, change.base, head)).map(({ path: file, after }) => [file, after]),
  );
  const added: string[] = [];
  for (const { path: file, before, after } of await differences(repository.root, change.base, change.tree)) {
    if (isInNestedRepository(repository.root, file)) {
      result.nested.push(file);
      continue;
    }
    const committed = inHead.has(file) ? (inHead.get(file) ?? null) : before;
    if (after && !committed) added.push(file);
    const start = !committed && after && created.includes(file) ? await emptyFile(repository, after) : committed;
    const { entry, overlaps } = await applyByLines(repository, start, [before, after]);
    if (overlaps) result.builtOn.push(file);
    result.entries.set(file, entry);
  }
  // Snapshots hold the spec and the config even where the person keeps them out of git.
  const ignored = await ignoredAmong(repository.root, added);
  for (const file of ignored) result.entries.delete(file);
  return { ...result, builtOn: result.builtOn.filter((file) => !ignored.has(file)) };
}

export function isInNestedRepository(root: string, file: string): boolean {
  const folder = path.posix.dirname(file);
  return folder !== '.' && (fs.existsSync(path.join(root, folder, '.git')) || isInNestedRepository(root, folder));
}

async function withTick(
  repository: Repository,
  tree: Tree,
  { taskFile, formerPaths, tickIn }: CommitRequest,
): Promise<Tree> {
  const { root } = repository;
  const file = path
    .relative(fs.realpathSync(root), fs.realpathSync(path.join(root, taskFile)))
    .replaceAll(path.sep, '/');
  if (file.startsWith('../') || isInNestedRepository(root, file)) return tree;
  const [committed] = await readBlobs(root, [`${tree}:${file}`], MAX_TASK_FILE_BYTES);
  if (!committed && (await ignoredAmong(root, [file])).has(file)) return tree;
  const ticked = committed && tickIn(committed);
  const id = await (ticked
    ? writeBlob(repository, ticked)
    : writeBlob(repository, fs.readFileSync(path.join(root, file)), file));
  const mode = (await git(root, ['ls-tree', tree, '--', file])).split(' ')[0] || '100644';
  const gone = committed ? [] : formerPaths.filter((each) => !fs.existsSync(path.join(root, each)));
  return replaceEntries(
    repository,
    tree,
    new Map<string, Entry | null>([...gone.map((each) => [each, null] as const), [file, { mode, id }]]),
  );
}

/** Editors and shell prompts lock the index for a moment whenever files change. */
async function retryWhileLocked(write: () => Promise<void>): Promise<void> {
  for (let tries = 1; ; tries++) {
    try {
      await write();
      return;
    } catch (error) {
      if (tries === LOCK_TRIES || !messageOf(error).includes("index.lock': File exists")) throw error;
      await sleep(LOCK_RETRY_MS);
    }
  }
}

/** Brings the commit into the person's index, so that only their own edits show as staged. */
async function advanceIndex(repository: Repository, from: Tree, to: Tree): Promise<void> {
  const staged = new Map<string, Entry>();
  for (const line of fieldsOf(await git(repository.root, ['ls-files', '-z', '--stage']))) {
    const [mode = '', id = ''] = line.split(' ', 2);
    staged.set(line.slice(line.indexOf('\t') + 1), { mode, id });
  }
  const entries = new Map<string, Entry | null>();
  for (const { path: file, before, after } of await differences(repository.root, from, to)) {
    const current = staged.get(file) ?? null;
    // An overlapping staged edit was committed with the task's. If it stayed staged, it would revert the commit.
    const { entry } = await applyByLines(repository, current, [before, after]);
    if (!sameEntry(entry, current)) entries.set(file, entry);
  }
  if (entries.size > 0) await setEntries(repository, entries, { idLength: to.length });
}
