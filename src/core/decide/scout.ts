// A Scout loop: findings, then a Planner before each attempt, then the full checks and the Critic.
import { failingChecks, isRed } from '../checks';
import { checksFeedback } from '../feedback';
import { fingerprintOf } from '../fingerprint';
import { plannable, positionOf, scoutQuestionOf, urgentPositions } from '../scout/candidates';
import type { Candidate, Scout, ScoutRole } from '../scout/state';
import type { Run, State } from '../state';
import { isOpen, isUnfinished, countedTasks, unfinishedTask } from '../tasks';
import { SAME_FAILURE_LIMIT } from './blocks';
import { endWithNothingLeft } from './endings';
import { holdAgent, holdBuilder, holdForPause } from './limits';
import { endForConsent, endHalted, endOnKnownRed, endOnSameFailure, endSilent, endUnchanged } from './scout-endings';
import { end, record, type Step, WAIT } from './step';
import { baseline, lateBaseline, settleAttempt } from './task';

const MAX_SILENT_AGENTS = 2;

export function nextScoutWork(state: State, run: Run, scout: Scout): Step {
  if (scout.halt) return endHalted(scout.halt);
  if (scout.findings === null) return run.baseline ? consult(state, run, scout, 'scout') : baseline(undefined);
  if (!scout.chosen) return choose(run, scout);
  if (scout.chosen.length === 0) return endUnchanged(scout);
  if (scout.listed < scout.chosen.length) return { type: 'list-candidates' };
  if (!run.baseline) return lateBaseline(run);

  const task = unfinishedTask(state);
  const settling = task && settleAttempt(state, run, task);
  if (settling) return settling;
  if (!state.isTaskListFresh) return { type: 'read-plan' };
  return plannable(state).length > 0 ? iterate(state, run, scout) : finish(state, run, scout);
}

function consult(state: State, run: Run, scout: Scout, role: ScoutRole): Step {
  if (scout.silent >= MAX_SILENT_AGENTS) return endSilent(scout, role);
  return holdAgent(state, run) ?? holdForPause(run) ?? { type: 'consult', role };
}

function choose(run: Run, scout: Scout): Step {
  if (run.settings.mode === 'manual' && scout.candidates.length > 0)
    return scout.isChoosing ? WAIT : record({ type: 'choice-requested' });
  return record({ type: 'candidates-chosen', positions: urgentPositions(scout), by: 'rule', isOrdered: false });
}

function iterate(state: State, run: Run, scout: Scout): Step {
  const repeated = repeatedFailure(run, scout);
  if (repeated) return endOnSameFailure(repeated);
  const held = holdBuilder(state, run);
  if (held) return held;
  const task = plannable(state).find((each) => positionOf(each) === scout.plan?.candidate);
  if (!task) return consult(state, run, scout, 'planner');
  const question = scoutQuestionOf(state);
  if (question?.kind === 'consent') return endForConsent(question);
  if (!isUnfinished(state, task)) return { type: 'start-task', task: task.key };
  if (state.history.at(-1) !== task.key) return record({ type: 'task-resumed', task: task.key });
  return { type: 'start-attempt', task: task.key };
}

/** The full checks or the Critic have sent the work back in the same way, in this run, as often as is allowed. */
function repeatedFailure(run: Run, { candidates }: Scout): Candidate | undefined {
  const recent = candidates.slice(-SAME_FAILURE_LIMIT).filter(({ source }) => source !== 'scout');
  const prints = new Set(recent.map(({ evidence }) => fingerprintOf({ kind: 'checks', feedback: evidence })));
  return run.iterations > 0 && recent.length === SAME_FAILURE_LIMIT && prints.size === 1 ? recent.at(-1) : undefined;
}

function finish(state: State, run: Run, scout: Scout): Step {
  if (countedTasks(state).some(isOpen)) return endWithNothingLeft(state, run);
  const checks = scout.finalChecks.at(-1);
  if (!checks || !scout.isChecked) return { type: 'check', purpose: 'final', task: null, final: true };
  const failing = failingChecks(checks);
  if (failing.length > 0) {
    const title = 'Make the full checks pass again';
    const evidence = checksFeedback(failing);
    const candidate: Candidate = { title, priority: 'HIGH', evidence, blocking: true, source: 'checks' };
    return record({ type: 'candidate-added', candidate });
  }
  if (!scout.isApproved) return consult(state, run, scout, 'critic');
  const red = checks.results.filter(isRed);
  if (red.length > 0) return endOnKnownRed(red);
  const judged = checks.results.length > 0 ? 'the checks are green' : 'there is no check to run';
  return end('complete', `Every candidate is done, ${judged}, and the Critic approves.`, null, true);
}
