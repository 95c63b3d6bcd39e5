import fs from 'node:fs';
import { decode } from '../../text/decode';
import { statOf } from '../files';

/** Returns undefined if the file is missing, unreadable or longer than `maxBytes`. */
export function readBytes(file: string, maxBytes: number): Buffer | undefined {
  const stats = statOf(file);
  try {
    return stats?.isFile() && stats.size <= maxBytes ? fs.readFileSync(file) : undefined;
  } catch {
    return undefined;
  }
}

/** Returns undefined where `readBytes` does, and for a file that is not text. */
export function readDocument(file: string, maxBytes: number): string | undefined {
  const bytes = readBytes(file, maxBytes);
  const text = bytes && decode(bytes);
  return text?.includes('\0') ? undefined : text?.replace(/\r\n?/g, '\n');
}
