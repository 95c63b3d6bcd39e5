import type { TaskContext } from '../../core/context';
import type { TaskRef } from '../../core/plan';
import type { Attempt, State } from '../../core/state';

/** What both roles are told about a task. */
export interface Briefing {
  /** The task file, from the repository's root. */
  specPath: string;
  task: TaskRef & { text: string; leftOut: TaskRef[]; expectsRed: boolean };
  context: TaskContext;
  /** The corrections and patterns that fit into so many bytes. */
  memory: (maxBytes: number) => { path: string; corrections: string[]; patterns: string[]; leftOut: number };
  answers: State['answers'];
  /** What the person said when they reopened the task. */
  reopenedWith: string | null;
  /** The attempts at this task before this one, oldest first. */
  earlier: Attempt[];
  notes: string[];
  /** Where MCP is switched off: the one-time code for marked lines. */
  lineCode: string | null;
}
