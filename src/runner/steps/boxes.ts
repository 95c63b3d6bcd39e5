// Finding, in the task file as it is now, boxes that the journal knows.
import { UserError } from '../../core/errors';
import { matchBy, matchTasks } from '../../core/identity';
import type { TaskKey } from '../../core/state';
import type { TaskRef } from '../../core/units';
import { readSpec } from '../../spec/parse';
import type { Spec, Task } from '../../spec/types';
import { ancestorsOf, entriesFor } from '../../spec/units/subtasks';
import { writeMarks } from '../../spec/write/tick';
import { readTaskList, unitIn } from '../../store/task-list';
import type { Session } from '../session';

export interface Boxes {
  spec: Spec;
  boxes: Task[];
}

/**
 * They are looked for only in and above the task, since another may have boxes with the same titles. A task that is not
 * in the file, as at another granularity, has only boxes that are unchanged.
 */
export function findBoxes({ location, state }: Session, key: TaskKey, refs: readonly TaskRef[]): Boxes {
  const taskList = readTaskList(location, state);
  const { spec } = taskList;
  const unit = unitIn(taskList, state, key);
  const own = unit && entriesFor(spec, unit.boxes).flatMap((entry) => [...ancestorsOf(entry), entry]);
  const candidates = own ? [...new Set(own)].map(({ task }) => task) : spec.tasks;
  // A task can have two subtasks with one title, which only their names tell apart.
  const isSame = (ref: TaskRef, box: Task): boolean => ref.name === box.name && ref.title === box.title;
  const unchanged = own ? candidates.filter((box) => refs.some((ref) => isSame(ref, box))) : [];
  const wanted = refs.filter((ref) => !unchanged.some((box) => isSame(ref, box)));
  const others = candidates.filter((box) => !unchanged.includes(box));
  const matches = own
    ? matchTasks(wanted, others)
    : matchBy(wanted, others, [({ id, title }) => JSON.stringify([id, title])]);
  return { spec, boxes: [...unchanged, ...others.filter((_, index) => matches[index] !== undefined)] };
}

/** Writes the marks and reads them back, so that a write that did not take cannot make a task run for ever. */
export function setMarks({ spec, boxes }: Boxes, status: Task['status']): void {
  if (boxes.length === 0) return;
  writeMarks(spec, boxes, status);
  if (entriesFor(readSpec(spec.location), boxes).every(({ task }) => task.status === status)) return;
  throw new UserError('write-failed', {
    problem: `The marks in ${spec.location.path} did not stay as they were written.`,
    nextSteps: ['See whether another program is writing that file, then run again.'],
  });
}
