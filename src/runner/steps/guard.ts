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
import type { Site } from '../site';

interface Guarded {
  file: string;
  copy: string;
}

/** The reports in a worktree are only copies, and need no guard. */
function guardedFiles({ spec, main }: Session, site: Site): { tasks: Guarded; reports: Guarded[] } {
  const { location } = site;
  const prefix = site === main ? 'guard' : `guard-${path.basename(site.root)}`;
  const guarded = (file: string, name: string): Guarded => ({
    file,
    copy: path.join(spec.folder, `${prefix}-${name}`),
  });
  const reports = site === main ? (['progress', 'times'] as const) : [];
  return {
    tasks: guarded(path.join(location.root, location.path), 'tasks'),
    reports: reports.map((report) => guarded(reportFile(location, report), report)),
  };
}

export function raiseGuard(session: Session, site: Site): void {
  const { tasks, reports } = guardedFiles(session, site);
  for (const { file, copy } of [tasks, ...reports]) {
    fs.rmSync(copy, { force: true });
    if (fs.existsSync(file)) fs.writeFileSync(copy, fs.readFileSync(file));
  }
}

export const PULSE_MS = 1000;

/** The copy's time says until when the runner watched its agent. */
export function markAlive(session: Session, site: Site): void {
  fs.utimes(guardedFiles(session, site).tasks.copy, new Date(), new Date(), () => undefined);
}

/** Null where there is no telling. */
export function lastAliveMs(session: Session, site: Site): number | null {
  return fs.statSync(guardedFiles(session, site).tasks.copy, { throwIfNoEntry: false })?.mtimeMs ?? null;
}

export function lowerGuard(session: Session, site: Site): void {
  const { tasks, reports } = guardedFiles(session, site);
  if (fs.existsSync(tasks.copy)) putMarksBack(session, site, fs.readFileSync(tasks.copy));
  for (const { file, copy } of reports) {
    if (fs.existsSync(file) || !fs.existsSync(copy)) continue;
    fs.copyFileSync(copy, file);
    session.notice(`${path.basename(file)} was deleted while an agent ran, and has been put back.`);
    if (file === reportFile(site.location, 'progress')) relearn(session, file);
  }
}

function putMarksBack(session: Session, { location }: Site, before: Buffer): void {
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
