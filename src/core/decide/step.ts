import type { CheckPurpose, NewEvent } from '../events';
import type { Intent, RunEnd, TaskKey, Time } from '../state';

/** What the runner does next. Each step ends with at least one event, so the loop always moves on. */
export type Step =
  /** A decision that needs no side effect. */
  | { type: 'record'; event: NewEvent }
  | { type: 'read-plan' }
  | { type: 'start-task' | 'start-attempt' | 'build' | 'measure' | 'review' | 'observe' | 'start-tick'; task: TaskKey }
  | { type: 'check'; purpose: CheckPurpose; task: TaskKey | null; final: boolean }
  /** Deals with an agent whose end the journal never saw. */
  | { type: 'recover-agent' }
  | { type: 'carry-out'; intent: Intent }
  | { type: 'withdraw-lessons' }
  /** Waits for a person's command, and if there is a time, at most until then. */
  | { type: 'wait'; until: Time | null };

export function record(event: NewEvent): Step {
  return { type: 'record', event };
}

export function end(outcome: RunEnd['outcome'], reason: string, nextStep: string | null, done = false): Step {
  return record({ type: 'run-ended', outcome, reason, nextStep, done });
}
