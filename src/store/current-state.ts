// A spec as it is now, for those who show it: the journal's state, with the task file laid over it.
import { mainAgent } from '../core/agents';
import { problemOf } from '../core/errors';
import { applyTaskList } from '../core/fold/task-list';
import type { State } from '../core/state';
import type { SpecLocation } from '../spec/types';
import { readState } from './journal-reader';
import { isLive } from './lock';
import { specStoreOf, type Store } from './paths';
import { readTaskList, type TaskList } from './task-list';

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
export function withTaskList(stored: State, { event }: TaskList): State {
  return (mainAgent(stored) ?? stored.intent) ? stored : applyTaskList(stored, event);
}
