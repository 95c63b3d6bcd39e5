/** The last characters of a text that grows without bound. */
export class Tail {
  private kept = '';

  constructor(private readonly maxLength: number) {}

  add(text: string): void {
    this.kept += text;
    // Cutting copies the text, so it is done seldom.
    if (this.kept.length > 4 * this.maxLength) this.kept = this.toString();
  }

  toString(): string {
    return this.kept.slice(-this.maxLength);
  }
}
