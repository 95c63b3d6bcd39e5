import { UserError } from '../core/errors';
import type { Tree } from '../core/evidence';
import type { State, TaskState } from '../core/state';
import { changeOf, findTask, labelOf, sideTasks, standingWork, taskAt, unfinishedTask, worksOf } from '../core/tasks';
import type { SpecLocation } from '../spec/types';
import { baseOf } from '../workspace/change';
import { treeExists } from '../workspace/git/trees';
import type { Store } from './client/store';
import { Files, repositoryOf } from './files';

/** The two trees whose difference is a task's change: up to its tick, or else up to now. Null if no builder ran. */
export async function treesOfChange(
  store: Store,
  location: SpecLocation,
  state: State,
  name?: string,
): Promise<[Tree, Tree] | null> {
  const task = chosenTask(state, name);
  const work = standingWork(task) ?? worksOf(task).at(-1);
  if (!work?.attempts.some(({ agents }) => agents.length > 0)) return null;
  const change = changeOf(work);
  if (change && !(await treeExists(store.root, change.base, change.tree))) {
    throw new UserError('not-now', {
      problem: `The snapshots of task ${labelOf(task)} are old, and have been pruned.`,
      nextStep: 'An earlier summary.html has its diff.',
    });
  }
  if (work !== task.work || work.tick || work.side) return change && [change.base, change.tree];
  const files = new Files(repositoryOf(store), location, () => undefined);
  try {
    const now = await files.snapshots.take();
    return [(await baseOf(files.repository, files.ownershipOf(work, now), now)).base, now];
  } finally {
    files.dispose();
  }
}

function chosenTask(state: State, name: string | undefined): TaskState {
  const hasBuilder = (key: number): boolean => Boolean(standingWork(taskAt(state, key))?.attempts.length);
  const named = [...state.order, ...state.history].map((key) => ({ key, name: taskAt(state, key).unit.name }));
  const aside = sideTasks(state);
  // The task that `approve` would mean comes first.
  const blocked = unfinishedTask(state) ? undefined : aside.find(({ work }) => work.block);
  const latest = blocked?.key ?? state.history.findLast(hasBuilder) ?? state.history.at(-1) ?? aside[0]?.key;
  const key = name === undefined ? latest : findTask(named, name)?.key;
  if (key !== undefined) return taskAt(state, key);
  throw new UserError('bad-argument', {
    problem: name === undefined ? 'No task has a change yet.' : `There is no task ${name} that a run has seen.`,
    nextStep: '"ralph-loop status" lists the tasks and their states.',
  });
}
