// Which checks apply, given the project's files as they are now.
import { detectChecks } from '../checks/detect';
import { chooseChecks, needsFinalChecks } from '../core/checks';
import type { Check } from '../core/evidence';
import type { State, TaskKey } from '../core/state';
import { changedPaths, taskAt } from '../core/tasks';

/** All of them, the slow ones included, for every sub-project that the spec has touched. */
export function checksOfSpec(root: string, state: State): Check[] {
  return checksFor(root, state, touchedByAll(state), true);
}

/** Those of the task's latest attempt. A Planner's verification replaces them. */
export function checksOfAttempt(root: string, state: State, key: TaskKey): Check[] {
  const task = taskAt(state, key);
  const verify = task.work?.attempts.at(-1)?.plan?.verify;
  if (verify) return [{ command: verify, detected: false }];
  return needsFinalChecks(state, task) ? checksOfSpec(root, state) : checksFor(root, state, changedPaths(task), false);
}

export function touchedByAll(state: State): string[] {
  return [...new Set(state.history.flatMap((key) => changedPaths(taskAt(state, key))))];
}

function checksFor(root: string, state: State, touched: string[], final: boolean): Check[] {
  const detect = (): string[] =>
    detectChecks({ root, touched, env: process.env, windows: process.platform === 'win32' });
  return chooseChecks(state, detect, final);
}
