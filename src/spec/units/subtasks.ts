import { matchTasks } from '../../core/units';
import type { Entry, Spec, Task } from '../types';

export const isOpen = ({ task }: Entry): boolean => task.status === 'open';

/** The entry and all under it, in file order. */
export const subtreeOf = (entry: Entry): Entry[] => [entry, ...entry.children.flatMap(subtreeOf)];

/** The nearest first. */
export const ancestorsOf = ({ parent }: Entry): Entry[] => (parent ? [parent, ...ancestorsOf(parent)] : []);

/** It or an ancestor has a star, or it only describes the plan. */
export const isOptional = (entry: Entry): boolean =>
  entry.task.optional || entry.section.isAside === true || (entry.parent !== null && isOptional(entry.parent));

export const requiredChildrenOf = ({ children }: Entry): Entry[] => children.filter(({ task }) => !task.optional);

/** Whether anything that this task requires is open, apart from its own box. */
export function awaitsSubtask(entry: Entry, open: (entry: Entry) => boolean = isOpen): boolean {
  return entry.children.some((child) => !child.task.optional && (open(child) || awaitsSubtask(child, open)));
}

/** The entries of these tasks, which may be copies or come from an earlier reading. One that is gone is left out. */
export function entriesFor({ entries }: Pick<Spec, 'entries'>, tasks: readonly Task[]): Entry[] {
  const keyOf = ({ line, name, title }: Task): string => JSON.stringify([line, name, title]);
  const strays = new Map(tasks.map((task) => [keyOf(task), task]));
  const found = new Set(entries.filter(({ task }) => strays.delete(keyOf(task))));
  if (strays.size === 0) return [...found];

  // A stray's place among the other strays says nothing, so one without an id is followed by its title alone.
  const identityOf = ({ id, title }: Task): Pick<Task, 'id' | 'title'> => ({ id: id ?? title, title });
  const rest = entries.filter((entry) => !found.has(entry));
  const matches = matchTasks(
    [...strays.values()].map(identityOf),
    rest.map(({ task }) => identityOf(task)),
  );
  for (const [index, entry] of rest.entries()) if (matches[index] !== undefined) found.add(entry);
  return entries.filter((entry) => found.has(entry));
}
