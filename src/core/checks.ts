// What the results of checks mean for a task.
import type { CheckResult } from './evidence';
import type { CheckRun, State, TaskKey, TaskState } from './state';
import { isWorkable, countedTasks } from './tasks';

export function isGreen({ status }: CheckResult): boolean {
  return status === 'green' || status === 'flaky';
}

export function isRed({ status }: CheckResult): boolean {
  return status === 'red' || status === 'timeout';
}

/** The red checks that nothing explains. */
export function failingChecks(run: CheckRun): CheckResult[] {
  return run.results.filter((result) => isRed(result) && !Object.hasOwn(run.knownRed, result.command));
}

/** At least one check passed, and none is red. */
export function isVerified(run: CheckRun): boolean {
  return run.results.some(isGreen) && !run.results.some(isRed);
}

export function expectsRed(state: State, task: TaskState): boolean {
  const named = state.run?.settings.expectRed;
  return named
    ? named.some((name) => name.replace(/^#/, '') === task.unit.name.replace(/^#/, ''))
    : task.unit.expects === 'red';
}

/** The tasks whose tests are to fail, and those after them in which these tests may still fail. */
export function redWindow(state: State): TaskState[] {
  const tasks = countedTasks(state);
  let isInside = false;
  return tasks.filter((task, index) => {
    const closes = task.unit.expects === 'green' || task.unit.checkpoint || index === tasks.length - 1;
    isInside = expectsRed(state, task) || (isInside && !closes);
    return isInside;
  });
}

/**
 * The checks that may be red while this task is worked on, with their earlier output. A task whose own tests are to
 * fail may turn any check red, which this leaves to the caller.
 */
export function knownRedFor(state: State, key: TaskKey | null): Record<string, string> {
  const applies = Object.keys(state.expectedRed).length > 0 && redWindow(state).some((task) => task.key === key);
  return { ...(applies ? state.expectedRed : {}), ...state.allowedRed };
}

/** The slow checks run in the main tree, at checkpoints and with the last task. A Scout loop runs them after that. */
export function needsFinalChecks(state: State, task: TaskState): boolean {
  if (state.scout || task.work?.worktree) return false;
  return task.unit.checkpoint || !countedTasks(state).some((other) => other.key !== task.key && isWorkable(other));
}
