// Finding, in the task file as it is now, boxes that the journal knows.
import { UserError } from '../../core/errors';
import { isLightlyReworded } from '../../core/identity';
import type { TaskRef } from '../../core/units';
import { readSpec } from '../../spec/parse';
import type { Spec, SpecLocation, Task } from '../../spec/types';
import { writeMarks } from '../../spec/write/tick';

/** A box that has gone, or that cannot be told from another, is passed over. */
export function findBoxes({ tasks }: Spec, refs: readonly TaskRef[]): Task[] {
  const only = (matches: Task[]): Task | undefined => (matches.length === 1 ? matches[0] : undefined);
  return refs.flatMap(
    ({ id, name, title }) =>
      tasks.find((task) => task.name === name && task.title === title) ??
      only(tasks.filter((task) => task.title === title && task.id === id)) ??
      only(tasks.filter((task) => task.title === title)) ??
      only(tasks.filter((task) => task.name === name && isLightlyReworded(task.title, title))) ??
      [],
  );
}

/** Writes the marks and reads them back, so that a write that did not take cannot make a task run for ever. */
export function setMarks(location: SpecLocation, refs: readonly TaskRef[], status: Task['status']): void {
  if (refs.length === 0) return;
  const spec = readSpec(location);
  writeMarks(spec, findBoxes(spec, refs), status);
  if (findBoxes(readSpec(location), refs).every((box) => box.status === status)) return;
  throw new UserError('write-failed', {
    problem: `The marks in ${location.path} did not stay as they were written.`,
    nextSteps: ['See whether another program is writing that file, then run again.'],
  });
}
