// Carrying ticks from the file on disk into a copy that is being edited.
import { matchTasks } from '../../core/identity';
import { parseSpec } from '../../spec/parse';
import type { Spec } from '../../spec/types';
import { withMarks } from '../../spec/write/tick';

/** `edited`, with the marks that changed between two readings of the file. The person's own changes all stay. */
export function withChangedMarks(edited: string, before: Spec, after: Spec): string {
  const earlier = matchTasks(before.tasks, after.tasks);
  const changed = new Map<number | undefined, 'open' | 'done'>();
  for (const [index, { status }] of after.tasks.entries()) {
    const old = before.tasks[earlier[index] ?? -1];
    if (old && old.status !== status) changed.set(earlier[index], status);
  }
  let bytes: Buffer = Buffer.from(edited);
  for (const status of new Set(changed.values())) {
    const draft = parseSpec(after.location, bytes);
    const origins = matchTasks(before.tasks, draft.tasks);
    const boxes = draft.tasks.filter((task, index) => changed.get(origins[index]) === status && task.status !== status);
    bytes = withMarks(draft, boxes, status);
  }
  return bytes.toString();
}
