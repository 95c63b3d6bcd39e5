// What a run would do, found without the lock and with nothing written.
import { describePermissions } from '../agents/permissions';
import { nextTask } from '../core/decide';
import type { NewEvent } from '../core/events';
import { apply } from '../core/fold';
import type { Mode } from '../core/settings';
import type { State, TaskState } from '../core/state';
import { attemptsOf, isWorkable, tasksInScope } from '../core/tasks';
import { roleNamed } from '../roles';
import type { SpecLocation } from '../spec/types';
import { widthOf } from '../spec/units/independence';
import { readState } from '../store/journal-reader';
import { specStoreOf, type Store } from '../store/paths';
import { type TaskList, unitIn } from '../store/task-list';
import { promptSourcesOf } from './agents/prompt-sources';
import { checksOfSpec } from './choose-checks';
import { type Flags, setUp } from './setup';
import { advice, prepareStart } from './start';

export interface Preview {
  spec: string;
  agent: string;
  reviewer: string | null;
  mode: Mode;
  /** Whether .ralph-loop.json settles these. */
  configured: { agent: boolean; mode: boolean };
  permissions: string;
  checks: string[];
  /** The most tasks that could run side by side, with enough jobs. */
  width: number;
  /** With several jobs, tasks of one stage may run side by side. */
  tasks: { name: string; title: string; stage: number | null }[];
  notices: string[];
  /** The first agent's. Null where no task is open. */
  prompt: string | null;
}

export async function previewRun(store: Store, location: SpecLocation, flags: Flags): Promise<Preview> {
  const setup = setUp(store.root, flags);
  const { settings, config } = setup;
  let stored = readState(specStoreOf(store, location.path).journal);
  if (flags.goal !== undefined && !stored.scout) stored = imagine(stored, { type: 'scout-opened', goal: flags.goal });
  const { taskList, event } = prepareStart(location, stored, setup, flags);
  const state = imagine(stored, taskList.event, { ...event, tree: '', head: '' });
  const lineCode = setup.builder.usesMcp ? null : '(new for each agent)';
  return {
    spec: location.path,
    agent: settings.agent,
    reviewer: settings.reviewer,
    mode: settings.mode,
    configured: { agent: config.agent !== undefined, mode: config.mode !== undefined },
    permissions: describePermissions(setup.permissions),
    checks: checksOfSpec(store.root, state).map(({ command }) => command),
    width: state.scout ? 1 : widthOf(taskList.spec),
    tasks: tasksInScope(state)
      .filter(isWorkable)
      .map(({ unit: { name, title, independence } }) => ({ name, title, stage: independence?.stage ?? null })),
    notices: advice(state, taskList, setup),
    prompt: await firstPrompt(location, state, taskList, lineCode),
  };
}

async function firstPrompt(
  location: SpecLocation,
  state: State,
  taskList: TaskList,
  lineCode: string | null,
): Promise<string | null> {
  const first = nextTask(state);
  if (state.scout) {
    const role = state.scout.findings === null ? 'scout' : first ? 'planner' : 'critic';
    return roleNamed(role).prompt({ ...promptSourcesOf(location, state, null), lineCode });
  }
  if (!first) return null;
  return roleNamed('builder').prompt({
    ...promptSourcesOf(location, withAttempt(state, taskList, first), first.key),
    lineCode,
  });
}

function imagine(state: State, ...events: NewEvent[]): State {
  return events.reduce((next, event) => apply(next, { ...event, at: state.now }), state);
}

function withAttempt(state: State, taskList: TaskList, task: TaskState): State {
  if (task.work?.attempts.at(-1)?.endedAt === null) return state;
  const text = unitIn(taskList, state, task.key)?.text ?? task.unit.title;
  const started = task.work ? state : imagine(state, { type: 'task-started', task: task.key, branch: null, text });
  return imagine(started, {
    type: 'attempt-started',
    task: task.key,
    attempt: attemptsOf(task).length + 1,
    tree: '',
    text,
  });
}
