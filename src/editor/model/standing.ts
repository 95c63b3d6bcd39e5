// What a spec needs from the person, and what the person may do to it now.
import { failingChecks } from '../../core/checks';
import type { CheckResult } from '../../core/evidence';
import type { Attempt, TaskState, Work } from '../../core/state';
import { isAwaitingReview, isOpen, isWorkable, runningAgent, unfinishedTask } from '../../core/tasks';
import type { Ask, Control, SpecState, TaskAction } from '../protocol/view';
import type { TrackedSpec } from './tracked-spec';

export interface Need {
  kind: Ask['kind'];
  task: TaskState & { work: Work };
  attempt: Attempt;
}

/** The task that waits for a verdict or an answer, with or without a live runner. */
export function needOf({ state }: TrackedSpec): Need | null {
  const task = unfinishedTask(state);
  const attempt = task?.work.attempts.at(-1);
  if (!task || !attempt || attempt.approval || !isOpen(task) || !state.order.includes(task.key)) return null;
  if (task.work.block) return { kind: task.work.block.kind === 'question' ? 'question' : 'blocked', task, attempt };
  return isAwaitingReview(task.work) ? { kind: 'review', task, attempt } : null;
}

export function specStateOf(spec: TrackedSpec): SpecState {
  if (spec.isStarting) return 'starting';
  return spec.problem && !spec.isLive ? 'unreadable' : spec.status.state;
}

export function needsPerson(spec: TrackedSpec): boolean {
  const state = specStateOf(spec);
  return state !== 'starting' && (needOf(spec) !== null || state === 'blocked' || state === 'interrupted');
}

/** What needs the person, then what runs, then what is left to do, then what is done. */
export function inOrderOfNeed(specs: readonly TrackedSpec[]): TrackedSpec[] {
  const rankOf = (spec: TrackedSpec): number => {
    if (needsPerson(spec)) return needOf(spec) ? 0 : 1;
    if (spec.isLive || spec.isStarting) return 2;
    return specStateOf(spec) === 'complete' ? 4 : 3;
  };
  const ranked = specs.map((spec) => ({ spec, rank: rankOf(spec) }));
  const byName = (a: TrackedSpec, b: TrackedSpec): number =>
    a.location.name.localeCompare(b.location.name, 'en', { numeric: true }) || a.id.localeCompare(b.id);
  return ranked.sort((a, b) => a.rank - b.rank || byName(a.spec, b.spec)).map(({ spec }) => spec);
}

export function controlsOf(spec: TrackedSpec): Control[] {
  const state = specStateOf(spec);
  const { run } = spec.state;
  if (spec.isLive) {
    if (run?.stop) return [];
    return [run?.pause || state === 'rate-limited' ? 'resume' : 'pause', 'stop'];
  }
  if (state === 'starting' || state === 'unreadable' || state === 'complete') return [];
  return [state === 'interrupted' ? 'resume' : 'start'];
}

export function actionsOf(spec: TrackedSpec, task: TaskState): TaskAction[] {
  const { state, isLive } = spec;
  if (spec.isStarting || spec.problem) return [];
  const isBusy = isLive && (runningAgent(state) !== undefined || spec.status.step !== null);
  const isUnfinished = task.work !== null && task.work.tick === null;
  const allowed: Record<TaskAction, boolean> = {
    'run-task': !isLive && (isWorkable(task) || (task.skipped && isOpen(task))),
    'run-until': !isLive && isWorkable(task),
    skip: spec.store !== null && isWorkable(task) && !(isUnfinished && isBusy),
    reopen: spec.store !== null && !isOpen(task),
    undo: state.history.at(-1) === task.key && !isBusy,
  };
  return (Object.keys(allowed) as TaskAction[]).filter((action) => allowed[action]);
}

/** The checks that kept the latest run from beginning. */
export function redAtStart(spec: TrackedSpec): CheckResult[] {
  const baseline = spec.state.run?.baseline;
  const isHeld = specStateOf(spec) === 'blocked' && !needOf(spec);
  return isHeld && baseline && baseline !== 'not-needed' ? failingChecks(baseline) : [];
}
