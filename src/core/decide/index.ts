// The loop, as a pure function of the state and of the steps that are under way.
import { runningScoutAgent } from '../scout/candidates';
import type { Run, State, TaskState } from '../state';
import { isUnfinished, isWorkable, runningAgent, worktreeTasks, tasksInScope, unfinishedTask } from '../tasks';
import { endStopped, endWithNothingLeft } from './endings';
import { readyTasks } from './ready';
import { nextScoutWork } from './scout';
import { worktreeLeftOvers, startInWorktree, workers, worktreeSteps } from './worktrees';
import { type Busy, record, type Step, WAIT } from './step';
import { continueTask, lateBaseline, pendingApproval, pendingMeasure, startTask } from './task';

export { type Busy, type CheckoutId, checkoutIdOf, type Step } from './step';

const IDLE: Busy = new Map();

/** The next step of the live run. It is never one for a lane that is busy, and the run ends only when none is. */
export function decide(state: State, busy: Busy = IDLE): Step {
  if (!state.run || state.run.end) throw new Error('There is no run to decide for.');
  const building = [...busy.values()].filter(({ type }) => type === 'build').length;
  const run = { ...state.run, iterations: state.run.iterations + building };
  const isMainFree = !busy.has('main');
  const [sideLeftOver] = worktreeLeftOvers(state, busy);
  const urgent = sideLeftOver ?? (isMainFree ? (mainLeftOver(state) ?? pendingMeasure(unfinishedTask(state))) : null);
  if (urgent) return urgent;
  if (run.stop) return busy.size > 0 ? WAIT : endStopped(run);

  const inWorktrees = worktreeSteps(state, run, busy);
  const isLanding = ({ type }: Step): boolean => type === 'start-landing';
  const main = isMainFree ? mainSteps(state, run, busy, inWorktrees.find(isLanding)) : [];
  const steps = [...main, ...inWorktrees.filter((step) => !isLanding(step))];
  const ready = steps.find((step) => !isHold(step));
  if (ready) return ready;
  const wait = run.rateLimit?.wait;
  if (busy.size > 0) return { type: 'wait', until: typeof wait === 'object' ? wait.until : null };
  // Nothing can land behind a task that is held in the main tree. Otherwise one worker's end waits for the rest.
  const [hold] = unfinishedTask(state) ? steps : steps.sort((a, b) => urgencyOf(a) - urgencyOf(b));
  if (!hold) throw new Error('The loop has nothing to do, and no reason to end.');
  return hold;
}

/** A step that stands for the whole run, and so is taken only when no lane can do anything else. */
function isHold(step: Step): boolean {
  return step.type === 'wait' || (step.type === 'record' && ['run-ended', 'paused'].includes(step.event.type));
}

function urgencyOf(hold: Step): number {
  if (hold.type !== 'record' || hold.event.type !== 'run-ended') return 0;
  return hold.event.outcome === 'blocked' ? 1 : 2;
}

/** The next step of a command that has no live run to go to, or null once it is done. */
export function decideWithoutRun(state: State): Step | null {
  const task = unfinishedTask(state);
  const approved = task ?? worktreeTasks(state).find(({ work }) => work.attempts.at(-1)?.approval);
  return leftOver(state) ?? pendingMeasure(task) ?? pendingApproval(state, approved);
}

/** What was begun and has to be finished before anything else, where no step is under way. */
export function leftOver(state: State): Step | null {
  return worktreeLeftOvers(state, IDLE)[0] ?? mainLeftOver(state);
}

function mainLeftOver(state: State): Step | null {
  const running = runningAgent(state);
  if (running || runningScoutAgent(state)) return { type: 'recover-agent', task: running?.task.key ?? null };
  if (state.intent) return { type: 'carry-out', intent: state.intent };
  return state.lessons.some(({ standing }) => standing === 'discredited') ? { type: 'withdraw-lessons' } : null;
}

/** What the main tree could do, the best first. It holds one unfinished task at a time. */
function mainSteps(state: State, run: Run, busy: Busy, landing: Step | undefined): Step[] {
  const approval = pendingApproval(state, unfinishedTask(state));
  if (approval) return [approval];
  if (state.scout) return [nextScoutWork(state, run, state.scout)];
  const task = nextTask(state);
  if (task && isUnfinished(state, task) && !task.work.worktree) {
    if (state.history.at(-1) !== task.key) return [record({ type: 'task-resumed', task: task.key })];
    return [run.baseline ? continueTask(state, run, task) : lateBaseline(run, task)];
  }
  const start = startInWorktree(state, run, busy);
  if (start || workers(state).length > 0) {
    const isEarly = landing && !run.baseline && run.settings.allowRed;
    return [start ?? [], isEarly ? lateBaseline(run) : (landing ?? [])].flat();
  }
  if (busy.size > 0) return [];
  if (!state.isTaskListFresh) return [{ type: 'read-plan' }];
  return [task ? startTask(state, run, task) : endWithNothingLeft(state, run)];
}

/** Unfinished work in the main tree comes first, since the files are as it left them. */
export function nextTask(state: State): TaskState | undefined {
  const latest = unfinishedTask(state);
  if (latest && !state.order.includes(latest.key) && state.run?.only === null) return latest;
  const started = tasksInScope(state).filter((task) => task.work && !task.work.worktree && isWorkable(task));
  return started.find(({ key }) => key === latest?.key) ?? started[0] ?? readyTasks(state)[0];
}
