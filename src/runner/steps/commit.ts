// The commit that goes with a tick.
import { builderSpans } from '../../core/ownership';
import type { Time } from '../../core/state';
import { changeOf, type StartedTask, worksOf } from '../../core/tasks';
import { commitTask } from '../../git/commit';
import { differences } from '../../git/trees';
import { parseIfPossible } from '../../spec/parse';
import { entriesFor } from '../../spec/units/subtasks';
import { linesNotIn, sourceOf } from '../../spec/units/wording';
import { earlierEntriesOf, withMarks } from '../../spec/write/tick';
import type { Session } from '../session';
import type { Boxes } from './boxes';

export async function commitTick(
  session: Session,
  { unit, work }: StartedTask,
  ticked: Boxes,
  since: Time,
): Promise<string | null> {
  const { location } = session;
  const change = changeOf(work);
  const start = change && builderSpans(work, change.tree)[0]?.[0];
  const sinceStart = change && start ? await differences(location.root, start, change.base) : [];
  const { commit, builtOn, nested } = await commitTask(session.main.files.repository, {
    change,
    created: sinceStart.filter(({ path, before }) => !before && change?.outside.includes(path)).map(({ path }) => path),
    message: `${unit.title.replace(/\s+/g, ' ')}\n\nTask ${unit.name} of ${location.path}\n`,
    taskFile: location.path,
    formerPaths: session.state.formerPaths,
    tick: { since, earlierCommits: session.state.tasks.flatMap(worksOf).flatMap(({ tick }) => tick?.commit ?? []) },
    tickIn: (bytes) => withSameTicks(bytes, ticked),
  });
  if (builtOn.length > 0)
    session.notice(`The commit also holds the uncommitted lines of ${builtOn.join(', ')} that the task built on.`);
  if (nested.length > 0)
    session.notice(`These are in a repository of their own, and were not committed: ${nested.join(', ')}.`);
  return commit;
}

/** Null where the committed version has other tasks in their place, or asks for something else under their titles. */
function withSameTicks(bytes: Buffer, { spec, boxes }: Boxes): Buffer | null {
  const committed = parseIfPossible(spec.location, bytes);
  if (!committed) return null;
  const wanted = new Set(entriesFor(spec, boxes));
  const earlier = earlierEntriesOf(committed.entries, spec.entries);
  const found = spec.entries.flatMap((entry, index) => (wanted.has(entry) ? (earlier[index]?.task ?? []) : []));
  const isSame = linesNotIn(sourceOf(spec, boxes).join('\n'), sourceOf(committed, found)).length === 0;
  return found.length === boxes.length && isSame ? withMarks(committed, found, 'done') : null;
}
