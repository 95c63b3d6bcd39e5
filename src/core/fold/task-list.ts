import type { EventOf } from '../events';
import type { State, TaskState } from '../state';
import { matchTasks, type Unit } from '../units';
import { forgetChecks } from './run';
import { closeWork } from './update';

/** Matches the tasks that the journal knows with those that the file has now. */
export function applyTaskList(state: State, { units }: Pick<EventOf<'plan-read'>, 'units'>): State {
  const read = { ...state, isTaskListFresh: true };
  if (!units) {
    // The file is unchanged, but a subtask that was added while its task was being built still has to reopen that task.
    const hasRest = ({ work, unit }: TaskState): boolean => Boolean(work?.tick) && unit.parts.length > 0;
    return { ...read, tasks: state.tasks.map((task) => (hasRest(task) ? withUnit(task, task.unit) : task)) };
  }
  const tasks = [...state.tasks];
  const order = keysOf(state, units).map((known, index) => {
    const key = known ?? tasks.length;
    const unit = units[index] as Unit;
    const task = tasks[key];
    tasks[key] = task
      ? withUnit(task, unit)
      : { key, unit, work: null, past: [], skipped: false, reopenedWith: null, redoReason: null };
    return key;
  });
  const isNewlyTicked = (key: number): boolean =>
    tasks[key]?.unit.parts.length === 0 && state.tasks[key]?.unit.parts.length !== 0;
  // A box that was ticked by hand may stand for work that no check has seen.
  return order.some(isNewlyTicked) ? forgetChecks({ ...read, tasks, order }) : { ...read, tasks, order };
}

/** The key of each unit, or undefined for a new one. Tasks that had left the file come back only unchanged. */
export function keysOf(state: State, units: readonly Unit[]): (number | undefined)[] {
  const listed = new Set(state.order);
  const absent = new Map(state.tasks.filter(({ key }) => !listed.has(key)).map((task) => [task.unit.title, task.key]));
  const before = state.order.flatMap((key) => state.tasks[key]?.unit ?? []);
  return matchTasks(before, units).map((match, index) => {
    if (match !== undefined) return state.order[match];
    const title = units[index]?.title ?? '';
    const key = absent.get(title);
    absent.delete(title);
    return key;
  });
}

function withUnit(task: TaskState, unit: Unit): TaskState {
  const tick = task.work?.tick;
  if (!tick || unit.parts.length === 0) return { ...task, unit };
  const isLeft = matchTasks(tick.left, unit.parts).every((match) => match !== undefined);
  const stillWaits = tick.handbacks.some(({ name, title }) =>
    unit.parts.some((part) => part.title === title || part.name === name),
  );
  // A box that was unticked or added since the tick makes the task open again.
  return isLeft && stillWaits ? { ...task, unit } : { ...task, unit, ...closeWork(task) };
}
