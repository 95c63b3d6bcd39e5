const LINE_FEED = 0x0a;

/** Turns chunks that are cut anywhere into lines. A line over the limit is cut there, and its rest is dropped. */
export class LineSplitter {
  private parts: Buffer[] = [];
  /** Of the whole line so far, with what was dropped. */
  private length = 0;

  constructor(
    private readonly onLine: (line: string) => void,
    private readonly maxLineBytes = 2 * 1024 * 1024,
  ) {}

  push(chunk: Buffer): void {
    let start = 0;
    for (let end = chunk.indexOf(LINE_FEED); end !== -1; end = chunk.indexOf(LINE_FEED, start)) {
      this.keep(chunk.subarray(start, end));
      this.emit();
      start = end + 1;
    }
    this.keep(chunk.subarray(start));
  }

  /** Emits a last line that has no line end. */
  end(): void {
    if (this.length > 0) this.emit();
  }

  private emit(): void {
    // The limit may have fallen inside a character.
    const ending = this.length > this.maxLineBytes ? /[\r\ufffd]$/ : /\r$/;
    const line = Buffer.concat(this.parts).toString().replace(ending, '');
    [this.parts, this.length] = [[], 0];
    this.onLine(line);
  }

  private keep(part: Buffer): void {
    // A copy, since a view would keep its whole chunk alive.
    if (this.length < this.maxLineBytes)
      this.parts.push(Buffer.from(part.subarray(0, this.maxLineBytes - this.length)));
    this.length += part.length;
  }
}
