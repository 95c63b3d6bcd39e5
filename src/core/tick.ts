// A verdict is for the text that was judged. This is the last look at the task file before a tick.
import type { NewEvent } from './events';
import { rewordedFeedback } from './feedback';
import type { State } from './state';
import type { StartedTask } from './tasks';
import type { Unit } from './units';

/** The task as the file has it now. `newLines` ask for something that its builder was not given. */
export type CurrentTask = (Pick<Unit, 'checkpoint'> & { text: string; newLines: string[] }) | undefined;

/** What is recorded in place of the tick, before the task file is read again. Null if the tick can go ahead. */
export function objectionToTick({ order }: State, { key, work }: StartedTask, current: CurrentTask): NewEvent[] | null {
  const attempt = work.attempts.at(-1);
  // A task whose own builder removed it is no longer in the order, and a person has approved that.
  if (!current && !order.includes(key)) return null;
  if (!attempt) return current?.checkpoint ? null : [];
  const subject = { task: key, attempt: attempt.number };
  if (!current) {
    const reason = 'The task file no longer has it.';
    return attempt.approval ? [{ type: 'approval-refused', ...subject, cause: 'unlisted', reason }] : [];
  }
  if (current.newLines.length === 0) return null;
  if (attempt.approval) {
    // Once the person has been shown the new lines, their next approval is for the text that has them.
    const reason = `Its text has changed since it was built. These lines are new:\n${current.newLines.slice(0, 20).join('\n')}`;
    return [{ type: 'approval-refused', ...subject, cause: 'reworded', reason, text: current.text }];
  }
  return [
    { type: 'attempt-failed', ...subject, failure: { kind: 'reworded', feedback: rewordedFeedback(current.newLines) } },
  ];
}
