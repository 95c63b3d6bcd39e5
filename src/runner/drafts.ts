import path from 'node:path';
import { processExists } from '../process/platform';
import { removeDrafts } from '../text/replace-file';
import type { Session } from './session';

/** Removes what a write that was cut short, by a crash or by a move of the spec, has left beside the spec's files. */
export function clearDrafts({ location, reports }: Session): void {
  for (const file of [location.path, ...reports.paths].map((each) => path.join(location.root, each)))
    removeDrafts(file, (pid) => pid !== process.pid && processExists(pid));
}
