// Finds boxes that describe a plan and are not steps of it.
import type { TaskEntry, Warning } from '../types';

const TASKS_HEADING = /^\W*(?:implementation )?tasks\W*$/i;
const OVERVIEW_HEADING =
  /^\W*(?:overview|summary|success criteria|definition of done|(?:non-)?goals|out of scope)\W*$/i;

/** In a file with a "Tasks" heading, sets `isOverview` on sections such as "Overview" whose boxes have no ids. */
export function markOverviewSections(entries: readonly TaskEntry[]): Warning[] {
  if (!entries.some(({ section }) => TASKS_HEADING.test(section.title ?? ''))) return [];
  const numbered = new Set(entries.filter(({ task }) => task.id !== null).map(({ section }) => section));
  return entries.flatMap(({ section, task }) => {
    if (section.isOverview || numbered.has(section) || !OVERVIEW_HEADING.test(section.title ?? '')) return [];
    section.isOverview = true;
    return { line: task.line, message: `The boxes under "${section.title ?? ''}" count as optional tasks.` };
  });
}
