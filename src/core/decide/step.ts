import type { CheckPurpose, NewEvent } from '../events';
import type { ScoutRole } from '../scout/state';
import type { Intent, RunEnd, State, TaskKey, Time } from '../state';
import { taskAt } from '../tasks';

/** What the runner does next. A step records at least one event, unless a command or a stop has overtaken it. */
export type Step =
  /** A decision that needs no side effect. */
  | { type: 'record'; event: NewEvent }
  | { type: 'read-plan' }
  /** With a slot, the task is done in that worktree. */
  | { type: 'start-task'; task: TaskKey; slot?: number }
  | { type: 'start-attempt' | 'build' | 'measure' | 'review' | 'observe' | 'start-tick'; task: TaskKey }
  | { type: 'prepare-worktree' | 'start-landing'; task: TaskKey }
  | { type: 'consult'; role: ScoutRole }
  | { type: 'list-candidates' }
  | { type: 'check'; purpose: CheckPurpose; task: TaskKey | null; final: boolean }
  /** Deals with an agent whose end the journal never saw. The roles of a Scout loop have no task. */
  | { type: 'recover-agent'; task: TaskKey | null }
  | { type: 'carry-out'; intent: Intent }
  | { type: 'withdraw-lessons' }
  /** Waits for a person's command or the end of a step under way, and if there is a time, at most until then. */
  | { type: 'wait'; until: Time | null };

/** A tree in which steps are performed, one at a time: the main one, or a task's worktree. */
export type CheckoutId = 'main' | TaskKey;

/** The steps that are under way. */
export type Busy = ReadonlyMap<CheckoutId, Step>;

export function checkoutIdOf(state: State, step: Step): CheckoutId {
  if (!('task' in step) || step.task === null || step.type === 'start-landing') return 'main';
  if (step.type === 'check' && step.purpose !== 'attempt') return 'main';
  return taskAt(state, step.task).work?.worktree ? step.task : 'main';
}

export const WAIT: Step = { type: 'wait', until: null };

export function record(event: NewEvent): Step {
  return { type: 'record', event };
}

export function end(outcome: RunEnd['outcome'], reason: string, nextStep: string | null, done = false): Step {
  return record({ type: 'run-ended', outcome, reason, nextStep, done });
}
