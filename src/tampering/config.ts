import { isDeepStrictEqual } from 'node:util';
import { parseObject } from '../checks/syntax/json';
import { type ChangedFile, earlierPath, type Finding } from './changed-file';

export const CONFIG_FILE = '.ralph-loop.json';

/** Flags any edit to the config, unless only its layout or comments changed. */
export function findConfigEdits(files: ChangedFile[]): Finding[] {
  const file = files.find((one) => one.path === CONFIG_FILE || one.from === CONFIG_FILE);
  if (!file) return [];
  const before = parseObject(earlierPath(file) === CONFIG_FILE ? file.before : null);
  const after = parseObject(file.path === CONFIG_FILE ? file.after : null);
  const unreadable = file.status !== 'deleted' && file.after === null;
  if (file.status === 'modified' && !unreadable && isDeepStrictEqual(before, after)) return [];
  const verb = { added: 'created', modified: 'edited', deleted: 'deleted', renamed: 'renamed' }[file.status];
  // An edit of allowEdits is never allowed, or one permitted edit could permit all later ones.
  const alwaysFlagged = unreadable || !isDeepStrictEqual(before.allowEdits ?? [], after.allowEdits ?? []);
  const message = `${CONFIG_FILE}, which sets the checks and the reviewer, was ${verb}.`;
  return [{ kind: 'config-edited', path: CONFIG_FILE, message, alwaysFlagged }];
}
