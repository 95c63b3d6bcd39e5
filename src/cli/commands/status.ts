import fs from 'node:fs';
import path from 'node:path';
import { isUserError } from '../../core/errors';
import { scoutQuestionOf } from '../../core/scout/candidates';
import { MAX_JOBS } from '../../core/settings';
import type { State } from '../../core/state';
import { type LiveStep, type Status, statusOf, usageOf } from '../../status/spec';
import { countedTasks, type TaskStatus } from '../../core/tasks';
import { readState } from '../../store/journal-reader';
import { isLive } from '../../store/lock';
import { digestOf, locateStore, type SpecStore, specStoreOf } from '../../store/paths';
import { targetSpec } from '../../store/target-spec';
import type { SpecLocation } from '../../spec/types';
import { withCommand } from '../invocation';
import { print, printJson, type Style } from '../output/print';
import { caveatsOf, clock, duration, plural, spending } from '../output/words';

export async function status(argument: string | undefined, { json }: { json?: boolean }): Promise<void> {
  const store = locateStore(process.cwd());
  const location = targetSpec(store, process.cwd(), argument);
  // In this order, a run that ends in between is not taken for a dead one.
  const live = isLive(store, location.path);
  const spec = specStoreOf(store, location.path);
  const state = await currentState(location, readState(spec.journal));
  const standing = statusOf(state, live);
  const current = { ...standing, nextStep: standing.nextStep && withCommand(standing.nextStep, state) };
  const lastOutputAt = live ? lastOutputOf(spec) : null;
  if (json) printJson({ spec: location.path, ...current, lastOutputAt, ...scoutStatusOf(state) });
  else printStatus(location, state, { ...current, lastOutputAt });
}

/** Of any agent or check. The logs' names are in the order in which they were begun. */
function lastOutputOf({ logs }: SpecStore): string | null {
  const latest = (fs.existsSync(logs) ? fs.readdirSync(logs) : []).sort().slice(-MAX_JOBS - 1);
  const times = latest.map((name) => fs.statSync(path.join(logs, name), { throwIfNoEntry: false })?.mtimeMs ?? 0);
  return times.length > 0 ? new Date(Math.max(...times)).toISOString() : null;
}

function scoutStatusOf(state: State): object {
  if (!state.scout) return {};
  const { goal, findings, candidates, chosen } = state.scout;
  return { scout: { goal, findings, candidates, chosen, question: scoutQuestionOf(state) } };
}

/** The Markdown parser is loaded only if the task file has changed since the journal last saw it. */
async function currentState(location: SpecLocation, state: State): Promise<State> {
  const file = path.join(location.root, location.path);
  if (
    state.taskFileDigest !== null &&
    (!fs.existsSync(file) || digestOf(fs.readFileSync(file)) === state.taskFileDigest)
  )
    return state;
  try {
    return (await import('../../store/task-list')).withTaskFile(location, state);
  } catch (error) {
    if (isUserError(error) && state.run) return state;
    throw error;
  }
}

const LOOKS: Record<TaskStatus, [Style, string]> = {
  open: ['dim', '○'],
  running: ['cyan', '●'],
  'awaiting-review': ['yellow', '?'],
  blocked: ['red', '✗'],
  skipped: ['yellow', '»'],
  'handed-back': ['yellow', '!'],
  done: ['green', '✓'],
};

function printStatus(location: SpecLocation, state: State, current: Status & { lastOutputAt: string | null }): void {
  const { tasks, step, lastOutputAt, waitingUntil, usage } = current;
  const done = tasks.filter((task) => task.state === 'done').length;
  print(
    ['bold', `${location.name}: ${current.state.replace('-', ' ')}`],
    ['dim', `  ${done} of ${plural(tasks.length, 'task')} done, ${plural(current.iterations, 'iteration')}`],
  );
  if (state.scout) print(`Goal: ${state.scout.goal}`);
  for (const [index, { title, priority }] of state.scout?.isChoosing ? state.scout.candidates.entries() : [])
    print(`  ${index + 1}. ${title}`, ['dim', `  ${priority}`]);
  const planned = countedTasks(state);
  for (const [index, task] of tasks.entries()) {
    const facts = [
      task.state === 'open' || task.state === 'done' ? [] : task.state.replace('-', ' '),
      caveatsOf(task),
      task.attempts > 0 ? plural(task.attempts, 'attempt') : [],
      spending(usageOf(planned.slice(index, index + 1))) ?? [],
    ].flat();
    print('  ', LOOKS[task.state], ` ${task.name} ${task.title}`, [
      'dim',
      facts.length > 0 ? `  ${facts.join(', ')}` : '',
    ]);
  }
  const spent = Object.entries(usage).map(
    ([role, each]) => `${role.charAt(0).toUpperCase()}${role.slice(1)}: ${spending(each) ?? 'cost unknown'}.`,
  );
  const isKnown = Object.values(usage).some((each) => spending(each) !== null);
  if (current.iterations > 0 || state.scout?.agents.length)
    print(['dim', isKnown ? spent.join(' ') : 'The agents reported no tokens, and the cost is unknown.']);
  const doing = ({ kind, since }: LiveStep): string => `the ${kind}, for ${duration(Date.now() - Date.parse(since))}`;
  if (step) print(`Now: ${doing(step)}.`);
  for (const worker of current.workers)
    print(`Task ${worker.task} is in a worktree${worker.step ? `: ${doing(worker.step)}` : ''}.`);
  if (lastOutputAt && (step ?? current.workers.length > 0))
    print(['dim', `The last output was at ${clock(lastOutputAt)}.`]);
  if (step && state.run?.pause === 'asked') print('It will pause after this attempt.');
  if (waitingUntil) print(`Waiting until ${clock(waitingUntil)}.`);
  if (current.reason) print(['yellow', current.reason]);
  if (current.nextStep) print(current.nextStep);
}
