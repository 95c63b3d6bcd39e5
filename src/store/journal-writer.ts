import fs from 'node:fs';
import { messageOf, UserError } from '../core/errors';
import type { LoopEvent, NewEvent } from '../core/events';
import { apply } from '../core/fold';
import type { State } from '../core/state';
import { FORMAT_VERSION, JournalReader } from './journal-reader';
import { createSpecStore, type SpecStore } from './paths';

/** Nothing acts on these before a later event has been synced, and them with it. A power cut only costs their step. */
const CAN_BE_REDONE = new Set<NewEvent['type']>([
  'plan-read',
  'baseline-skipped',
  'task-started',
  'worktree-prepared',
  'attempt-started',
  'change-measured',
  'checks-started',
  'tree-observed',
  'task-landed',
  'notice',
]);

/** The writing end of a journal. Only the lock's holder may have one. */
export class Journal {
  state: State;
  private size: number;
  private descriptor: number | null = null;

  constructor(private readonly spec: SpecStore) {
    const reader = new JournalReader(spec.journal);
    reader.read();
    this.state = reader.state;
    this.size = reader.offset;
  }

  /** A decision is on the disk when this returns. An event that the fold refuses is never written. */
  append(newEvent: NewEvent): LoopEvent {
    const event = { ...newEvent, at: new Date().toISOString() };
    const state = apply(this.state, event);
    const line = Buffer.from(`${JSON.stringify({ v: FORMAT_VERSION, ...event })}\n`);
    try {
      const descriptor = (this.descriptor ??= this.open());
      fs.appendFileSync(descriptor, line);
      if (!CAN_BE_REDONE.has(event.type)) fs.fdatasyncSync(descriptor);
    } catch (cause) {
      // Opening it anew cuts off whatever part of the line was written.
      this.close();
      throw new UserError('write-failed', {
        problem: `Cannot write the journal: ${messageOf(cause)}`,
        nextStep: 'Free some disk space or mend the permissions, then run again. It goes on from where it was.',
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
    createSpecStore(this.spec);
    if (fs.existsSync(this.spec.journal)) fs.truncateSync(this.spec.journal, this.size);
    return fs.openSync(this.spec.journal, 'a');
  }
}
