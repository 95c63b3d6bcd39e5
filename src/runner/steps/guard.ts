// While an agent runs, copies of the task file and the reports are kept, so that what it does to them can be put right
// afterwards, even after a crash.
import fs from 'node:fs';
import path from 'node:path';
import { problemOf } from '../../core/errors';
import { runningAgent } from '../../core/tasks';
import { addLesson } from '../../report/progress';
import { restoreMarks } from '../../spec/tick';
import { reportFile } from '../files';
import type { Session } from '../session';

function guardedFiles({
  location,
  spec,
}: Session): Record<'tasks' | 'progress' | 'times', { file: string; copy: string }> {
  const guarded = (file: string, name: string): { file: string; copy: string } => ({
    file,
    copy: path.join(spec.folder, `guard-${name}`),
  });
  return {
    tasks: guarded(path.join(location.root, location.path), 'tasks'),
    progress: guarded(reportFile(location, 'progress'), 'progress'),
    times: guarded(reportFile(location, 'times'), 'times'),
  };
}

export function raiseGuard(session: Session): void {
  for (const { file, copy } of Object.values(guardedFiles(session))) {
    fs.rmSync(copy, { force: true });
    if (fs.existsSync(file)) fs.writeFileSync(copy, fs.readFileSync(file));
  }
}

export function lowerGuard(session: Session): void {
  const { tasks, progress, times } = guardedFiles(session);
  if (fs.existsSync(tasks.copy)) putMarksBack(session, tasks.file, fs.readFileSync(tasks.copy));
  for (const { file, copy } of [progress, times]) {
    if (fs.existsSync(file) || !fs.existsSync(copy)) continue;
    fs.copyFileSync(copy, file);
    session.notice(`${path.basename(file)} was deleted while an agent ran, and has been put back.`);
    if (file === progress.file) relearn(session, file);
  }
}

function putMarksBack(session: Session, file: string, before: Buffer): void {
  const { location } = session;
  const wasDeleted = !fs.existsSync(file);
  let names: string[];
  try {
    names = restoreMarks(location, before).map(({ name }) => name);
  } catch (error) {
    // A task file that cannot be read any more stops the run at its next step, with the reason.
    if (problemOf(error).code === 'bad-spec') return;
    throw error;
  }
  if (wasDeleted) session.notice(`${location.path} was deleted while an agent ran, and has been put back.`);
  if (names.length > 0) {
    const list =
      names.length > 10 ? `${names.slice(0, 10).join(', ')} and ${names.length - 10} more` : names.join(', ');
    session.notice(`The marks of ${list} changed while an agent ran, and have been put back. Only the runner ticks.`);
  }
}

/** The copy is from before this agent's own lessons. */
function relearn(session: Session, file: string): void {
  const running = runningAgent(session.state);
  for (const lesson of session.state.lessons) {
    const isRecent = lesson.task === running?.task.key && lesson.attempt === running.attempt.number;
    if (isRecent && lesson.standing === 'kept') addLesson(file, session.location.name, lesson);
  }
}
