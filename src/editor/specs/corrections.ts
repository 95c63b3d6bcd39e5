// The corrections and patterns in a spec's progress.md, which the person may edit, so it overrides the journal.
import path from 'node:path';
import { readMemory } from '../../memory/progress';
import { teachersOf } from '../../memory/teachers';
import { whoIs } from '../../status/context';
import type { CorrectionView } from '../panel/view-types';
import type { TrackedSpec } from './tracked-spec';

export const besideTasks = (spec: TrackedSpec, name: string): string => path.join(path.dirname(spec.id), name);

/** Lists corrections and then patterns, latest first. `taughtBy` is null if a person or another tool wrote the entry. */
export function correctionsOf(spec: TrackedSpec): CorrectionView[] {
  const teacherOf = teachersOf(spec.state);
  return textsOf(spec).map((text) => {
    const teacher = teacherOf(text);
    const words = text.replace(/^❌\s*(.*?)\s*→\s*✅\s*/u, 'Wrong: $1\nRight: ');
    return {
      text,
      words,
      taughtBy: teacher ? `Task ${teacher.task}, from ${whoIs(teacher.by, { person: 'you' })}` : null,
    };
  });
}

function textsOf(spec: TrackedSpec): string[] {
  try {
    const { corrections, patterns } = readMemory(besideTasks(spec, 'progress.md'));
    return [...patterns, ...corrections].reverse();
  } catch {
    // A file that cannot be read must not take the rest of the card with it. The runner reports it.
    return [];
  }
}
