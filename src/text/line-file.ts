// Edits a file that belongs to a person line by line, and writes every other line back as the bytes that it was.
import { isUtf8 } from 'node:buffer';
import { readFileSync } from 'node:fs';
import { systemCodeOf } from '../core/errors';
import { replaceWhole } from './replace-file';

export class TextFile {
  private readonly encoding: Encoding;
  private readonly eol: string;
  /** Each line in the encoding's lossless form, with its ending. */
  private stored: string[];

  /** A file that does not exist is empty. */
  constructor(private readonly path: string) {
    const bytes = readIfPresent(path);
    this.encoding = encodingOf(bytes);
    const content = this.encoding.load(bytes.subarray(this.encoding.bom.length));
    this.eol = /\r\n|\r|\n/.exec(content)?.[0] ?? '\n';
    this.stored = content.match(/[^\r\n]+(?:\r\n|\r|\n)?|\r\n|\r|\n/g) ?? [];
  }

  lines(): string[] {
    return this.stored.map((line) => this.textOf(line));
  }

  get isBlank(): boolean {
    return this.stored.every((line) => !this.textOf(line).trim());
  }

  private textOf(stored: string): string {
    const ending = stored.endsWith('\r\n') ? 2 : Number(stored.endsWith('\n') || stored.endsWith('\r'));
    return this.encoding.decode(stored.slice(0, stored.length - ending));
  }

  insert(index: number, lines: readonly string[]): void {
    const before = this.stored[index - 1];
    if (before !== undefined && !/[\r\n]$/.test(before)) this.stored[index - 1] = before + this.eol;
    this.stored.splice(index, 0, ...lines.map((line) => this.encoding.encode(line) + this.eol));
  }

  /** Inserts lines with a blank line between them and any neighbour. */
  insertBlock(index: number, block: readonly string[]): void {
    const gap = (neighbour = ''): string[] => (this.textOf(neighbour).trim() ? [''] : []);
    this.insert(index, [...gap(this.stored[index - 1]), ...block, ...gap(this.stored[index])]);
  }

  appendBlock(block: readonly string[]): void {
    this.insertBlock(this.stored.length, block);
  }

  remove(indexes: ReadonlySet<number>): void {
    this.stored = this.stored.filter((_, index) => !indexes.has(index));
  }

  /** Atomic, and on the disk when it returns. */
  save(): void {
    replaceWhole(this.path, Buffer.concat([this.encoding.bom, this.encoding.dump(this.stored.join(''))]));
  }
}

interface Encoding {
  bom: Buffer;
  /** Between bytes and a string from which the same bytes come back, valid or not. */
  load: (bytes: Buffer) => string;
  dump: (stored: string) => Buffer;
  /** Between one line of that string and its text. */
  decode: (stored: string) => string;
  encode: (text: string) => string;
}

function encodingOf(bytes: Buffer): Encoding {
  const start = bytes.toString('hex', 0, 3);
  if (/^(fffe|feff)/.test(start)) return utf16(bytes);
  return {
    bom: bytes.subarray(0, start === 'efbbbf' ? 3 : 0),
    load: (body) => body.toString('latin1'),
    dump: (stored) => Buffer.from(stored, 'latin1'),
    decode: (stored) => {
      if (!/[\x80-\xff]/.test(stored)) return stored;
      // Decided for each line, because our lines are UTF-8 even in a file that was saved in a Windows code page.
      const line = Buffer.from(stored, 'latin1');
      return isUtf8(line) ? line.toString() : new TextDecoder('windows-1252').decode(line);
    },
    encode: (text) => Buffer.from(text).toString('latin1'),
  };
}

function utf16(bytes: Buffer): Encoding {
  const reorder = (units: Buffer): Buffer => (bytes[0] === 0xfe ? units.swap16() : units);
  return {
    bom: bytes.subarray(0, 2),
    // A stray last byte is padded, or it would shift everything that is written after it.
    load: (body) => reorder(Buffer.concat([body, Buffer.alloc(body.length % 2)])).toString('utf16le'),
    dump: (stored) => reorder(Buffer.from(stored, 'utf16le')),
    decode: (stored) => stored,
    encode: (text) => text,
  };
}

function readIfPresent(path: string): Buffer {
  try {
    return readFileSync(path);
  } catch (error) {
    if (systemCodeOf(error) === 'ENOENT') return Buffer.alloc(0);
    throw error;
  }
}
