// What a person can do next. The terminal words a suggestion as a command, and the editor as a button.

/** A string is advice that no command or button stands for, such as "Free some disk space." */
export type NextStep = string | Suggestion;

/** Journals hold these, so a type that has been released stays. */
export interface Suggestion {
  type:
    | 'start'
    | 'continue'
    | 'allow-red'
    | 'run-checks'
    | 'run-task'
    | 'diff'
    | 'approve'
    | 'force'
    | 'reject'
    | 'answer'
    | 'skip'
    | 'skip-keep'
    | 'reopen'
    | 'choose'
    | 'consent'
    | 'note'
    | 'pause'
    | 'resume'
    | 'stop'
    | 'status'
    | 'tasks'
    | 'doctor'
    | 'demo'
    | 'new-spec'
    | 'spec-of-deferred'
    | 'git-init'
    | 'edit-config';
  /** The task's name, where the command would not find the task by itself. */
  task?: string;
}

export const CONTINUE: Suggestion = { type: 'continue' };

export function suggests({ nextSteps }: { nextSteps: readonly NextStep[] }, type: Suggestion['type']): boolean {
  return nextSteps.some((step) => typeof step !== 'string' && step.type === type);
}
