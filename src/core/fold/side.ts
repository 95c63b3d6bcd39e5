// A task's way from a worktree into the main tree.
import type { EventOf } from '../events';
import type { Side, State, TaskKey } from '../state';
import { taskAt } from '../tasks';
import { closeWork, updateAttempt, updateTask, updateWork } from './update';

export function updateSide(state: State, key: TaskKey, change: Partial<Side>): State {
  return updateWork(state, key, ({ side }) => ({ side: side && { ...side, ...change } }));
}

/** From here on it is a task like any other, whose change has yet to be measured and checked where it now is. */
export function land(before: State, { task: key, tree, at }: EventOf<'task-landed'>): State {
  if (before.intent?.type !== 'land') throw new Error(`The journal lands task ${key} without having announced it.`);
  const { from, to } = before.intent;
  const state = updateWork(before, key, () => ({ side: null, landing: { at, from, to } }));
  return {
    ...updateAttempt(state, key, () => ({ tree, change: null, observed: false, rounds: 0, restless: null })),
    history: [...state.history, key],
    intent: null,
  };
}

export function recall(before: State, { task: key, reason, at }: EventOf<'task-recalled'>): State {
  if (!taskAt(before, key).work?.attempts.length) return updateTask(before, key, () => ({ work: null, recalled: '' }));
  const ended = updateAttempt(before, key, ({ failure, endedAt }) => ({
    failure: failure ?? { kind: 'recalled', feedback: reason },
    endedAt: endedAt ?? at,
    approval: null,
  }));
  const state = updateWork(ended, key, () => ({ undone: true }));
  return updateTask(state, key, (task) => ({ ...closeWork(task), recalled: reason }));
}
