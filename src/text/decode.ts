import { isUtf8 } from 'node:buffer';

export type Encoding = 'utf-8' | 'utf-16le' | 'utf-16be' | 'windows-1252';

export interface Decoded {
  /** Without a byte order mark. */
  text: string;
  encoding: Encoding;
  /** The offset of the text's first byte. */
  start: number;
}

/** Puts `text` in the place of `length` characters at `offset` of the decoded text. */
export interface Edit {
  offset: number;
  length: number;
  text: string;
}

export function decode(bytes: Buffer): Decoded {
  const { encoding, start } = detect(bytes);
  const body = bytes.subarray(start);
  // Decoding in one call takes windows-1252 for Latin-1 in some versions of Node; a stream is decoded rightly in all.
  const text =
    encoding === 'utf-8'
      ? body.toString()
      : new TextDecoder(encoding, { ignoreBOM: true }).decode(body, { stream: true });
  return { text, encoding, start };
}

/** Applies edits that do not overlap. All other bytes are copied, never encoded anew, so none can change. */
export function applyEdits(bytes: Buffer, edits: readonly Edit[]): Buffer {
  const { text, encoding, start } = decode(bytes);
  const pieces = [bytes.subarray(0, start)];
  let [character, byte] = [0, start];
  for (const edit of edits.toSorted((a, b) => a.offset - b.offset)) {
    const kept = encode(text.slice(character, edit.offset), encoding).length;
    pieces.push(bytes.subarray(byte, byte + kept), encode(edit.text, encoding));
    character = edit.offset + edit.length;
    byte += kept + encode(text.slice(edit.offset, character), encoding).length;
  }
  return Buffer.concat([...pieces, bytes.subarray(byte)]);
}

function detect(bytes: Buffer): Omit<Decoded, 'text'> {
  const [first, second, third] = bytes;
  if (first === 0xff && second === 0xfe) return { encoding: 'utf-16le', start: 2 };
  if (first === 0xfe && second === 0xff) return { encoding: 'utf-16be', start: 2 };
  if (first !== 0 && second === 0) return { encoding: 'utf-16le', start: 0 };
  if (first === 0 && second !== 0) return { encoding: 'utf-16be', start: 0 };
  const start = first === 0xef && second === 0xbb && third === 0xbf ? 3 : 0;
  return { encoding: isUtf8(bytes) ? 'utf-8' : 'windows-1252', start };
}

function encode(text: string, encoding: Encoding): Buffer {
  switch (encoding) {
    case 'utf-8':
      return Buffer.from(text);
    case 'utf-16le':
      return Buffer.from(text, 'utf16le');
    case 'utf-16be':
      return Buffer.from(text, 'utf16le').swap16();
    case 'windows-1252':
      return Buffer.from(text, 'latin1');
  }
}
