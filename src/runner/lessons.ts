// Corrections and patterns, between the journal, which knows where each came from, and progress.md, which holds them.
import os from 'node:os';
import type { Lesson } from '../core/state';
import { addLesson, removeLessons } from '../memory/progress';
import type { Mask } from '../text/mask';
import { createMask } from '../text/mask';
import { reportFile } from './checkouts/files';
import type { Session } from './session';

export function maskFor(root: string): Mask {
  return createMask({ root, home: os.homedir(), env: process.env });
}

/** False if progress.md has it already. */
export function learn(session: Session, lesson: Omit<Lesson, 'status'>): boolean {
  const { location } = session;
  const text = maskFor(location.root)(lesson.text);
  const isNew = addLesson(reportFile(location, 'progress'), location.name, { kind: lesson.kind, text });
  if (isNew) session.record({ type: 'learned', ...lesson, text });
  return isNew;
}

export function withdrawLessons(session: Session): void {
  const texts = session.state.lessons.filter(({ status }) => status === 'to-withdraw').map(({ text }) => text);
  removeLessons(reportFile(session.location, 'progress'), texts);
  session.record({ type: 'lessons-withdrawn' });
}
