// One spec as it stands now: its task file, its journal and its runner.
import path from 'node:path';
import { type Problem, problemOf } from '../../core/errors';
import { applyTaskList } from '../../core/fold/task-list';
import { DEFAULT_SETTINGS } from '../../core/settings';
import { EMPTY_STATE, type State, type TaskKey } from '../../core/state';
import { type Status, statusOf } from '../../status/spec';
import { runningAgent } from '../../core/tasks';
import { JournalReader } from '../../store/journal-reader';
import type { Holder } from '../../store/lock';
import { type TaskList, readTaskList } from '../../store/task-list';
import { isScoutPath } from '../../store/scout-loops';
import { type SpecStore, specStoreOf, type Store } from '../../store/paths';
import type { SpecLocation, SpecUnit } from '../../spec/types';
import { draftsFileOf, stampOf } from './files';

/** A terminal that has not begun its run by then has shown why. */
const MAX_START_MS = 20_000;

export class TrackedSpec {
  /** The task file's absolute path. */
  readonly id: string;
  /** Null where there is no git. */
  readonly store: SpecStore | null;
  state: State = EMPTY_STATE;
  status: Status = statusOf(EMPTY_STATE, false);
  /** The live runner. */
  runner: Holder | null = null;
  /** A runner or a command has the lock for it. A run keeps that until it has written its reports. */
  isLocked = false;
  plan: TaskList | null = null;
  problem: Problem | null = null;
  /** Differs whenever the person's drafts do. */
  draftsStamp = '';
  /** The commands of the latest checks that were started, in the main tree and in each task's worktree. */
  readonly checking = new Map<TaskKey | 'main', string[]>();
  /** Grows with each change, for those who cache. */
  version = 0;

  private readonly reader: JournalReader | null;
  private planProblem: Problem | null = null;
  private planStamp = '';
  private stamp = '';
  private starting: { runs: number; timer: NodeJS.Timeout } | null = null;

  constructor(
    readonly location: SpecLocation,
    store: Store | null,
    private readonly onChange: (spec: TrackedSpec) => void,
  ) {
    this.id = path.resolve(location.root, location.path);
    this.store = store && specStoreOf(store, location.path);
    this.reader = this.store && new JournalReader(this.store.journal);
  }

  get isLive(): boolean {
    return this.runner !== null;
  }

  /** A run was asked for in this window, and is not in the journal yet. */
  get isStarting(): boolean {
    return this.starting !== null;
  }

  setStarting(isStarting: boolean): void {
    if (isStarting === this.isStarting) return;
    clearTimeout(this.starting?.timer);
    this.starting = isStarting
      ? { runs: runCountOf(this.state), timer: setTimeout(() => this.setStarting(false), MAX_START_MS).unref() }
      : null;
    this.changed();
  }

  /** Where the task stands in the file, unless the file has moved on under a running agent. */
  unitOf(key: TaskKey): SpecUnit | undefined {
    const { name, title } = this.state.tasks[key]?.unit ?? {};
    const units = this.plan?.units ?? [];
    return units.find((unit) => unit.name === name) ?? units.find((unit) => unit.title === title);
  }

  /** Has the task file read again, since its warnings also depend on the documents beside it. */
  forgetTaskList(): void {
    this.planStamp = '';
    this.stamp = '';
  }

  /** `holder` must have been read before this call: a run that ends in between is then seen as ended, not as dead. */
  refresh(holder: Holder | null): void {
    const journalProblem = this.readJournal();
    const journaled = this.reader?.state ?? EMPTY_STATE;
    this.readTasks(journaled);
    const isRunning = holder?.spec === this.location.path && holder.socket !== null && journaled.run?.end === null;
    const runner = isRunning ? holder : null;
    const draftsStamp = this.store ? stampOf(draftsFileOf(this.store)) : '';
    const isLocked = holder?.spec === this.location.path;
    const sources = [this.reader?.offset, journalProblem?.problem, this.planStamp, draftsStamp];
    const stamp = [...sources, runner?.pid, isLocked].join('\n');
    if (stamp === this.stamp) return;

    this.stamp = stamp;
    this.runner = runner;
    this.isLocked = isLocked;
    this.problem = journalProblem ?? this.planProblem;
    this.draftsStamp = draftsStamp;
    // While an agent runs its marks count for nothing, so the journal's plan stands.
    const isFrozen = runningAgent(journaled) !== undefined || journaled.intent !== null;
    this.state = this.plan && !isFrozen ? applyTaskList(journaled, this.plan.event) : journaled;
    this.status = statusOf(this.state, this.isLive);
    if (this.starting && runCountOf(journaled) !== this.starting.runs) this.setStarting(false);
    else this.changed();
  }

  private changed(): void {
    this.version++;
    this.onChange(this);
  }

  private readJournal(): Problem | null {
    try {
      for (const event of this.reader?.read() ?? []) {
        if (event.type !== 'checks-started') continue;
        const isAside = event.task !== null && this.reader?.state.tasks[event.task]?.work?.worktree;
        this.checking.set((isAside ? event.task : null) ?? 'main', event.commands);
      }
      return null;
    } catch (error) {
      return problemOf(error);
    }
  }

  /** Parsing is the dear part of a refresh, so it is done only when the file or the way to cut it has changed. */
  private readTasks({ run, scout }: State): void {
    const { granularity, optional, jobs } = run?.settings ?? DEFAULT_SETTINGS;
    const stamp = JSON.stringify([stampOf(this.id), granularity, optional, jobs, scout && [scout.chosen]]);
    if (stamp === this.planStamp) return;
    this.planStamp = stamp;
    try {
      const isUnopened = !scout && isScoutPath(this.location.path);
      const cut = { granularity, optional, jobs };
      this.plan = isUnopened ? null : readTaskList(this.location, { ...EMPTY_STATE, scout }, cut);
      this.planProblem = null;
    } catch (error) {
      this.plan = null;
      this.planProblem = problemOf(error);
    }
  }
}

function runCountOf({ run, pastRuns }: State): number {
  return pastRuns.length + (run ? 1 : 0);
}
