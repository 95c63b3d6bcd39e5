import fs from 'node:fs';
import path from 'node:path';
import stripAnsi from 'strip-ansi';
import { statOf } from '../../spec/files';
import type { SpecStore } from '../../store/spec-store';

export const draftsFileOf = (store: SpecStore): string => path.join(store.folder, 'drafts.json');

/** Gives a string that changes whenever the file is written. */
export function stampOf(file: string): string {
  const stat = statOf(file);
  return stat ? `${stat.ino} ${stat.size} ${stat.mtimeMs} ${stat.ctimeMs}` : 'missing';
}

/** Gives the last whole lines of a log as plain text, or nothing if the log cannot be read. */
export function tailOf(file: string, maxBytes: number): string {
  let descriptor: number | undefined;
  try {
    descriptor = fs.openSync(file, 'r');
    const start = Math.max(0, fs.fstatSync(descriptor).size - maxBytes);
    const bytes = Buffer.allocUnsafe(maxBytes);
    const text = bytes.toString('utf8', 0, fs.readSync(descriptor, bytes, 0, maxBytes, start)).trimEnd();
    return stripAnsi(start > 0 ? text.slice(text.indexOf('\n') + 1) : text);
  } catch {
    return '';
  } finally {
    if (descriptor !== undefined) fs.closeSync(descriptor);
  }
}
