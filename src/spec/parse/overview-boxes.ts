// Boxes that describe a plan, and are no steps of it.
import type { Entry, Warning } from '../types';

const TASKS_HEADING = /^\W*(?:implementation )?tasks\W*$/i;
const ASIDE_HEADING = /^\W*(?:overview|summary|success criteria|definition of done|(?:non-)?goals|out of scope)\W*$/i;

/** Where a file has its tasks under "Tasks", marks the sections such as "Overview" whose boxes have no ids. */
export function markAsides(entries: readonly Entry[]): Warning[] {
  if (!entries.some(({ section }) => TASKS_HEADING.test(section.title ?? ''))) return [];
  const numbered = new Set(entries.filter(({ task }) => task.id !== null).map(({ section }) => section));
  return entries.flatMap(({ section, task }) => {
    if (section.isAside || numbered.has(section) || !ASIDE_HEADING.test(section.title ?? '')) return [];
    section.isAside = true;
    return { line: task.line, message: `The boxes under "${section.title ?? ''}" count as optional tasks.` };
  });
}
