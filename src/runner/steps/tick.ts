import { boxesToLeaveOpen } from '../../core/ownership';
import type { Intent, TaskKey, Work } from '../../core/state';
import { changedPaths } from '../../core/tasks';
import { objectionToTick } from '../../core/tick';
import { readBlobs } from '../../git/trees';
import { entryOf } from '../../memory/entry';
import { addEntry } from '../../memory/progress';
import { addTime } from '../../memory/time-log';
import { MAX_TASK_FILE_BYTES, parseIfPossible } from '../../spec/parse';
import type { Task } from '../../spec/types';
import { linesNotIn, sourceOf } from '../../spec/units/wording';
import { boxesToTick } from '../../spec/write/tick';
import { readTaskList, refOf, unitIn } from '../../store/task-list';
import { maskFor } from '../lessons';
import type { Session } from '../session';
import type { Boxes } from './boxes';
import { findBoxes, setMarks } from './boxes';
import { commitTick } from './commit';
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
  const given = { spec: taskList.spec, boxes: parts.filter((box) => !leftOpen.includes(box)) };
  const newLines = linesNotJudged(session, work, ownVersion, given);
  const objection = objectionToTick(session.state, task, unit && { ...unit, newLines });
  if (objection) {
    for (const event of objection) session.record(event);
    recordTaskList(session, taskList);
    return;
  }
  // So that its commit and its entry in progress.md have the number that it has now.
  if (parts.length > 0 && unit?.name !== task.unit.name) recordTaskList(session, taskList);
  const boxes = boxesToTick(taskList.spec, parts, leftOpen);
  const left = parts.filter(({ name }) => !boxes.some((box) => box.name === name));
  session.record({ type: 'tick-started', task: key, boxes: boxes.map(refOf), left: left.map(refOf) });
}

/** A Scout loop's task is judged by the Planner's target, and not by its box. */
function linesNotJudged({ state }: Session, work: Work, ownVersion: string, { spec, boxes }: Boxes): string[] {
  return state.scout ? [] : linesNotIn(`${work.text}\n\n${ownVersion}`, sourceOf(spec, boxes));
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

/** Every part of it can be repeated after a crash. */
export async function finishTick(session: Session, intent: TickIntent): Promise<void> {
  const ownVersion = await taskFileOfBuilder(session, intent.task);
  const { location } = session;
  const task = session.startedTask(intent.task);
  session.requireBranchOf(task.key);
  const found = findBoxes(session, task.key, intent.boxes);
  // After a crash the file can have been rewritten since the boxes were chosen. A task that stays open runs again.
  const isNew = (box: Task): boolean =>
    task.work.parts.some(({ title }) => title === box.title) &&
    linesNotJudged(session, task.work, ownVersion, { ...found, boxes: [box] }).length > 0;
  const ticked = { ...found, boxes: found.boxes.some(isNew) ? [] : found.boxes };
  setMarks(ticked, 'done');
  const entry = entryOf(session.state, task.key, { endedAt: intent.at, mask: maskFor(location.root) });
  addEntry(session.reports.file('progress'), location.name, entry);
  addTime(session.reports.file('times'), location.name, entry);
  const commit = session.settings.commit ? await commitTick(session, task, ticked, intent.at) : null;
  session.record({ type: 'task-ticked', task: task.key, commit });
}
