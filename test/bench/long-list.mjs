// Whether a task costs more late in a long run than early in it.
import { median } from './rounds.mjs';
import { inSandbox } from './sandbox.mjs';
import { journalOf, timeTasks, us } from './tools.mjs';

const JOB = { tasks: 1000 };

export async function benchLongList() {
  // One round: the two times belong together only within one run.
  const { early, late } = await inSandbox({ files: us.files(JOB) }, measure);
  return [
    { name: 'List of 1,000: tasks 6 to 15, median', value: early, unit: 'ms' },
    { name: 'List of 1,000: tasks 991 to 1,000, median', value: late, unit: 'ms' },
    { name: 'Task 1,000 against task 10', value: late / early, unit: 'times', limit: 1.2 },
  ];
}

/** A task's time runs from the tick before it to its own, so nothing between two tasks is left out. */
async function measure(sandbox) {
  await timeTasks(sandbox, us, JOB);
  const ticks = journalOf(sandbox).flatMap(({ type, at }) => (type === 'task-ticked' ? Date.parse(at) : []));
  const tenFrom = (first) =>
    median(Array.from({ length: 10 }, (_, index) => ticks[first + index - 1] - ticks[first + index - 2]));
  return { early: tenFrom(6), late: tenFrom(991) };
}
