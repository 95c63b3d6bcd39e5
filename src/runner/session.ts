// What the lock's holder works with: the journal, the working tree, and whoever is listening.
import path from 'node:path';
import type { Activity } from '../core/activity';
import { UserError } from '../core/errors';
import type { LoopEvent, NewEvent } from '../core/events';
import { DEFAULT_SETTINGS, type Settings } from '../core/settings';
import type { Attempt, RunEnd, State, TaskKey } from '../core/state';
import { labelOf, ranBesideOthers, type StartedTask, taskAt } from '../core/tasks';
import { SnapshotRefs } from '../git/refs';
import { currentBranch } from '../git/repository';
import type { SpecLocation } from '../spec/types';
import { nextStepText, wordNextSteps } from '../status/next-steps';
import { Journal } from '../store/journal-writer';
import { type SpecStore, specStoreOf, type Store } from '../store/paths';
import { Checkout } from './checkouts/checkout';
import { Files, repositoryOf } from './checkouts/files';
import { Pool } from './checkouts/pool';

export interface Listener {
  /** `state` has the event in it. */
  onEvent?: (event: LoopEvent, state: State) => void;
  onActivity?: (activity: Activity) => void;
}

export function registryOf(store: Store): string {
  return path.join(store.folder, 'processes');
}

export function snapshotRefsOf(store: Store, spec: SpecStore): SnapshotRefs {
  return new SnapshotRefs(store, `${store.id}/${spec.id}`);
}

export class Session {
  readonly spec: SpecStore;
  /** The person's working tree. */
  readonly main: Checkout;
  readonly pool: Pool;
  readonly refs: SnapshotRefs;
  /** Ends whatever agent or check is running. */
  readonly stopper = new AbortController();
  /** Files that this process found changed after a crash, and has had to count as a builder's. */
  editedAfterCrash: string[] = [];
  private readonly journal: Journal;
  private readonly listeners = new Set<Listener>();
  private readonly idPrefix = Date.now().toString(36);
  private logs = 0;
  private readonly leftOut = new Set<string>();

  constructor(
    readonly store: Store,
    readonly location: SpecLocation,
  ) {
    this.spec = specStoreOf(store, location.path);
    this.journal = new Journal(this.spec);
    this.refs = snapshotRefsOf(store, this.spec);
    const onLeftOut = (file: string, why: string): void => {
      if (!this.leftOut.has(file)) this.notice(`${file} is left out of snapshots, diffs and undo, because ${why}.`);
      this.leftOut.add(file);
    };
    this.main = new Checkout(location, new Files(repositoryOf(store), location, onLeftOut), this.refs);
    this.pool = new Pool(store, this.main, this.refs, onLeftOut);
  }

  get state(): State {
    return this.journal.state;
  }

  get settings(): Settings {
    return this.state.run?.settings ?? DEFAULT_SETTINGS;
  }

  /** Returns the way to stop listening. */
  listen(listener: Listener): () => void {
    this.listeners.add(listener);
    return () => this.listeners.delete(listener);
  }

  record(newEvent: NewEvent): void {
    const event = this.journal.append(newEvent);
    const { state } = this;
    for (const { onEvent } of [...this.listeners]) onEvent?.(event, state);
  }

  /** `nextStep` repeats the next steps in words, for scripts that read the journal or `run --json`. */
  endRun(end: RunEnd): void {
    this.record({ type: 'run-ended', ...end, nextStep: nextStepText(wordNextSteps(end.nextSteps, this.state)) });
  }

  notice(text: string): void {
    this.record({ type: 'notice', text });
  }

  show(activity: Activity, key: TaskKey | null = null): void {
    const task = key === null ? undefined : taskAt(this.state, key);
    const shown = task && ranBesideOthers(task) ? { ...activity, task: task.unit.name } : activity;
    for (const { onActivity } of this.listeners) onActivity?.(shown);
  }

  /** Where the task's files are. */
  async checkoutOf(key: TaskKey | null): Promise<Checkout> {
    const worktree = key === null ? null : taskAt(this.state, key).work?.worktree;
    return key !== null && worktree ? this.pool.checkoutOf(this.startedTask(key), worktree) : this.main;
  }

  newLogFile(kind: string): string {
    return path.join(this.spec.logs, `${this.idPrefix}-${String(++this.logs).padStart(4, '0')}-${kind}.log`);
  }

  startedTask(key: TaskKey): StartedTask {
    const task = taskAt(this.state, key);
    if (!task.work) throw new Error(`Task ${labelOf(task)} has not been started.`);
    return { ...task, work: task.work };
  }

  latestAttempt(key: TaskKey): Attempt {
    const attempt = this.startedTask(key).work.attempts.at(-1);
    if (!attempt) throw new Error(`Task ${labelOf(taskAt(this.state, key))} has no attempt.`);
    return attempt;
  }

  /** On another branch the files are other files, so nothing may be built, ticked or undone there. */
  async requireBranchOf(key: TaskKey): Promise<void> {
    const task = this.startedTask(key);
    const { branch } = task.work;
    const now = await currentBranch(this.main.files.repository);
    if (now === branch) return;
    const nameOf = (name: string | null): string => (name === null ? 'a detached HEAD' : `the branch "${name}"`);
    throw new UserError('person-needed', {
      problem: `Task ${labelOf(task)} was started on ${nameOf(branch)}, and now ${nameOf(now)} is checked out. Nothing was ticked or undone.`,
      nextSteps: [`Go back with "git switch ${branch ?? '--detach'}".`, { type: 'skip-keep', task: task.unit.name }],
    });
  }

  dispose(): void {
    this.journal.close();
    this.main.files.dispose();
  }
}
