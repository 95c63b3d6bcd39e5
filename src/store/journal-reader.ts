import fs from 'node:fs';
import { messageOf, UserError } from '../core/errors';
import type { LoopEvent } from '../core/events';
import { apply, isKnownEvent } from '../core/fold';
import { EMPTY_STATE, type State } from '../core/state';
import { FORMAT_VERSION, fromStored, type StoredEvent } from './event-format';

const NEWLINE = 0x0a;

/** Follows a journal as it grows. Any number of readers may do so while one runner writes. */
export class JournalReader {
  state: State = EMPTY_STATE;
  /** The end of the last whole line. What follows it is torn, or still being written. */
  offset = 0;
  private lines = 0;
  private createdMs = 0;

  constructor(readonly file: string) {}

  /** Folds in the lines that are new since the last call. */
  read(): State {
    const stat = fs.statSync(this.file, { throwIfNoEntry: false });
    if (!stat || stat.size < this.offset || stat.birthtimeMs !== this.createdMs) {
      Object.assign(this, { state: EMPTY_STATE, offset: 0, lines: 0, createdMs: stat?.birthtimeMs ?? 0 });
    }
    if (!stat || stat.size === this.offset) return this.state;
    const bytes = readRange(this.file, this.offset, stat.size);

    for (let from = 0, to = bytes.indexOf(NEWLINE); to >= 0; from = to + 1, to = bytes.indexOf(NEWLINE, from)) {
      const event = this.parse(bytes.toString('utf8', from, to), to === bytes.length - 1);
      if (!event) break;
      this.state = this.fold(event);
      this.offset += to + 1 - from;
      this.lines++;
    }
    return this.state;
  }

  private parse(line: string, isLast: boolean): LoopEvent | undefined {
    let event: StoredEvent | null;
    try {
      event = JSON.parse(line) as typeof event;
    } catch (cause) {
      // After a power cut the end of a file can hold its last line feed and not all that came before.
      if (isLast) return undefined;
      throw this.damaged('it is not JSON', cause);
    }
    if (typeof event?.v !== 'number') throw this.damaged('it is not an event');
    if (event.v > FORMAT_VERSION) throw this.tooNew();
    return fromStored(event);
  }

  private fold(event: LoopEvent): State {
    if (!isKnownEvent(event)) throw this.tooNew();
    try {
      return apply(this.state, event);
    } catch (cause) {
      throw this.damaged(messageOf(cause), cause);
    }
  }

  private damaged(why: string, cause?: unknown): UserError {
    return new UserError('bad-journal', {
      problem: `Line ${this.lines + 1} of ${this.file} is damaged: ${why}`,
      nextSteps: ['Move that file aside and run again. The ticks and your files stay; only the history starts afresh.'],
      cause,
    });
  }

  private tooNew(): UserError {
    return new UserError('bad-journal', {
      problem: `${this.file} was written by a newer version of Ralph Loop.`,
      nextSteps: ['Update Ralph Loop. Nothing was changed.'],
    });
  }
}

export function readState(file: string): State {
  return new JournalReader(file).read();
}

/** `list` asks about every spec that has gone, once for each spec that has not run yet. */
const otherReaders = new Map<string, JournalReader>();

/** For another spec's journal, whose damage must not stop work on this one. */
export function readStateIfPossible(file: string): State | null {
  const reader = otherReaders.get(file) ?? new JournalReader(file);
  otherReaders.set(file, reader);
  try {
    return reader.read();
  } catch {
    return null;
  }
}

function readRange(file: string, from: number, to: number): Buffer {
  const descriptor = fs.openSync(file, 'r');
  try {
    const bytes = Buffer.allocUnsafe(to - from);
    return bytes.subarray(0, fs.readSync(descriptor, bytes, 0, bytes.length, from));
  } finally {
    fs.closeSync(descriptor);
  }
}
