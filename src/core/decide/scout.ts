// A Scout loop: findings, then a Planner before each attempt, then the full checks and the Critic.
import { failingChecks, isRed } from '../checks';
import { checksFeedback } from '../feedback';
import { fingerprintOf } from '../fingerprint';
import { specRequestOf } from '../requests';
import { plannable, positionOf, urgentPositions } from '../scout/candidates';
import type { Candidate } from '../scout/types';
import type { Run, Scout, State } from '../state';
import { countedTasks, isOpen, isUnfinished, tasksInScope, unfinishedTask } from '../tasks';
import { SAME_FAILURE_LIMIT } from './blocks';
import { holdBuilder, runOnSpec } from './limits';
import { end, record, type Step, WAIT } from './step';
import { baseline, lateBaseline, settleAttempt } from './task';

export function nextScoutWork(state: State, run: Run, scout: Scout): Step {
  if (scout.findings === null) return run.baseline ? runOnSpec(state, run, 'scout') : baseline(undefined);
  if (!scout.chosen) return choose(run, scout);
  if (scout.chosen.length === 0) return end('nothing-to-do');
  if (scout.listed < scout.chosen.length) return { type: 'list-candidates' };
  if (!run.baseline) return lateBaseline(run);

  const task = unfinishedTask(state);
  const settling = task && settleAttempt(state, run, task);
  if (settling) return settling;
  if (!state.isTaskListFresh) return { type: 'read-tasks' };
  return plannable(state).length > 0 ? iterate(state, run, scout) : finish(state, run, scout);
}

function choose(run: Run, scout: Scout): Step {
  if (run.settings.mode === 'manual' && scout.candidates.length > 0)
    return scout.isChoosing ? WAIT : record({ type: 'choice-requested' });
  return record({ type: 'candidates-chosen', positions: urgentPositions(scout), by: 'rule', isOrdered: false });
}

function iterate(state: State, run: Run, scout: Scout): Step {
  if (isSameObjection(run, scout)) return end('same-objection');
  const held = holdBuilder(state, run);
  if (held) return held;
  const task = plannable(state).find((each) => positionOf(each) === scout.plan?.candidate);
  if (!task) return runOnSpec(state, run, 'planner');
  if (specRequestOf(state)?.kind === 'consent') return end('needs-consent');
  if (!isUnfinished(state, task)) return { type: 'start-task', task: task.key };
  if (state.history.at(-1) !== task.key) return record({ type: 'task-resumed', task: task.key });
  return { type: 'start-attempt', task: task.key };
}

/** The full checks or the Critic have sent the work back in the same way, in this run, as often as is allowed. */
function isSameObjection(run: Run, { candidates }: Scout): boolean {
  const recent = candidates.slice(-SAME_FAILURE_LIMIT).filter(({ source }) => source !== 'scout');
  const prints = new Set(recent.map(({ evidence }) => fingerprintOf({ kind: 'checks', feedback: evidence })));
  return run.iterations > 0 && recent.length === SAME_FAILURE_LIMIT && prints.size === 1;
}

function finish(state: State, run: Run, scout: Scout): Step {
  if (countedTasks(state).some(isOpen))
    return end(tasksInScope(state).length > 0 ? 'left-to-person' : 'scope-finished');
  const checks = scout.finalChecks.at(-1);
  if (!checks || !scout.isChecked) return { type: 'check', purpose: 'final', task: null };
  const failing = failingChecks(checks);
  if (failing.length > 0) {
    const title = 'Make the full checks pass again';
    const evidence = checksFeedback(failing);
    const candidate: Candidate = { title, priority: 'HIGH', evidence, blocking: true, source: 'checks' };
    return record({ type: 'candidate-added', candidate });
  }
  if (!scout.isApproved) return runOnSpec(state, run, 'critic');
  return end(checks.results.some(isRed) ? 'still-red' : 'goal-met');
}
