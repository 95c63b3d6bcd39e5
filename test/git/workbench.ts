import path from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { onTestFinished, vi } from 'vitest';
import { baseOf } from '../../src/git/task-change';
import { commitTask } from '../../src/git/commit';
import { SnapshotRefs } from '../../src/git/refs';
import { headTree } from '../../src/git/repository';
import { applyChange, mergeChange } from '../../src/git/apply';
import { Snapshots } from '../../src/git/snapshots';
import { changedFiles } from '../../src/git/trees';
import { wipedFiles } from '../../src/tampering/wiped-work';
import { repositoryWith } from '../support';
import { checkedOutSince } from '../../src/git/staged';

/**
 * A real repository, and the git side of a run put together as the runner does it. `setup` is a shell command that
 * runs after `files` are committed, and `at` is the working tree where that is another than the repository's first.
 */
export function benchWith(files = {}, { setup = '', commit = true, at = '.' } = {}) {
  const repo = repositoryWith({ files: { 'tasks.md': '- [ ] 1. Task\n', ...files }, commit });
  for (const [name, value] of Object.entries(repo.env)) vi.stubEnv(name, value);
  vi.stubEnv('XDG_CONFIG_HOME', undefined);
  onTestFinished(() => void vi.unstubAllEnvs());
  repo.sh(setup);
  repo.root = repo.path(at);

  const { root } = repo;
  const gitDir = repo.git('rev-parse', '--absolute-git-dir');
  const refs = new SnapshotRefs({ root, commonDir: repo.path(repo.git('rev-parse', '--git-common-dir')) }, 'test');
  const leftOut = new Map();
  let opened = 0;
  /** What a new process starts with. */
  const open = () => {
    const repository = { root, gitDir, scratch: path.join(gitDir, 'scratch', String(++opened)) };
    const snapshots = new Snapshots(repository, {
      always: () => ['tasks.md'],
      onLeftOut: (file, why) => leftOut.set(file, why),
    });
    return { repository, snapshots, take: async (only?: string[]) => refs.keep(await snapshots.take(only)) };
  };
  const live = open();

  return Object.assign(repo, {
    leftOut,
    refs,
    take: live.take,
    takeAfresh: () => open().take(),
    list: (tree) => repo.git('ls-tree', '-r', '-z', '--name-only', tree).split('\0').slice(0, -1),

    /** Runs a shell command or a function as a task's builder, and measures its change. */
    async task(builder) {
      const origin = { head: await headTree(live.repository), tree: await live.take() };
      const startedMs = Date.now();
      // A file's time comes from a clock that can lag by some milliseconds.
      await delay(20);
      if (typeof builder === 'string') repo.sh(builder);
      else builder();
      const tree = await live.take();
      const { base } = await baseOf(live.repository, { spans: [[origin.tree, tree]], isExempt: () => false }, tree);
      const change = { base: await refs.keep(base), tree, files: await changedFiles(root, base, tree) };
      return {
        ...change,
        summary: change.files.map(({ status, from, path }) => `${status} ${from ? `${from} to ` : ''}${path}`),
        wiped: ({ earlier = [], hasCleaned = false } = {}) =>
          wipedFiles(root, change, {
            heads: async () => [origin.head, await headTree(live.repository)],
            earlier: () => earlier,
            resetAmong: (files) => checkedOutSince(root, files, startedMs),
            hasCleaned,
          }),
      };
    },

    /** The change of the builders that ran between these pairs of snapshots, in the files as they are now. */
    async measure(spans) {
      const tree = await live.take();
      return { ...(await baseOf(live.repository, { spans, isExempt: () => false }, tree)), tree };
    },

    /** Takes the change back from a new process. Resolves to the files in conflict. */
    async undo(change) {
      const { repository, snapshots, take } = open();
      const now = await take();
      const plan = await mergeChange(repository, [change.tree, change.base], now, {
        leftOut: snapshots.leftOut,
        isUndo: true,
      });
      if ('conflicts' in plan) return plan.conflicts;
      await applyChange(repository, [now, plan.tree], { now, isUndo: true });
      return [];
    },

    commitTask(change, created = []) {
      const tick = (text) => text.replace('[ ]', '[x]');
      repo.write('tasks.md', tick(repo.read('tasks.md')));
      const tickIn = (bytes) => Buffer.from(tick(bytes.toString()));
      return commitTask(live.repository, {
        change,
        created,
        message: 'Task\n',
        taskFile: 'tasks.md',
        formerPaths: [],
        tickIn,
      });
    },
  });
}

export const lines = (...changed) =>
  [...'abcdefghij'].map((line) => `${changed.find((each) => each[0] === line) ?? line}\n`).join('');

/** A shell command that adds a submodule with one file, `lib.txt`. */
export const addSubmodule = (name, more = ':') =>
  `(git init -q "$HOME/${name}" && cd "$HOME/${name}" && echo lib > lib.txt && ${more} && git add -A && git commit -qm lib)
   git -c protocol.file.allow=always submodule -q add "$HOME/${name}" ${name}
   git -c protocol.file.allow=always submodule -q update --init --recursive
   git commit -qm submodule`;
