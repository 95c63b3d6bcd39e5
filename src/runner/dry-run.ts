// What a run would do, found without the lock and with nothing written.
import { describePermissions } from '../agents/permissions';
import { builderPrompt } from '../roles/builder';
import { nextTask } from '../core/decide';
import type { NewEvent } from '../core/events';
import { apply } from '../core/fold';
import type { Mode } from '../core/settings';
import type { State, TaskState } from '../core/state';
import { attemptsOf, isWorkable, tasksInScope } from '../core/tasks';
import { widthOf } from '../spec/units/independence';
import type { SpecLocation } from '../spec/types';
import { builderBriefing, unitIn } from './agents/prompt-sources';
import { checksFor } from './choose-checks';
import { readState } from '../store/journal-reader';
import type { TaskList } from '../store/task-list';
import { specStoreOf, type Store } from '../store/paths';
import { type Flags, setUp } from './setup';
import { promptFor, scoutBriefing } from './scout-briefing';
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
  const { plan, event } = prepareStart(location, stored, setup, flags);
  const state = imagine(stored, plan.event, { ...event, tree: '', head: '' });
  const lineCode = setup.builder.usesMcp ? null : '(new for each agent)';
  return {
    spec: location.path,
    agent: settings.agent,
    reviewer: settings.reviewer,
    mode: settings.mode,
    configured: { agent: config.agent !== undefined, mode: config.mode !== undefined },
    permissions: describePermissions(setup.permissions),
    checks: checksFor(store.root, state, { touched: [], final: true }).map(({ command }) => command),
    width: state.scout ? 1 : widthOf(plan.spec),
    tasks: tasksInScope(state)
      .filter(isWorkable)
      .map(({ unit: { name, title, independence } }) => ({ name, title, stage: independence?.stage ?? null })),
    notices: advice(state, plan, setup),
    prompt: await firstPrompt(location, state, plan, lineCode),
  };
}

async function firstPrompt(
  location: SpecLocation,
  state: State,
  plan: TaskList,
  lineCode: string | null,
): Promise<string | null> {
  const first = nextTask(state);
  if (state.scout) {
    const role = state.scout.findings === null ? 'scout' : first ? 'planner' : 'critic';
    return (await promptFor(role, scoutBriefing(location, state), { location, state }))(lineCode);
  }
  return first
    ? builderPrompt({ ...builderBriefing(location, withAttempt(state, plan, first), first.key), lineCode })
    : null;
}

function imagine(state: State, ...events: NewEvent[]): State {
  return events.reduce((next, event) => apply(next, { ...event, at: state.now }), state);
}

function withAttempt(state: State, plan: TaskList, task: TaskState): State {
  if (task.work?.attempts.at(-1)?.endedAt === null) return state;
  const text = unitIn(plan, state, task.key)?.text ?? task.unit.title;
  const started = task.work ? state : imagine(state, { type: 'task-started', task: task.key, branch: null, text });
  return imagine(started, {
    type: 'attempt-started',
    task: task.key,
    attempt: attemptsOf(task).length + 1,
    tree: '',
    text,
  });
}
