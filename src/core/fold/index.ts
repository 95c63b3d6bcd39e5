import type { LoopEvent } from '../events';
import { EMPTY_STATE, type State } from '../state';
import { applyToAgent } from './agents';
import { applyToAttempt } from './attempt';
import { applyChecks, startChecks } from './checks';
import { applyToRun, forgetChecks, startRun, updateRun } from './run';
import { applyToScout } from './scout';
import { applyToTask } from './task';
import { applyTaskList } from './task-list';

export function fold(events: readonly LoopEvent[]): State {
  return events.reduce(apply, EMPTY_STATE);
}

/** The state after one more event. It changes nothing that it is given. */
export function apply(before: State, event: LoopEvent): State {
  const state = {
    ...before,
    now: event.at,
    isTaskListFresh: before.isTaskListFresh && KEEPS_TASK_LIST_FRESH.has(event.type),
  };
  // There is no default case, so a new event does not compile until it is handled.
  switch (event.type) {
    case 'run-started':
      return startRun(state, event);
    case 'plan-read':
      return applyTaskList(state, event);
    case 'checks-started':
      return startChecks(state, event);
    case 'checks-ended':
      return applyChecks(state, event);
    case 'note-added':
      return { ...state, notes: [...state.notes, event.text] };
    case 'lessons-withdrawn':
      return {
        ...state,
        lessons: state.lessons.map((each) => (each.status === 'to-withdraw' ? { ...each, status: 'withdrawn' } : each)),
      };
    case 'notice':
      return state;
    case 'resumed':
    case 'wait-ended':
      return forgetChecks(updateRun(state, (run) => applyToRun(run, event)));
    case 'baseline-skipped':
    case 'mode-changed':
    case 'pause-requested':
    case 'paused':
    case 'stop-requested':
    case 'wait-started':
    case 'run-ended':
      return updateRun(state, (run) => applyToRun(run, event));
    case 'task-started':
    case 'task-resumed':
    case 'task-blocked':
    case 'file-disowned':
    case 'tick-started':
    case 'task-ticked':
    case 'undo-started':
    case 'task-undone':
    case 'task-skipped':
    case 'reopen-started':
    case 'task-reopened':
    case 'worktree-prepared':
    case 'landing-started':
    case 'task-landed':
    case 'task-recalled':
      return applyToTask(state, event);
    case 'attempt-started':
    case 'change-measured':
    case 'handed-back':
    case 'learned':
    case 'tree-observed':
    case 'review-requested':
    case 'approval-refused':
    case 'attempt-failed':
      return applyToAttempt(state, event);
    case 'agent-started':
    case 'agent-ended':
    case 'verdict':
      return applyToAgent(state, event);
    case 'scout-opened':
    case 'findings-reported':
    case 'choice-requested':
    case 'candidates-chosen':
    case 'candidate-added':
    case 'candidates-listed':
    case 'iteration-planned':
    case 'consent-given':
      return applyToScout(state, event);
  }
}

/** These follow the event before them at once, so the person has had no time to edit the task file in between. */
const KEEPS_TASK_LIST_FRESH = new Set<LoopEvent['type']>([
  'run-started',
  'baseline-skipped',
  'task-started',
  'task-resumed',
  'notice',
]);
