const LINE_FEED = 0x0a;
const CARRIAGE_RETURN = 0x0d;
const FIRST_BUFFER_BYTES = 16 * 1024;

/** Turns chunks that are cut anywhere into lines. A line over the limit is cut there, and its rest is dropped. */
export class LineSplitter {
  private buffer = Buffer.alloc(0);
  private length = 0;
  private cut = false;

  constructor(
    private readonly onLine: (line: string) => void,
    private readonly maxLineBytes = 2 * 1024 * 1024,
  ) {}

  push(chunk: Buffer): void {
    let start = 0;
    for (let end = chunk.indexOf(LINE_FEED); end !== -1; end = chunk.indexOf(LINE_FEED, start)) {
      if (this.length === 0 && end - start <= this.maxLineBytes) {
        this.onLine(lineOf(chunk, start, end));
      } else {
        this.keep(chunk.subarray(start, end));
        this.end();
      }
      start = end + 1;
    }
    this.keep(chunk.subarray(start));
  }

  /** Emits a last line that has no line end. */
  end(): void {
    if (this.length === 0) return;
    const line = lineOf(this.buffer, 0, this.length);
    // The limit may have fallen inside a character.
    const whole = this.cut ? line.replace(/\ufffd$/, '') : line;
    this.length = 0;
    this.cut = false;
    this.onLine(whole);
  }

  private keep(part: Buffer): void {
    const length = Math.min(this.length + part.length, this.maxLineBytes);
    if (length > this.buffer.length) {
      const larger = Buffer.allocUnsafe(Math.min(Math.max(length * 2, FIRST_BUFFER_BYTES), this.maxLineBytes));
      this.buffer.copy(larger, 0, 0, this.length);
      this.buffer = larger;
    }
    if (part.copy(this.buffer, this.length) < part.length) this.cut = true;
    this.length = length;
  }
}

function lineOf(bytes: Buffer, start: number, end: number): string {
  return bytes.toString('utf8', start, end > start && bytes[end - 1] === CARRIAGE_RETURN ? end - 1 : end);
}
