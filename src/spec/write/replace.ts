import path from 'node:path';
import { FIX_DISK, messageOf, UserError } from '../../core/errors';
import { replaceWhole } from '../../text/replace-file';
import type { SpecLocation } from '../types';

/** Replaces the task file with these bytes in one step. */
export function replaceFile(location: SpecLocation, bytes: Buffer): void {
  try {
    replaceWhole(path.resolve(location.root, location.path), bytes);
  } catch (cause) {
    throw new UserError('write-failed', {
      problem: `Cannot write ${location.path}, which is left as it was: ${messageOf(cause)}`,
      nextSteps: [FIX_DISK],
      cause,
    });
  }
}
