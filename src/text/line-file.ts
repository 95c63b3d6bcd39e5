// Edits a file that belongs to a person line by line, and writes every other line back as the bytes that it was.
import fs from 'node:fs';
import { UserError } from '../core/errors';
import { applyEdits, decode, type Edit, encodingProblem } from './decode';
import { replaceWhole } from './replace-file';

const MAX_BYTES = 5 * 2 ** 20;
const LINE_ENDING = /\r\n|\r|\n/;

export class TextFile {
  private bytes: Buffer;
  private text: string;

  /** A file that does not exist is empty. */
  constructor(private readonly path: string) {
    const stat = fs.statSync(path, { throwIfNoEntry: false });
    if (stat && stat.size > MAX_BYTES) {
      throw new UserError('bad-spec', {
        problem: `${path} is larger than ${MAX_BYTES / 2 ** 20} MB, the limit for that file.`,
        nextSteps: ['Move its oldest entries to another file.'],
      });
    }
    this.bytes = stat ? fs.readFileSync(path) : Buffer.alloc(0);
    this.text = decode(this.bytes);
    const problem = encodingProblem(this.bytes);
    // Many tools append to these files, so unreadable lines further down must not make the rest unusable.
    if (problem?.isUnreadable && problem.line === 1) {
      throw new UserError('bad-spec', {
        problem: `Cannot read ${path}. ${problem.message}`,
        nextSteps: ['Then run the command again.'],
      });
    }
  }

  lines(): string[] {
    const lines = this.text.split(LINE_ENDING);
    return lines.at(-1) === '' ? lines.slice(0, -1) : lines;
  }

  get isBlank(): boolean {
    return !this.text.trim();
  }

  insert(index: number, lines: readonly string[]): void {
    const ending = LINE_ENDING.exec(this.text)?.[0] ?? '\n';
    const start = this.lineStarts()[index];
    // Only the line after a last line with no ending has no start yet.
    const text = (start === undefined ? ending : '') + lines.map((line) => line + ending).join('');
    this.apply([{ offset: start ?? this.text.length, length: 0, text }]);
  }

  /** Inserts lines with a blank line between them and any neighbour. */
  insertBlock(index: number, block: readonly string[]): void {
    const lines = this.lines();
    const gap = (neighbour = ''): string[] => (neighbour.trim() ? [''] : []);
    this.insert(index, [...gap(lines[index - 1]), ...block, ...gap(lines[index])]);
  }

  appendBlock(block: readonly string[]): void {
    this.insertBlock(this.lines().length, block);
  }

  remove(indexes: ReadonlySet<number>): void {
    const edits = this.lineStarts().flatMap((offset, index, starts) =>
      indexes.has(index) ? { offset, length: (starts[index + 1] ?? this.text.length) - offset, text: '' } : [],
    );
    this.apply(edits);
  }

  /** Replaces the file in one step. The bytes are on the disk when it returns. */
  save(): void {
    replaceWhole(this.path, this.bytes);
  }

  private lineStarts(): number[] {
    return [0, ...Array.from(this.text.matchAll(new RegExp(LINE_ENDING, 'g')), (end) => end.index + end[0].length)];
  }

  private apply(edits: Edit[]): void {
    this.bytes = applyEdits(this.bytes, edits);
    this.text = decode(this.bytes);
  }
}
