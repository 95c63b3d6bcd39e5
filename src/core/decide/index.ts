// The loop, as a pure function of the state.
import { failingChecks, isVerified } from '../checks';
import type { Run, State, TaskState } from '../state';
import { isUnfinished, isWorkable, runningAgent, type StartedTask, tasksInScope, unfinishedTask } from '../tasks';
import { carryOutApproval, continueAttempt } from './attempt';
import { blockAfterFailure } from './blocks';
import { endBlocked, endOnRedStart, endStopped, endWithNothingLeft } from './endings';
import { holdBuilder, holdForPause } from './gates';
import { record, type Step } from './step';

export type { Step } from './step';

/** The next step of the live run. */
export function decide(state: State): Step {
  const { run } = state;
  if (!run || run.end) throw new Error('There is no run to decide for.');
  return (
    leftOver(state) ??
    pendingMeasure(state) ??
    (run.stop ? endStopped(run) : (pendingApproval(state) ?? nextWork(state, run)))
  );
}

/** The next step of a command that has no live run to go to, or null once it is done. */
export function decideAlone(state: State): Step | null {
  return leftOver(state) ?? pendingApproval(state) ?? pendingMeasure(state);
}

/** What was begun and has to be finished before anything else, even by a run that is stopping. */
export function leftOver(state: State): Step | null {
  if (runningAgent(state)) return { type: 'recover-agent' };
  if (state.intent) return { type: 'carry-out', intent: state.intent };
  return state.lessons.some(({ standing }) => standing === 'discredited') ? { type: 'withdraw-lessons' } : null;
}

/** Whatever a builder did is measured at once, so that `diff` and `undo` see it however the run ends. */
function pendingMeasure(state: State): Step | null {
  const task = unfinishedTask(state);
  const attempt = task?.work.attempts.at(-1);
  return task && attempt && attempt.agents.length > 0 && !attempt.change ? { type: 'measure', task: task.key } : null;
}

function pendingApproval(state: State): Step | null {
  const task = unfinishedTask(state);
  const attempt = task?.work.attempts.at(-1);
  return task && attempt?.approval ? carryOutApproval(state, task, attempt, attempt.approval) : null;
}

function nextWork(state: State, run: Run): Step {
  const task = nextTask(state);
  if (!task || !isUnfinished(state, task)) {
    if (!state.planIsFresh) return { type: 'read-plan' };
    return task ? startTask(state, run, task) : endWithNothingLeft(state, run);
  }
  if (state.history.at(-1) !== task.key) return record({ type: 'task-resumed', task: task.key });
  if (!run.baseline) {
    // What an unfinished task left red is no reason to ask, so only --allow-red needs to know.
    return run.settings.allowRed ? baseline(task) : record({ type: 'baseline-skipped' });
  }
  return continueTask(state, run, task);
}

/** Unfinished work comes first, since the files are as it left them. */
export function nextTask(state: State): TaskState | undefined {
  const latest = unfinishedTask(state);
  if (latest && !state.order.includes(latest.key) && state.run?.only === null) return latest;
  const tasks = tasksInScope(state).filter(isWorkable);
  return tasks.find(({ key }) => key === latest?.key) ?? tasks.find(({ work }) => work) ?? tasks[0];
}

function baseline(task: TaskState): Step {
  return { type: 'check', purpose: 'baseline', task: task.key, final: true };
}

function startTask(state: State, run: Run, task: TaskState): Step {
  const held = task.unit.checkpoint ? holdForPause(run) : holdBuilder(state, run);
  if (held) return held;
  if (!run.baseline) return baseline(task);
  const red = run.baseline === 'not-needed' ? [] : failingChecks(run.baseline);
  return red.length > 0 ? endOnRedStart(red) : { type: 'start-task', task: task.key };
}

function continueTask(state: State, run: Run, task: StartedTask): Step {
  const { key, work } = task;
  if (work.block) return endBlocked(task, work.block);
  const attempt = work.attempts.at(-1);
  if (attempt?.endedAt === null) return continueAttempt(state, run, task, attempt);
  const block = blockAfterFailure(run, work);
  if (block) return record({ type: 'task-blocked', task: key, block });
  if (!attempt && task.unit.checkpoint && task.reopenedWith === null) {
    const checks = work.checkpointRun;
    if (!checks) return { type: 'check', purpose: 'checkpoint', task: key, final: true };
    if (isVerified(checks)) return { type: 'start-tick', task: key };
  }
  return holdBuilder(state, run) ?? (state.planIsFresh ? { type: 'start-attempt', task: key } : { type: 'read-plan' });
}
