// Turns the bytes of a person's file into text. A byte order mark chooses the encoding, and all else is UTF-8.
import { isUtf8 } from 'node:buffer';
import fs from 'node:fs';

/** An edit puts `text` in the place of `length` characters at `offset` of the decoded text. */
export interface Edit {
  offset: number;
  length: number;
  text: string;
}

export interface EncodingProblem {
  line: number;
  /** The cause and the fix, as whole sentences. */
  message: string;
  /** Whether the line is unreadable, and does not merely lose some letters. */
  isUnreadable: boolean;
}

const BYTE_ORDER_MARKS = { 'utf-8': 'efbbbf', 'utf-16le': 'fffe', 'utf-16be': 'feff' };
type Encoding = keyof typeof BYTE_ORDER_MARKS;

function markedEncoding(bytes: Buffer): Encoding | undefined {
  const encodings = Object.keys(BYTE_ORDER_MARKS) as Encoding[];
  return encodings.find((encoding) => bytes.toString('hex', 0, 3).startsWith(BYTE_ORDER_MARKS[encoding]));
}

/** Returns the text without its byte order mark. Invalid bytes become U+FFFD. */
export function decode(bytes: Buffer): string {
  return new TextDecoder(markedEncoding(bytes)).decode(bytes);
}

/** Says why `decode` would not give the text that the file's author sees. */
export function encodingProblem(bytes: Buffer): EncodingProblem | undefined {
  const text = decode(bytes);
  const lineAt = (offset: number): number => text.slice(0, offset).split(/\r\n|\r|\n/).length;
  const zeros = text.search(/\0[^]\0/);
  if (zeros >= 0) {
    const message = 'The text has zero bytes, as UTF-16 without a byte order mark does. Save the file as UTF-8.';
    return { line: lineAt(zeros), message, isUnreadable: true };
  }
  if (markedEncoding(bytes)?.startsWith('utf-16') || isUtf8(bytes)) return undefined;
  const message = 'The text is not valid UTF-8, so some letters cannot be read. Save the file as UTF-8.';
  return { line: lineAt(text.indexOf('\ufffd')), message, isUnreadable: false };
}

/** Reads a file, or a descriptor, whose every letter matters. If one cannot be read, the error names the line and the fix. */
export function readText(file: string | number): string {
  const bytes = fs.readFileSync(file);
  const problem = encodingProblem(bytes);
  if (problem) throw new Error(`line ${problem.line}: ${problem.message}`);
  return decode(bytes);
}

/**
 * Applies edits that do not overlap, and copies all other bytes, valid or not. Each end of an edit must touch an ASCII
 * character or an end of the text.
 */
export function applyEdits(bytes: Buffer, edits: readonly Edit[]): Buffer {
  const encoding = markedEncoding(bytes);
  const text = decode(bytes);
  let [character, byte] = [0, encoding ? BYTE_ORDER_MARKS[encoding].length / 2 : 0];
  const advanceTo = (offset: number): number => {
    for (; character < offset; character++) {
      if (encoding?.startsWith('utf-16')) byte += 2;
      else if (text.charCodeAt(character) < 0x80) byte++;
      // U+FFFD does not say how many bytes it replaced, but ASCII bytes and ASCII characters always correspond.
      else while ((bytes[byte] ?? 0) >= 0x80) byte++;
    }
    return byte;
  };
  const pieces: Buffer[] = [];
  let copied = 0;
  for (const edit of edits.toSorted((a, b) => a.offset - b.offset)) {
    const start = advanceTo(edit.offset);
    // The length pads a UTF-16 file that ends in half a character, which would shift all that is written after it.
    pieces.push(Buffer.concat([bytes.subarray(copied, start)], start - copied), encode(edit.text, encoding));
    copied = advanceTo(edit.offset + edit.length);
  }
  return Buffer.concat([...pieces, bytes.subarray(copied)]);
}

function encode(text: string, encoding: Encoding = 'utf-8'): Buffer {
  if (encoding === 'utf-16be') return Buffer.from(text, 'utf16le').swap16();
  return Buffer.from(text, encoding);
}
