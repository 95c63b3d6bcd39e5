import { expectsRed, isGreen, isRed, knownRedFor, redWindow } from '../checks';
import type { EventOf } from '../events';
import type { CheckResult } from '../evidence';
import type { CheckRun, State } from '../state';
import { isOpen, plannedTasks, taskAt } from '../tasks';
import { updateRun } from './run';
import { updateAttempt, updateWork } from './update';

export function applyChecks(before: State, event: EventOf<'checks-ended'>): State {
  const { purpose, task, tree, results, wrote, at } = event;
  const remembered = remember(before, event);
  const checks: CheckRun = {
    startedAt: before.run?.checkingSince ?? at,
    endedAt: at,
    tree,
    results,
    wrote,
    knownRed: excuses(remembered, event),
  };
  const kept = results.filter((result) => result.detected && isGreen(result)).map(({ command }) => command);
  const state = updateRun({ ...remembered, lastChecks: checks }, (run) => ({
    checkingSince: null,
    hasChecked: true,
    keptChecks: [...new Set([...run.keptChecks, ...kept])],
    baseline: purpose === 'baseline' ? checks : run.baseline,
  }));
  if (task === null || purpose === 'baseline') return state;
  if (purpose === 'checkpoint') return updateWork(state, task, () => ({ checkpointRun: checks }));
  return updateAttempt(state, task, ({ checkRuns }) => ({ tree, checkRuns: [...checkRuns, checks] }));
}

const outputs = (results: CheckResult[]): Record<string, string> =>
  Object.fromEntries(results.map(({ command, output }) => [command, output]));

/** A check is known red until it first turns green. */
function remember(state: State, { purpose, task, results }: EventOf<'checks-ended'>): State {
  const green = new Set(results.filter(isGreen).map(({ command }) => command));
  const stillRed = (known: Record<string, string>): Record<string, string> =>
    Object.fromEntries(Object.entries(known).filter(([command]) => !green.has(command)));
  const red = purpose === 'baseline' ? outputs(results.filter(isRed)) : {};
  const real = results.filter(({ status }) => status !== 'no-tests').map(({ command }) => command);
  return {
    ...state,
    allowedRed: { ...stillRed(state.allowedRed), ...(state.run?.settings.allowRed ? red : {}) },
    expectedRed: {
      ...(purpose === 'baseline' && followsRedTask(state, task) ? red : {}),
      ...stillRed(state.expectedRed),
    },
    realChecks: [...new Set([...state.realChecks, ...real])],
  };
}

/** A finished task whose tests were to fail comes before this one, and nothing has said since that they pass. */
function followsRedTask(state: State, key: number | null): boolean {
  const tasks = plannedTasks(state);
  const previous = tasks[tasks.findIndex((task) => task.key === key) - 1];
  return previous !== undefined && !isOpen(previous) && redWindow(state).includes(previous);
}

function excuses(state: State, { purpose, task, results }: EventOf<'checks-ended'>): Record<string, string> {
  // Before the first task, the tests that an earlier task left red are explained even if the next one has to mend them.
  const known = purpose === 'baseline' ? { ...state.expectedRed, ...state.allowedRed } : knownRedFor(state, task);
  const mayFail = purpose === 'attempt' && task !== null && expectsRed(state, taskAt(state, task));
  return Object.fromEntries(
    results.filter(isRed).flatMap(({ command, status }): [string, string][] => {
      if (Object.hasOwn(known, command)) return [[command, known[command] ?? '']];
      return mayFail && status === 'red' ? [[command, '']] : [];
    }),
  );
}
