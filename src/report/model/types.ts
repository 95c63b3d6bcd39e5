// The one model behind the page, the pull request's description and the JSON, which is this model as it stands.
import type { CheckResult, FileChange, Flag } from '../../core/evidence';
import type { ScoutRole } from '../../core/scout/state';
import type { AgentEnd, Failure, Handback, Lesson, Role, TaskKey, Time, Verdict } from '../../core/state';
import type { RunStatus } from '../../status/spec';
import type { TaskStatus } from '../../core/tasks';
import type { Usage } from '../../core/usage';
import type { Diff } from '../input';
import type { Output } from '../../status/scout-outputs';

export interface Report {
  formatVersion: 1;
  spec: { name: string; path: string };
  generatedAt: Time;
  state: RunStatus;
  reason: string | null;
  nextStep: string | null;
  totals: Totals;
  /** By role: each agent that worked, with its model. */
  agents: ByRole<string[]>;
  spend: ByRole<Spend> & { total: Spend };
  /** Null unless the tasks come from a goal. */
  scout: ScoutReport | null;
  tasks: TaskReport[];
  criteria: CriterionReport[];
  timeline: Span[];
  lessons: LessonReport[];
}

/** Only a Scout loop has the three roles more. */
export type ByRole<Value> = Record<Role, Value> & Partial<Record<ScoutRole, Value>>;

export interface ScoutReport {
  goal: string;
  /** `nothing-to-do`: no candidate was HIGH, blocking or picked. */
  stage: 'scouting' | 'choosing' | 'nothing-to-do' | 'working';
  /** The Critic's verdict on the work as it is now. A rejection stands until the Critic approves. */
  criticVerdict: 'approved' | 'rejected' | null;
  deferred: number;
  /** The five outputs, in their order. */
  outputs: Output[];
  /** What its Scouts, Planners and Critics spent, which is part of no task. */
  spend: Spend;
}

export interface Totals {
  /** Optional tasks that were left out do not count. */
  tasks: number;
  done: number;
  verified: number;
  attempts: number;
  /** The distinct files of the tasks' changes in the working tree. It is a lower bound where `hasMoreFiles`, as are the lines. */
  files: number;
  hasMoreFiles: boolean;
  linesAdded: number;
  linesRemoved: number;
  startedAt: Time | null;
  endedAt: Time | null;
  /** The sum over the tasks. */
  elapsedMs: number;
  /** By the clock: time that tasks shared counts once, and a Scout loop's time outside its tasks counts too. */
  wallMs: number;
  /** The most tasks that were worked on at one moment. */
  mostAtOnce: number;
  /** Sums, like `elapsedMs`. */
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
  /** Its change is in a worktree, and not in the working tree. */
  inWorktree: boolean;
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
  /** `recalled`: its change could not be brought in from its worktree, so the task starts again in the main tree. */
  outcome: 'accepted' | 'failed' | 'blocked' | 'recalled' | 'unfinished';
  /** A person took its change back out of the working tree. */
  undone: boolean;
  /** It was built in a worktree. */
  inWorktree: boolean;
  /** That worktree was given up, so its change never reached the working tree. */
  setAside: boolean;
  /** In a Scout loop: what the Planner set. `verify` ran in place of the full checks. */
  plan: { target: string; verify: string | null } | null;
  agents: AgentReport[];
  /** Its latest run of the checks in a worktree, then its latest in the main tree. */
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
  inWorktree: boolean;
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

export type Phase = 'builder' | 'checks' | 'review' | 'waiting' | ScoutRole;

export const TASK_PHASES: readonly Phase[] = ['builder', 'checks', 'review', 'waiting'];

export const SCOUT_PHASES: readonly Phase[] = ['scout', 'planner', 'builder', 'checks', 'review', 'critic', 'waiting'];

export interface Span {
  phase: Phase;
  /** Null for the checks before the first task, and for what a Scout loop does outside its tasks. */
  task: TaskKey | null;
  from: Time;
  to: Time;
  label: string;
  /** Checks that were red, a builder that failed, or a review that rejected. */
  failed: boolean;
  inWorktree: boolean;
}

export interface LessonReport {
  kind: Lesson['kind'];
  text: string;
  /** The name of the task that taught it. Null for one that a person or another tool wrote. */
  taughtBy: string | null;
}
