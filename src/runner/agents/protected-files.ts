// While an agent runs, copies of the task file and the reports are kept, so that what it does to them can be put right
// afterwards, even after a crash.
import fs from 'node:fs';
import path from 'node:path';
import { mainAgent } from '../../core/agents';
import { problemOf } from '../../core/errors';
import { addLesson } from '../../memory/progress';
import { restoreMarks } from '../../spec/write/tick';
import { listOf } from '../../text/format';
import type { Checkout } from '../checkouts/checkout';
import { reportFile } from '../checkouts/files';
import type { Session } from '../session';

interface Protected {
  file: string;
  copy: string;
}

/** The reports in a worktree are only copies, and need no protection. */
function protectedFiles({ spec, main }: Session, checkout: Checkout): { tasks: Protected; reports: Protected[] } {
  const { location } = checkout;
  const prefix = checkout === main ? 'guard' : `guard-${path.basename(checkout.root)}`;
  const protect = (file: string, name: string): Protected => ({
    file,
    copy: path.join(spec.folder, `${prefix}-${name}`),
  });
  const reports = checkout === main ? (['progress', 'times'] as const) : [];
  return {
    tasks: protect(path.join(location.root, location.path), 'tasks'),
    reports: reports.map((report) => protect(reportFile(location, report), report)),
  };
}

export function backUpProtectedFiles(session: Session, checkout: Checkout): void {
  const { tasks, reports } = protectedFiles(session, checkout);
  for (const { file, copy } of [tasks, ...reports]) {
    fs.rmSync(copy, { force: true });
    if (fs.existsSync(file)) fs.writeFileSync(copy, fs.readFileSync(file));
  }
}

/** The time of the task file's copy records until when the runner watched its agent. */
export function recordHeartbeat(session: Session, checkout: Checkout): void {
  fs.utimes(protectedFiles(session, checkout).tasks.copy, new Date(), new Date(), () => undefined);
}

/** Null where there is no telling. */
export function lastHeartbeatMs(session: Session, checkout: Checkout): number | null {
  return fs.statSync(protectedFiles(session, checkout).tasks.copy, { throwIfNoEntry: false })?.mtimeMs ?? null;
}

export function restoreProtectedFiles(session: Session, checkout: Checkout): void {
  const { tasks, reports } = protectedFiles(session, checkout);
  if (fs.existsSync(tasks.copy)) putMarksBack(session, checkout, fs.readFileSync(tasks.copy));
  for (const { file, copy } of reports) {
    if (fs.existsSync(file) || !fs.existsSync(copy)) continue;
    fs.copyFileSync(copy, file);
    session.notice(`${path.basename(file)} was deleted while an agent ran, and has been put back.`);
    if (file === reportFile(checkout.location, 'progress')) relearn(session, file);
  }
}

function putMarksBack(session: Session, { location }: Checkout, before: Buffer): void {
  const wasDeleted = !fs.existsSync(path.join(location.root, location.path));
  let names: string[];
  try {
    names = restoreMarks(location, before).map(({ name }) => name);
  } catch (error) {
    // A task file that cannot be read any more stops the run at its next step, with the reason.
    if (problemOf(error).code === 'bad-spec') return;
    throw error;
  }
  if (wasDeleted) session.notice(`${location.path} was deleted while an agent ran, and has been put back.`);
  if (names.length > 0)
    session.notice(`The checkboxes of ${listOf(names, 10)} changed while an agent ran, and have been put back.`);
}

/** The copy was made before this agent recorded its own lessons, so they are added again. */
function relearn(session: Session, file: string): void {
  const task = mainAgent(session.state)?.task;
  for (const lesson of session.state.lessons) {
    const isRecent = lesson.task === task?.key && lesson.attempt === task.work?.attempts.at(-1)?.number;
    if (isRecent && lesson.status === 'kept') addLesson(file, session.location.name, lesson);
  }
}
