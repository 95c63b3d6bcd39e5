// A spec as it is now, for those who show it: the journal's state, with the task file laid over it.
import path from 'node:path';
import { mainAgent } from '../core/agents';
import { problemOf } from '../core/errors';
import type { State } from '../core/state';
import { readBytes } from '../spec/context/document';
import { MAX_TASK_FILE_BYTES } from '../spec/parse';
import type { SpecLocation } from '../spec/types';
import { readState } from './journal-reader';
import { isLive } from './lock';
import { digestOf, type Store } from './paths';
import { specStoreOf } from './spec-store';
import { readTaskList, type TaskList, withTasksOf } from './task-list';

export interface Current {
  state: State;
  /** Null where the task file cannot be read any more. */
  taskList: TaskList | null;
  isLive: boolean;
}

export function readCurrent(store: Store, location: SpecLocation): Current {
  // In this order, a run that ends in between is not taken for a dead one.
  const live = isLive(store, location.path);
  return currentOf(location, readState(specStoreOf(store, location.path).journal), live);
}

/** Does not parse a task file that is as the last run left it. The target for `status` needs that. */
export function readCurrentState(store: Store, location: SpecLocation): Omit<Current, 'taskList'> {
  const live = isLive(store, location.path);
  const state = readState(specStoreOf(store, location.path).journal);
  const bytes = readBytes(path.resolve(location.root, location.path), MAX_TASK_FILE_BYTES);
  return bytes && digestOf(bytes) === state.finalDigest ? { state, isLive: live } : currentOf(location, state, live);
}

export function currentOf(location: SpecLocation, stored: State, isLive: boolean): Current {
  try {
    const taskList = readTaskList(location, stored);
    return { state: withTaskList(stored, taskList), taskList, isLive };
  } catch (error) {
    // A run that ended over a broken task file can still be looked at.
    if (problemOf(error).code !== 'bad-spec' || !stored.run) throw error;
    return { state: stored, taskList: null, isLive };
  }
}

/** While an agent runs, its marks count for nothing, and while the runner writes its own they are not recorded yet. */
export function withTaskList(stored: State, taskList: TaskList): State {
  return (mainAgent(stored) ?? stored.intent) ? stored : withTasksOf(stored, taskList);
}
