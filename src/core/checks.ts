// What the results of checks mean for a task.
import type { Check, CheckResult } from './evidence';
import { DEFAULT_SETTINGS } from './settings';
import type { CheckRun, State, TaskKey, TaskState } from './state';
import { changedPaths, countedTasks, isWorkable, runsOf, type StartedTask, taskAt, touchedByAll } from './tasks';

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

/** The slow checks run in the working tree, at checkpoints and with the last task. A Scout loop runs them after that. */
function needsFinalChecks(state: State, task: TaskState): boolean {
  if (state.scout || task.work?.worktree) return false;
  return task.unit.checkpoint || !countedTasks(state).some((other) => other.key !== task.key && isWorkable(other));
}

/** Finds a project's checks, given the files that were touched. */
export type Detect = (touched: string[]) => string[];

/** The checks of a task's latest attempt, where a Planner's verification replaces them, or else all of the spec's. */
export function checksOf(state: State, key: TaskKey | null, detect: Detect): Check[] {
  const task = key === null ? null : taskAt(state, key);
  const verify = task?.work?.attempts.at(-1)?.plan?.verify;
  if (verify) return [{ command: verify, detected: false }];
  const isFinal = !task || needsFinalChecks(state, task);
  const { checks, finalChecks } = state.run?.settings ?? DEFAULT_SETTINGS;
  const usual = checks ?? [
    ...detect(isFinal ? touchedByAll(state) : changedPaths(task)),
    ...(state.run?.keptChecks ?? []),
  ];
  const commands = new Set([...usual, ...(isFinal ? finalChecks : [])]);
  return [...commands].map((command) => ({ command, detected: checks === null && !finalChecks.includes(command) }));
}

/** The checks that a task must not rewrite. Those that it adds itself are its own to shape. */
export function protectedChecks(state: State, { key, work }: StartedTask): string[] {
  const { checks, finalChecks } = state.run?.settings ?? DEFAULT_SETTINGS;
  if (checks) return [...new Set([...checks, ...finalChecks])];
  const baselines = runsOf(state).flatMap(({ baseline }) => (typeof baseline === 'object' ? (baseline ?? []) : []));
  const ofOthers = state.tasks.flatMap((task) =>
    task.key === key ? [] : (task.work?.attempts.at(-1)?.checkRuns.at(-1) ?? []),
  );
  const found = [...baselines.filter(({ startedAt }) => startedAt <= work.startedAt), ...ofOthers]
    .flatMap(({ results }) => results)
    .filter(({ status }) => status !== 'no-tests');
  return [...new Set([...found.map(({ command }) => command), ...finalChecks])];
}

/** What is green in the working tree has to be green in a worktree too, before any builder touches it. */
export function checksForNewWorktree(state: State, { work }: StartedTask): Check[] {
  const { finalChecks } = state.run?.settings ?? DEFAULT_SETTINGS;
  const green = work.attempts.length > 0 ? [] : (state.lastChecks?.results.filter(isGreen) ?? []);
  return green
    .filter(({ command }) => !finalChecks.includes(command))
    .map(({ command, detected }) => ({ command, detected }));
}

/** If the task's own files changed during the checks, a formatter or the person did it, so the checks run once more. */
export function needsSecondCheckRun(wrote: readonly string[], ownFiles: readonly string[]): boolean {
  return wrote.some((file) => ownFiles.includes(file));
}
