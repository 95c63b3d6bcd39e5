// Corrections and patterns, between the journal, which knows where each came from, and progress.md, which holds them.
import fs from 'node:fs';
import os from 'node:os';
import { mainAgent } from '../core/agents';
import type { Lesson } from '../core/state';
import { addLesson, lessonsIn, readMemory, removeLessons } from '../memory/progress';
import { Reports } from '../store/reports';
import { progressCopyOf } from '../store/spec-store';
import type { Mask } from '../text/mask';
import { createMask } from '../text/mask';
import { progressFileOf } from './reports-aside';
import type { Session } from './session';
import { followSpec } from './spec-moves';

export function maskFor(root: string): Mask {
  return createMask({ root, home: os.homedir(), env: process.env });
}

/** False if progress.md has it already. */
export function learn(session: Session, lesson: Omit<Lesson, 'status'>): boolean {
  followSpec(session);
  const { location, state } = session;
  const text = maskFor(location.root)(lesson.text);
  // The copy is what puts the lesson back if the agent destroys the file, or if another branch is checked out now.
  const files = [
    mainAgent(state) ? progressCopyOf(session.spec) : [],
    session.isOnItsBranch ? progressFileOf(session) : [],
  ];
  const isNew = files
    .flat()
    .map((file) => addLesson(file, location.name, { kind: lesson.kind, text }))
    .includes(true);
  if (isNew) session.record({ type: 'learned', ...lesson, text });
  return isNew;
}

export function withdrawLessons(session: Session): void {
  const texts = session.state.lessons.filter(({ status }) => status === 'to-withdraw').map(({ text }) => text);
  removeLessons(session.reports.file('progress'), texts);
  session.record({ type: 'lessons-withdrawn' });
}

/**
 * Refuses a progress.md that cannot be used, before anything is spent. Until version 0.3, the task files in a folder
 * shared one, so a task file that now gets its own takes the lessons along.
 */
export function prepareProgress({ reports, location, state }: Session): void {
  const file = reports.file('progress');
  readMemory(file);
  if (!reports.isPrefixed || !state.run || state.run.branch !== undefined || fs.existsSync(file)) return;
  for (const lesson of lessonsIn(new Reports(location, false).file('progress'))) addLesson(file, location.name, lesson);
}
