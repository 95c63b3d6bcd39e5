import fs from 'node:fs';
import { messageOf, UserError } from '../core/errors';
import type { LoopEvent, NewEvent } from '../core/events';
import { apply } from '../core/fold';
import { CONTINUE } from '../core/next-step';
import type { State } from '../core/state';
import { FORMAT_VERSION, toStored } from './event-format';
import { JournalReader } from './journal-reader';

/** A power cut only repeats the steps of these, so they wait for the next sync. The target for --jobs 8 needs that. */
const CAN_BE_REDONE = new Set<NewEvent['type']>([
  ...(['plan-read', 'baseline-skipped', 'task-started', 'worktree-prepared', 'attempt-started'] as const),
  ...(['change-measured', 'checks-started', 'checks-ended', 'tree-observed', 'task-landed', 'notice'] as const),
]);

/** The writing end of a journal. Only the lock's holder may have one. */
export class Journal {
  state: State;
  private size: number;
  private descriptor: number | null = null;

  /** `prepare` makes the file's folder, before the first write. */
  constructor(
    private readonly file: string,
    private readonly prepare: () => void,
  ) {
    const reader = new JournalReader(file);
    this.state = reader.read();
    this.size = reader.offset;
  }

  /** A decision is on the disk when this returns. An event that the fold refuses is never written. */
  append(newEvent: NewEvent): LoopEvent {
    const event = { ...newEvent, at: new Date().toISOString() };
    const state = apply(this.state, event);
    const line = Buffer.from(`${JSON.stringify({ v: FORMAT_VERSION, ...toStored(event, state) })}\n`);
    try {
      const descriptor = (this.descriptor ??= this.open());
      fs.appendFileSync(descriptor, line);
      if (!CAN_BE_REDONE.has(event.type)) fs.fdatasyncSync(descriptor);
    } catch (cause) {
      // Opening it anew cuts off whatever part of the line was written.
      this.close();
      throw new UserError('write-failed', {
        problem: `Cannot write the journal: ${messageOf(cause)}`,
        nextSteps: ['Free some disk space or fix the permissions.', CONTINUE],
        cause,
      });
    }
    this.size += line.length;
    this.state = state;
    return event;
  }

  close(): void {
    if (this.descriptor !== null) fs.closeSync(this.descriptor);
    this.descriptor = null;
  }

  private open(): number {
    this.prepare();
    if (fs.existsSync(this.file)) fs.truncateSync(this.file, this.size);
    return fs.openSync(this.file, 'a');
  }
}
