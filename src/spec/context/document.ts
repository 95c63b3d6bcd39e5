import fs from 'node:fs';
import { decode } from '../../text/decode';
import { statOf } from '../files';

/** The text of a file, or undefined if it is missing, unreadable, not text or longer than this. */
export function readDocument(file: string, maxBytes: number): string | undefined {
  const stats = statOf(file);
  if (!stats?.isFile() || stats.size > maxBytes) return undefined;
  try {
    const { text } = decode(fs.readFileSync(file));
    return text.includes('\0') ? undefined : text.replace(/\r\n?/g, '\n');
  } catch {
    return undefined;
  }
}
