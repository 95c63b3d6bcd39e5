// What became of an attempt.
import type { Attempt, State, TaskState, Work } from './state';
import { worksOf } from './tasks';

/** `recalled`: its change could not be merged from its worktree, so the task starts again in the working tree. */
export type Outcome = 'accepted' | 'answered' | 'failed' | 'blocked' | 'recalled' | 'unfinished';

export function outcomeOf(work: Work, attempt: Attempt): Outcome {
  const isLast = attempt === work.attempts.at(-1);
  const failure = attempt.failure?.kind;
  if (isLast && work.tick) return 'accepted';
  if (failure === 'person' && attempt.verdicts.some(({ kind }) => kind === 'answer')) return 'answered';
  if (failure) return failure === 'recalled' ? 'recalled' : 'failed';
  return isLast && work.block ? 'blocked' : 'unfinished';
}

export interface TaskAttempt {
  task: TaskState;
  work: Work;
  attempt: Attempt;
}

/** Every attempt at every task, oldest first. */
export function allAttemptsOf({ tasks }: State): TaskAttempt[] {
  return tasks
    .flatMap((task) => worksOf(task).flatMap((work) => work.attempts.map((attempt) => ({ task, work, attempt }))))
    .sort((a, b) => Date.parse(a.attempt.startedAt) - Date.parse(b.attempt.startedAt));
}
