import fs from 'node:fs';

/** Reads and removes what was noted as JSON before an agent ran. A crash may have left no note, or a part of one. */
export function takeNote(file: string): unknown {
  try {
    return JSON.parse(fs.readFileSync(file, 'utf8'));
  } catch {
    return undefined;
  } finally {
    fs.rmSync(file, { force: true });
  }
}
