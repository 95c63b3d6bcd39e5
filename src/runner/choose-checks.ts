import { needsFinalChecks } from '../core/checks';
import type { Check } from '../core/evidence';
import { DEFAULT_SETTINGS } from '../core/settings';
import type { State, TaskKey } from '../core/state';
import { changeOf, taskAt } from '../core/tasks';
import { detectChecks } from '../checks/detect';

/** The checks that apply now: the configured ones, or else those that the project's files call for. */
export function checksFor(
  root: string,
  state: State,
  { touched, final }: { touched: string[]; final: boolean },
): Check[] {
  const { checks, finalChecks } = state.run?.settings ?? DEFAULT_SETTINGS;
  const usual = checks ?? [
    ...detectChecks({ root, touched, env: process.env, windows: process.platform === 'win32' }),
    ...(state.run?.keptChecks ?? []),
  ];
  const commands = new Set([...usual, ...(final ? finalChecks : [])]);
  return [...commands].map((command) => ({ command, detected: checks === null && !finalChecks.includes(command) }));
}

/** What judges the task's latest attempt. A Planner's verification stands in for the checks. */
export function checksOfAttempt(root: string, state: State, key: TaskKey): Check[] {
  const task = taskAt(state, key);
  const verify = task.work?.attempts.at(-1)?.plan?.verify;
  if (verify) return [{ command: verify, detected: false }];
  const final = needsFinalChecks(state, task);
  return checksFor(root, state, { touched: final ? touchedByAll(state) : touchedBy(state, key), final });
}

export function touchedBy(state: State, key: TaskKey): string[] {
  const { work } = taskAt(state, key);
  return (work && changeOf(work)?.files.map(({ path }) => path)) ?? [];
}

/** The slow moments judge the whole spec, and so every sub-project that it has touched. */
export function touchedByAll(state: State): string[] {
  return [...new Set(state.history.flatMap((key) => touchedBy(state, key)))];
}
