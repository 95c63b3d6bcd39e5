import fs from 'node:fs';
import path from 'node:path';
import { printable } from '../text/sanitise';

const HEAD_BYTES = 1024 * 1024;
const TAIL_BYTES = 2 * 1024 * 1024;
/** Once the log is over its cap, its end is rewritten at most this often. */
const REWRITE_MS = 2000;
/** Colours and progress bars can make output many times longer than its text. */
const EXCERPT_SOURCE_BYTES = 256 * 1024;
const EXCERPT_GAP = '\n[… left out …]\n';

/** A log that keeps the start and the end of any amount of output. Under its cap it is only ever appended to. */
export class CappedLog {
  private readonly head = Buffer.allocUnsafe(HEAD_BYTES);
  /** A ring that holds the latest bytes after the head. */
  private readonly tail = Buffer.allocUnsafe(TAIL_BYTES);
  private total = 0;
  private rewrittenAt = performance.now();
  private descriptor: number | null = null;
  private failure: Error | null = null;

  constructor(file: string) {
    try {
      fs.mkdirSync(path.dirname(file), { recursive: true });
      this.descriptor = fs.openSync(file, 'w');
    } catch (error) {
      this.failure = error as Error;
    }
  }

  /** This never throws, since stream handlers call it. `close` throws the first failure. */
  write(chunk: Buffer | string): void {
    const bytes = typeof chunk === 'string' ? Buffer.from(chunk) : chunk;
    const position = this.total;
    this.remember(bytes);
    if (!this.overCap) this.onDisk((descriptor) => writeAt(descriptor, bytes, position));
    else if (performance.now() - this.rewrittenAt >= REWRITE_MS) this.rewrite();
  }

  close(): void {
    if (this.overCap) this.rewrite();
    const { descriptor, failure } = this;
    this.descriptor = this.failure = null;
    if (descriptor !== null) fs.closeSync(descriptor);
    if (failure) throw failure;
  }

  /** The start and the end as clean text of at most `maxChars`. It also works after `close`. */
  excerpt(maxChars: number): string {
    const sourceBytes = Math.min(Math.max(EXCERPT_SOURCE_BYTES, maxChars * 4), HEAD_BYTES);
    const textOf = (from: number, to: number): string => clean(Buffer.concat(this.parts(from, to)));
    const whole = this.total <= 2 * sourceBytes ? textOf(0, this.total) : null;
    if (whole !== null && whole.length <= maxChars) return whole;
    const start = whole ?? textOf(0, sourceBytes);
    const end = whole ?? textOf(this.total - sourceBytes, this.total);
    const room = maxChars - EXCERPT_GAP.length;
    if (room <= 0) return lastChars(end, maxChars);
    // Test runners put their failures and their summary last, so the end gets the larger share.
    const first = start.slice(0, Math.floor(room / 3)).replace(/[\ud800-\udbff]$/, '');
    return first + EXCERPT_GAP + lastChars(end, room - first.length);
  }

  private get overCap(): boolean {
    return this.total > HEAD_BYTES + TAIL_BYTES;
  }

  private remember(bytes: Buffer): void {
    for (let done = 0; done < bytes.length;) {
      const copied = bytes.copy(this.roomAt(this.total), 0, done);
      done += copied;
      this.total += copied;
    }
  }

  /** The part of the head or the tail that starts where this position of the output is stored. */
  private roomAt(position: number): Buffer {
    if (position < HEAD_BYTES) return this.head.subarray(position);
    return this.tail.subarray((position - HEAD_BYTES) % TAIL_BYTES);
  }

  private parts(from: number, to: number): Buffer[] {
    if (from >= to) return [];
    const part = this.roomAt(from).subarray(0, to - from);
    return [part, ...this.parts(from + part.length, to)];
  }

  private rewrite(): void {
    this.rewrittenAt = performance.now();
    const gap = Buffer.from(`\n[… ${this.total - HEAD_BYTES - TAIL_BYTES} bytes left out …]\n`);
    this.onDisk((descriptor) => {
      let position = 0;
      for (const part of [this.head, gap, ...this.parts(this.total - TAIL_BYTES, this.total)]) {
        writeAt(descriptor, part, position);
        position += part.length;
      }
    });
  }

  private onDisk(step: (descriptor: number) => void): void {
    if (this.descriptor === null || this.failure) return;
    try {
      step(this.descriptor);
    } catch (error) {
      this.failure = error as Error;
    }
  }
}

function writeAt(descriptor: number, bytes: Buffer, position: number): void {
  for (let done = 0; done < bytes.length;) {
    done += fs.writeSync(descriptor, bytes, done, bytes.length - done, position + done);
  }
}

/** Where a line redraws itself, as a progress bar does, only its last state is kept. */
function clean(bytes: Buffer): string {
  const lastDrawing = (line: string): string => line.split('\r').map(printable).findLast(Boolean) ?? '';
  return bytes.toString('utf8').split('\n').map(lastDrawing).join('\n').trimEnd();
}

function lastChars(text: string, count: number): string {
  return text.slice(Math.max(0, text.length - count)).replace(/^[\udc00-\udfff]/, '');
}
