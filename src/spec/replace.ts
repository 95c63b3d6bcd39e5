import fs from 'node:fs';
import path from 'node:path';
import { messageOf, UserError } from '../core/errors';
import { realPathOf, statOf } from './files';
import type { SpecLocation } from './types';

/**
 * Gives the task file these bytes in one step, keeping its mode and any symlink to it.
 * write-file-atomic does not notice a short write, and on a full disk would put half a file in place.
 */
export function replaceFile(location: SpecLocation, bytes: Buffer): void {
  const file = realPathOf(path.resolve(location.root, location.path));
  const draft = path.join(path.dirname(file), `.${path.basename(file)}.${process.pid}.tmp`);
  try {
    fs.mkdirSync(path.dirname(file), { recursive: true });
    writeDraft(draft, bytes, statOf(file));
    fs.renameSync(draft, file);
  } catch (cause) {
    if (fs.existsSync(draft)) fs.rmSync(draft);
    throw new UserError('write-failed', {
      problem: `Cannot write ${location.path}, which is left as it was: ${messageOf(cause)}`,
      nextStep: 'Free some disk space or mend the permissions, then run the command again.',
      cause,
    });
  }
}

function writeDraft(draft: string, bytes: Buffer, original: fs.Stats | undefined): void {
  const descriptor = fs.openSync(draft, 'w', original?.mode);
  try {
    fs.writeFileSync(descriptor, bytes);
    // Root in a container would otherwise take the file from its owner.
    if (original && process.getuid?.() === 0) tryTo(() => fs.fchownSync(descriptor, original.uid, original.gid));
    if (original) tryTo(() => fs.fchmodSync(descriptor, original.mode));
    fs.fsyncSync(descriptor);
  } finally {
    fs.closeSync(descriptor);
  }
}

function tryTo(change: () => void): void {
  try {
    change();
  } catch {
    // Some file systems have no owners or modes to keep.
  }
}
