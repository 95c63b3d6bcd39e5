import { boxesToLeaveOpen } from '../../core/ownership';
import type { Intent, TaskKey } from '../../core/state';
import { changeOf, type StartedTask } from '../../core/tasks';
import { commitTask } from '../../git/commit';
import { entryOf } from '../../memory/entry';
import { addEntry } from '../../memory/progress';
import { addTime } from '../../memory/time-log';
import { parseSpec } from '../../spec/parse';
import { boxesToTick, withMarks } from '../../spec/write/tick';
import { readTaskList, refOf, unitIn } from '../../store/task-list';
import { reportFile } from '../checkouts/files';
import { maskFor } from '../lessons';
import type { Session } from '../session';
import { findBoxes, setMarks } from './boxes';

type TickIntent = Extract<Intent, { type: 'tick' }>;

/** Chooses the boxes: those that the builder was given, less what it handed back and what has been added since. */
export async function startTick(session: Session, key: TaskKey): Promise<void> {
  await session.requireBranchOf(key);
  // A person's command came in meanwhile, and goes first.
  if (session.state.intent) return;
  const { work } = session.startedTask(key);
  const taskList = readTaskList(session.location, session.state);
  const parts = unitIn(taskList, session.state, key)?.parts ?? [];
  const boxes = boxesToTick(taskList.spec, parts, boxesToLeaveOpen(work, parts));
  const left = parts.filter(({ name }) => !boxes.some((box) => box.name === name));
  session.record({ type: 'tick-started', task: key, boxes: boxes.map(refOf), left: left.map(refOf) });
}

/** Every part of it can be repeated after a crash. */
export async function finishTick(session: Session, intent: TickIntent): Promise<void> {
  const { location } = session;
  const task = session.startedTask(intent.task);
  await session.requireBranchOf(task.key);
  setMarks(location, intent.boxes, 'done');
  const entry = entryOf(session.state, task.key, { endedAt: intent.at, mask: maskFor(location.root) });
  addEntry(reportFile(location, 'progress'), location.name, entry);
  addTime(reportFile(location, 'times'), location.name, entry);
  const commit = session.settings.commit ? await commitOf(session, task, intent) : null;
  session.record({ type: 'task-ticked', task: task.key, commit });
}

async function commitOf(session: Session, { unit, work }: StartedTask, { boxes }: TickIntent): Promise<string | null> {
  const { location } = session;
  const { commit, whole, nested } = await commitTask(session.main.files.repository, {
    change: changeOf(work),
    message: `${unit.title.replace(/\s+/g, ' ')}\n\nTask ${unit.name} of ${location.path}\n`,
    taskFile: location.path,
    tickIn: (bytes) => {
      try {
        const spec = parseSpec(location, bytes);
        const found = findBoxes(spec, boxes);
        return found.length === boxes.length ? withMarks(spec, found, 'done') : null;
      } catch {
        // The committed version is not a task file yet.
        return null;
      }
    },
  });
  if (whole.length > 0)
    session.notice(`The commit holds all of ${whole.join(', ')}, since the task's edits build on uncommitted ones.`);
  if (nested.length > 0)
    session.notice(`These are in a repository of their own, and were not committed: ${nested.join(', ')}.`);
  return commit;
}
