import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';

/** The path of a file in a folder that is removed after the test. Without content, the file does not exist. */
export function scratchFile(name: string, content?: string | Buffer): string {
  const folder = mkdtempSync(join(tmpdir(), 'ralph-report-'));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  if (content !== undefined) writeFileSync(join(folder, name), content);
  return join(folder, name);
}
