import { boxesToLeaveOpen } from '../../core/ownership';
import type { Intent, TaskKey } from '../../core/state';
import { changedPaths, changeOf, type StartedTask } from '../../core/tasks';
import { objectionToTick } from '../../core/tick';
import { commitTask } from '../../git/commit';
import { readBlobs } from '../../git/trees';
import { entryOf } from '../../memory/entry';
import { addEntry } from '../../memory/progress';
import { addTime } from '../../memory/time-log';
import { MAX_TASK_FILE_BYTES, parseSpec, readSpec } from '../../spec/parse';
import type { Spec, SpecLocation } from '../../spec/types';
import { linesNotIn, sourceOf } from '../../spec/units/wording';
import { boxesToTick, withMarks } from '../../spec/write/tick';
import { readTaskList, refOf, unitIn } from '../../store/task-list';
import { maskFor } from '../lessons';
import type { Session } from '../session';
import { findBoxes, setMarks } from './boxes';
import { recordTaskList } from './read-tasks';

type TickIntent = Extract<Intent, { type: 'tick' }>;

/** Chooses the boxes: those that the builder was given, less what it handed back and what has been added since. */
export async function startTick(session: Session, key: TaskKey): Promise<void> {
  const ownVersion = await taskFileOfBuilder(session, key);
  session.requireBranchOf(key);
  // A person's command came in meanwhile, and goes first.
  if (session.state.intent) return;
  const task = session.startedTask(key);
  const { work } = task;
  const taskList = readTaskList(session.location, session.state);
  const unit = unitIn(taskList, session.state, key);
  const parts = unit?.parts ?? [];
  const leftOpen = boxesToLeaveOpen(work, parts);
  const given = sourceOf(
    taskList.spec,
    parts.filter((box) => !leftOpen.includes(box)),
  );
  // A Scout loop's task is judged by the Planner's target.
  const newLines = session.state.scout ? [] : linesNotIn(`${work.text}\n${ownVersion}`, given);
  const objection = objectionToTick(session.state, task, unit && { ...unit, newLines });
  if (objection) {
    for (const event of objection) session.record(event);
    recordTaskList(session, taskList);
    return;
  }
  const boxes = boxesToTick(taskList.spec, parts, leftOpen);
  const left = parts.filter(({ name }) => !boxes.some((box) => box.name === name));
  session.record({ type: 'tick-started', task: key, boxes: boxes.map(refOf), left: left.map(refOf) });
}

/** The tasks' text as the task's own builder left it, if it edited that. The reviewer saw those lines in the diff. */
async function taskFileOfBuilder(session: Session, key: TaskKey): Promise<string> {
  const { location } = session;
  const task = session.startedTask(key);
  const tree = task.work.attempts.flatMap(({ agents }) => agents).findLast(({ end }) => end?.tree)?.end?.tree;
  if (!tree || !changedPaths(task).includes(location.path)) return '';
  const [bytes] = await readBlobs(location.root, [`${tree}:${location.path}`], MAX_TASK_FILE_BYTES);
  const spec = bytes && parseIfPossible(location, bytes);
  return spec ? sourceOf(spec, spec.tasks).join('\n') : '';
}

function parseIfPossible(location: SpecLocation, bytes: Buffer): Spec | null {
  try {
    return parseSpec(location, bytes);
  } catch {
    // That version is no task file.
    return null;
  }
}

/** Every part of it can be repeated after a crash. */
export async function finishTick(session: Session, intent: TickIntent): Promise<void> {
  const { location } = session;
  const task = session.startedTask(intent.task);
  session.requireBranchOf(task.key);
  setMarks(location, intent.boxes, 'done');
  const entry = entryOf(session.state, task.key, { endedAt: intent.at, mask: maskFor(location.root) });
  addEntry(session.reports.file('progress'), location.name, entry);
  addTime(session.reports.file('times'), location.name, entry);
  const commit = session.settings.commit ? await commitOf(session, task, intent) : null;
  session.record({ type: 'task-ticked', task: task.key, commit });
}

async function commitOf(
  session: Session,
  { unit, work }: StartedTask,
  { boxes, at }: TickIntent,
): Promise<string | null> {
  const { location } = session;
  const { commit, builtOn, nested } = await commitTask(session.main.files.repository, {
    change: changeOf(work),
    message: `${unit.title.replace(/\s+/g, ' ')}\n\nTask ${unit.name} of ${location.path}\n`,
    taskFile: location.path,
    since: at,
    tickIn: (bytes) => {
      const [spec, onDisk] = [parseIfPossible(location, bytes), readSpec(location)];
      if (!spec) return null;
      const found = findBoxes(spec, boxes);
      // The committed version may have other tasks under these numbers, or ask for more under these titles.
      const isSame =
        linesNotIn(sourceOf(onDisk, findBoxes(onDisk, boxes)).join('\n'), sourceOf(spec, found)).length === 0;
      return found.length === boxes.length && isSame ? withMarks(spec, found, 'done') : null;
    },
  });
  if (builtOn.length > 0)
    session.notice(`The commit also holds the uncommitted lines of ${builtOn.join(', ')} that the task built on.`);
  if (nested.length > 0)
    session.notice(`These are in a repository of their own, and were not committed: ${nested.join(', ')}.`);
  return commit;
}
