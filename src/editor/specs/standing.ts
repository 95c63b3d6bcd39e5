// What a spec needs from the person, and what the person may do to it now.
import { failingChecks } from '../../core/checks';
import type { CheckResult } from '../../core/evidence';
import { deferredCandidates, type ScoutQuestion, scoutQuestionOf } from '../../core/scout/candidates';
import type { Scout } from '../../core/scout/state';
import type { Attempt, TaskKey, TaskState, Work } from '../../core/state';
import { isAwaitingReview, isOpen, isWorkable, runningAgents, worktreeTasks, unfinishedTask } from '../../core/tasks';
import type { Ask, Control, SpecState, TaskAction } from '../panel/view-types';
import type { TrackedSpec } from './tracked-spec';

export interface Need {
  kind: Ask['kind'];
  task: TaskState & { work: Work };
  attempt: Attempt;
}

/** The tasks that wait for a verdict or an answer, with or without a live runner. The main tree's comes first. */
export function needsOf({ state }: TrackedSpec): Need[] {
  return [unfinishedTask(state), ...worktreeTasks(state)].flatMap((task): Need | [] => {
    const attempt = task?.work.attempts.at(-1);
    if (!task || !attempt || attempt.approval || !isOpen(task) || !state.order.includes(task.key)) return [];
    if (task.work.block) return { kind: task.work.block.kind === 'question' ? 'question' : 'blocked', task, attempt };
    return isAwaitingReview(task.work) ? { kind: 'review', task, attempt } : [];
  });
}

export function needOf(spec: TrackedSpec): Need | null {
  return needsOf(spec)[0] ?? null;
}

export function needOfTask(spec: TrackedSpec, key: TaskKey): Need | null {
  return needsOf(spec).find(({ task }) => task.key === key) ?? null;
}

/** What a Scout loop asks that is not about one task. Each new question has a new id. */
export function questionOf({ state, isLive, isStarting }: TrackedSpec): (ScoutQuestion & { id: string }) | null {
  const question = isStarting ? null : scoutQuestionOf(state);
  // A live run waits only for a choice. Over the others it is about to end.
  if (!question || (isLive && question.kind !== 'choice')) return null;
  return { ...question, id: `${question.kind} ${state.scout?.agents.length ?? 0}` };
}

/** Approve or Reject would move it on. */
export function isAsking(spec: TrackedSpec): boolean {
  return needOf(spec) !== null || questionOf(spec) !== null;
}

/** Nothing is deferred before the choice. */
export function deferredCountOf(scout: Scout | null): number {
  return scout?.chosen ? deferredCandidates(scout).length : 0;
}

export function specStateOf(spec: TrackedSpec): SpecState {
  if (spec.isStarting) return 'starting';
  if (spec.problem && !spec.isLive) return 'unreadable';
  const { scout, run } = spec.state;
  // A Scout loop that had nothing to work on is over.
  return scout?.chosen?.length === 0 && run?.end?.outcome === 'idle' ? 'complete' : spec.status.state;
}

export function needsPerson(spec: TrackedSpec): boolean {
  const state = specStateOf(spec);
  return state !== 'starting' && (isAsking(spec) || state === 'blocked' || state === 'interrupted');
}

/** What needs the person, then what runs, then what is left to do, then what is done. */
export function inOrderOfNeed(specs: readonly TrackedSpec[]): TrackedSpec[] {
  const rankOf = (spec: TrackedSpec): number => {
    if (needsPerson(spec)) return isAsking(spec) ? 0 : 1;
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
  // A new run would only ask again.
  if (questionOf(spec)) return [];
  return [state === 'interrupted' ? 'resume' : 'start'];
}

export function actionsOf(spec: TrackedSpec, task: TaskState): TaskAction[] {
  const { state, isLive } = spec;
  if (spec.isStarting || spec.problem) return [];
  const isBusy = spec.status.step !== null;
  const isWorking = isLive && Boolean(task.work?.worktree) && !task.work?.block;
  // In a Scout loop the Planner says what comes next.
  const isRunnable = !isLive && isWorkable(task) && !state.scout;
  const isUnfinished = task.work !== null && task.work.tick === null;
  const allowed: Record<TaskAction, boolean> = {
    'run-task': isRunnable || (!isLive && task.skipped && isOpen(task)),
    'run-until': isRunnable,
    skip: spec.store !== null && isWorkable(task) && !(isUnfinished && isBusy) && !isWorking,
    reopen: spec.store !== null && !isOpen(task),
    undo: state.history.at(-1) === task.key && !isBusy && !(isLive && runningAgents(state).length > 0),
  };
  return (Object.keys(allowed) as TaskAction[]).filter((action) => allowed[action]);
}

/** The checks that kept the latest run from beginning. */
export function redAtStart(spec: TrackedSpec): CheckResult[] {
  const baseline = spec.state.run?.baseline;
  const isHeld = specStateOf(spec) === 'blocked' && !needOf(spec) && !spec.state.scout;
  return isHeld && baseline && baseline !== 'not-needed' ? failingChecks(baseline) : [];
}
