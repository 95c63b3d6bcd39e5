// A verdict is for the text that was judged. This is the last look at the task file before a tick.
import type { NewEvent } from './events';
import { rewordedFeedback } from './feedback';
import type { State } from './state';
import type { StartedTask } from './tasks';
import type { Unit } from './units';

/** The task as the file has it now. `newLines` ask for something that its builder was not given. */
export type Listing = (Pick<Unit, 'checkpoint'> & { newLines: string[] }) | undefined;

/** What is recorded in place of the tick, before the task file is read again. Null if the tick can go ahead. */
export function objectionToTick({ order }: State, { key, work }: StartedTask, listing: Listing): NewEvent[] | null {
  const attempt = work.attempts.at(-1);
  // A task whose own builder removed it is no longer in the order, and a person has approved that.
  if (!listing && !order.includes(key)) return null;
  if (!attempt) return listing?.checkpoint ? null : [];
  const subject = { task: key, attempt: attempt.number };
  if (!listing) {
    const reason = 'The task file no longer has it.';
    return attempt.approval ? [{ type: 'approval-refused', ...subject, cause: 'unlisted', reason }] : [];
  }
  // A person's approval is of the text as it is now.
  if (listing.newLines.length === 0 || attempt.approval) return null;
  return [
    { type: 'attempt-failed', ...subject, failure: { kind: 'reworded', feedback: rewordedFeedback(listing.newLines) } },
  ];
}
