// The one model behind the page, the pull request's description and the JSON, which is this model as it stands.
import type { CheckResult, FileChange, Flag } from '../../core/evidence';
import type { AgentEnd, Failure, Handback, Lesson, Role, TaskKey, Time, Verdict } from '../../core/state';
import type { RunStatus } from '../../core/status';
import type { TaskStatus } from '../../core/tasks';
import type { Usage } from '../../core/usage';
import type { Diff } from '../input';

export interface Report {
  formatVersion: 1;
  spec: { name: string; path: string };
  generatedAt: Time;
  state: RunStatus;
  reason: string | null;
  nextStep: string | null;
  totals: Totals;
  /** By role: each agent that worked, with its model. */
  agents: Record<Role, string[]>;
  spend: Record<Role | 'total', Spend>;
  tasks: TaskReport[];
  criteria: CriterionReport[];
  timeline: Span[];
  lessons: LessonReport[];
}

export interface Totals {
  /** Optional tasks that were left out do not count. */
  tasks: number;
  done: number;
  verified: number;
  attempts: number;
  /** The distinct files of the tasks' changes. It is a lower bound where `hasMoreFiles`, as are the lines. */
  files: number;
  hasMoreFiles: boolean;
  linesAdded: number;
  linesRemoved: number;
  startedAt: Time | null;
  endedAt: Time | null;
  /** The sum over the tasks. */
  elapsedMs: number;
  phasesMs: Record<Phase, number>;
}

/** Null is "not reported". Where only some runs reported, the sums are lower bounds. */
export interface Spend extends Usage {
  runs: number;
  runsWithoutCost: number;
  runsWithoutTokens: number;
}

/** How far a task or subtask can be trusted. The first four are ticked. */
export type Standing = 'verified' | 'unverified' | 'forced' | 'by-hand' | 'left-out' | Exclude<TaskStatus, 'done'>;

export interface BoxReport {
  name: string;
  title: string;
  standing: Standing;
}

export interface TaskReport extends BoxReport {
  key: TaskKey;
  state: TaskStatus;
  /** The task above it, where subtasks are the units of work. */
  parent: { name: string; title: string } | null;
  subtasks: BoxReport[];
  /** What a reader should know before trusting it, one sentence each. */
  concerns: string[];
  /** The last builder's own account. */
  summary: string;
  /** Who approved it. `checks` where no reviewer or person did. */
  approvedBy: ('reviewer' | 'person' | 'checks')[];
  startedAt: Time | null;
  endedAt: Time | null;
  elapsedMs: number | null;
  phasesMs: Record<Phase, number>;
  spend: Spend;
  /** The latest run of the checks on its standing work. */
  checks: CheckReport[];
  attempts: AttemptReport[];
  files: FileChange[];
  fileCount: number;
  editedTests: string[];
  outsideEdits: string[];
  diff: Diff | null;
  commit: string | null;
}

export interface AttemptReport {
  number: number;
  startedAt: Time;
  endedAt: Time | null;
  outcome: 'accepted' | 'failed' | 'blocked' | 'unfinished';
  /** Its change was taken back. */
  undone: boolean;
  agents: AgentReport[];
  /** Its latest run of the checks. */
  checks: CheckReport[];
  verdicts: Verdict[];
  flags: Flag[];
  handbacks: Handback[];
  failure: Failure | null;
}

export interface AgentReport {
  role: Role;
  agent: string;
  model: string | null;
  outcome: AgentEnd['outcome'] | 'unfinished';
  message: string;
  denied: string[];
}

export interface CheckReport extends Omit<CheckResult, 'log' | 'detected'> {
  /** It was red before, or was meant to be. */
  knownRed: boolean;
}

export interface CriterionReport {
  id: string;
  path: string;
  text: string;
  /** `unproven`: a task that cites it is ticked without evidence, was skipped, or is optional and was left out. */
  coverage: Coverage;
  citedBy: { name: string; task: TaskKey | null; standing: Standing }[];
}

export type Coverage = 'verified' | 'unproven' | 'open' | 'uncited';

export type Phase = 'builder' | 'checks' | 'review' | 'waiting';

export const PHASES: readonly Phase[] = ['builder', 'checks', 'review', 'waiting'];

export interface Span {
  phase: Phase;
  /** Null for the checks before the first task. */
  task: TaskKey | null;
  from: Time;
  to: Time;
  label: string;
  /** Checks that were red, a builder that failed, or a review that rejected. */
  failed: boolean;
}

export interface LessonReport {
  kind: Lesson['kind'];
  text: string;
  /** The name of the task that taught it. Null for one that a person or another tool wrote. */
  taughtBy: string | null;
}
