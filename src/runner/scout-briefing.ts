// Gathers what the prompts of the Scout, the Planner and the Critic are made from.
import { type CriticBriefing, criticPrompt } from '../roles/critic';
import type { ScoutBriefing } from '../roles/prompt/scout-loop';
import { plannerPrompt } from '../roles/planner';
import { scoutPrompt } from '../roles/scout';
import { iterationsOf, plannable, positionOf } from '../core/scout/candidates';
import type { ScoutRole } from '../core/scout/state';
import type { State } from '../core/state';
import { changeOf, latestKeptWork, unfinishedTask } from '../core/tasks';
import type { SpecLocation } from '../spec/types';
import { diffText } from '../git/patches';
import { commonBriefingOf } from './agents/prompt-sources';
import { checksFor, touchedByAll } from './choose-checks';
import { readTaskList } from '../store/task-list';

const MAX_DIFFS_BYTES = 16_000;

type Common = Omit<ScoutBriefing, 'lineCode'>;

export function scoutBriefing(location: SpecLocation, state: State): Common {
  const { scout, run } = state;
  if (!scout || !run) throw new Error('No Scout loop is running.');
  const touched = touchedByAll(state);
  return {
    ...commonBriefingOf(readTaskList(location, state).spec, state, { name: '', text: scout.goal, touched }),
    scout,
    checks: checksFor(location.root, state, { touched, final: true }).map(({ command }) => command),
    iterations: iterationsOf(state),
    iterationsLeft: run.maxIterations - run.iterations,
  };
}

export async function promptFor(
  role: ScoutRole,
  common: Common,
  { location, state }: { location: SpecLocation; state: State },
): Promise<(lineCode: string | null) => string> {
  if (role === 'scout') return (lineCode) => scoutPrompt({ ...common, lineCode });
  if (role === 'critic') {
    const diffs = await diffsOf(location.root, state);
    return (lineCode) => criticPrompt({ ...common, lineCode, diffs });
  }
  const task = unfinishedTask(state);
  const open = plannable(state).map(positionOf);
  const unfinished = task ? positionOf(task) : null;
  return (lineCode) => plannerPrompt({ ...common, lineCode, open, unfinished, notes: state.notes });
}

function diffsOf(root: string, { tasks }: State): Promise<CriticBriefing['diffs']> {
  const changed = tasks.flatMap((task) => {
    const work = latestKeptWork(task);
    const change = work && changeOf(work);
    return change ? { position: positionOf(task), change } : [];
  });
  const maxBytes = Math.floor(MAX_DIFFS_BYTES / Math.max(changed.length, 1));
  return Promise.all(
    changed.map(async ({ position, change }) => ({
      position,
      ...(await diffText(root, [change.base, change.tree], { maxBytes })),
    })),
  );
}
