import type { TaskContext } from '../../core/context';
import type { TaskRef } from '../../core/units';
import type { Candidate, IterationPlan } from '../../core/scout/state';
import type { Attempt, Handback, State } from '../../core/state';

/** What every role is told. */
export interface CommonBriefing {
  context: TaskContext;
  /** The corrections and patterns that fit into so many bytes. */
  memory: (maxBytes: number) => { path: string; corrections: string[]; patterns: string[]; leftOut: number };
  answers: State['answers'];
  /** Where MCP is switched off: the one-time code for marked lines. */
  lineCode: string | null;
}

/** What the builder and the reviewer are told about a task. */
export interface Briefing extends CommonBriefing {
  /** The task file, from the repository's root. */
  specPath: string;
  task: TaskRef & { text: string; leftOut: TaskRef[]; expectsRed: boolean };
  /** In a Scout loop, these stand in for the task's text. */
  scout: { goal: string; candidate: Candidate; plan: IterationPlan } | null;
  /** Other tasks are being built at the same time, each in a worktree. */
  isSideBySide: boolean;
  /** Why earlier work on it, in a worktree, was given up. */
  redoReason: string | null;
  /** What the person said when they reopened the task. */
  reopenedWith: string | null;
  /** The attempts at this task before this one, oldest first. */
  earlier: Attempt[];
  /** What is left to a person in this attempt, so far. */
  handbacks: Handback[];
  notes: string[];
}
