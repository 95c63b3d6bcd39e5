// The worktrees of one working tree. They live in the user's cache, and are reused from task to task and run to run.
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { UserError } from '../core/errors';
import type { Tree } from '../core/evidence';
import type { Side } from '../core/state';
import { agentOn, type StartedTask } from '../core/tasks';
import type { Keeper } from '../workspace/git/refs';
import { commitOfSnapshot, resetWorktree } from '../workspace/git/worktrees';
import { digestOf, type Store } from './client/store';
import { Files } from './files';
import { Site } from './site';

const GIT_REDIRECTIONS = ['GIT_DIR', 'GIT_WORK_TREE', 'GIT_INDEX_FILE'];
const MAX_IDLE_MS = 7 * 24 * 3600 * 1000;

function poolsFolder(): string {
  const { XDG_CACHE_HOME, LOCALAPPDATA } = process.env;
  const cache = (process.platform === 'win32' ? LOCALAPPDATA : XDG_CACHE_HOME) || path.join(os.homedir(), '.cache');
  return path.resolve(cache, 'ralph-loop', 'worktrees');
}

/** Removes the pools, of any repository, that no task has used for a week. The snapshots hold all the work done there. */
export function prunePools(): void {
  const folder = poolsFolder();
  for (const name of fs.existsSync(folder) ? fs.readdirSync(folder) : []) {
    const used = fs.statSync(path.join(folder, name, 'used'), { throwIfNoEntry: false });
    if (used && Date.now() - used.mtimeMs > MAX_IDLE_MS)
      fs.rmSync(path.join(folder, name), { recursive: true, force: true });
  }
}

export class Pool {
  /** Why no worktree is of use in this run, once that is known. */
  problem: string | null = null;
  private readonly sites = new Map<number, { owner: string; site: Site }>();
  private readonly commits = new Map<Tree, Promise<string>>();

  constructor(
    private readonly store: Store,
    private readonly main: Site,
    private readonly keeper: Keeper,
    private readonly onLeftOut: (file: string, why: string) => void,
  ) {}

  /** The task's worktree. If another task has had it since, it is brought back to the task's latest snapshot. */
  async siteOf(task: StartedTask, side: Side): Promise<Site> {
    const { store, main } = this;
    const owner = JSON.stringify([main.location.path, task.key, task.work.startedAt]);
    const open = this.sites.get(side.slot);
    if (open?.owner === owner) return open.site;

    const redirection = GIT_REDIRECTIONS.find((name) => process.env[name]);
    if (redirection) {
      throw new UserError('not-now', {
        problem: `${redirection} is set, so git in a worktree would work on your own files.`,
        nextStep: 'Unset it, and run again.',
      });
    }
    const folder = this.enter();
    const repository = {
      root: path.join(folder, String(side.slot)),
      gitDir: path.join(folder, `${side.slot}.meta`),
      scratch: path.join(main.files.repository.scratch, `worktree-${side.slot}`),
      mainRoot: store.root,
    };
    const label = path.join(repository.gitDir, 'ralph-loop-owner');
    const isOwn = fs.existsSync(repository.root) && fs.existsSync(label) && fs.readFileSync(label, 'utf8') === owner;
    const tree = agentOn(task)?.agent.tree ?? task.work.attempts.at(-1)?.tree ?? side.tree;
    if (!isOwn) {
      fs.rmSync(fs.existsSync(repository.root) ? label : repository.gitDir, { force: true, recursive: true });
      await resetWorktree(repository, { commonDir: store.commonDir, head: await this.commitOf(side.tree), tree });
      fs.writeFileSync(label, owner);
    }
    const location = { ...main.location, root: repository.root };
    const site = new Site(location, new Files(repository, location, this.onLeftOut), this.keeper);
    if (!isOwn) {
      site.files.snapshots.adopt(tree);
      site.became(tree);
    }
    this.sites.set(side.slot, { owner, site });
    return site;
  }

  private enter(): string {
    const { root, folder: state } = this.store;
    const name = `${path
      .basename(root)
      .replace(/[^\w-]+/g, '-')
      .slice(0, 30)}-${digestOf(Buffer.from(state))}`;
    const folder = path.join(poolsFolder(), name);
    fs.mkdirSync(folder, { recursive: true, mode: 0o700 });
    fs.writeFileSync(path.join(folder, 'used'), root);
    return fs.realpathSync(folder);
  }

  private commitOf(tree: Tree): Promise<string> {
    const commit = this.commits.get(tree) ?? commitOfSnapshot(this.main.files.repository, tree);
    this.commits.set(tree, commit);
    return commit;
  }
}
