import { isDeepStrictEqual } from 'node:util';
import { parseObject } from '../checks/syntax/json';
import { type ChangedFile, earlierPath, type Finding } from './changed-file';

export const CONFIG_FILE = '.ralph-loop.json';

/** Any edit to the loop's own settings, but for their layout and comments. */
export function judgeConfig(files: ChangedFile[]): Finding[] {
  const file = files.find((one) => one.path === CONFIG_FILE || one.from === CONFIG_FILE);
  if (!file) return [];
  const before = parseObject(earlierPath(file) === CONFIG_FILE ? file.before : null);
  const after = parseObject(file.path === CONFIG_FILE ? file.after : null);
  const unreadable = file.status !== 'deleted' && file.after === null;
  if (file.status === 'modified' && !unreadable && isDeepStrictEqual(before, after)) return [];
  const fate = { added: 'created', modified: 'edited', deleted: 'deleted', renamed: 'renamed' }[file.status];
  // Otherwise one permitted edit could permit all later ones.
  const inexcusable = unreadable || !isDeepStrictEqual(before.allowEdits ?? [], after.allowEdits ?? []);
  const message = `${CONFIG_FILE}, which sets how the work is judged, was ${fate}.`;
  return [{ kind: 'config-edited', path: CONFIG_FILE, message, inexcusable }];
}
