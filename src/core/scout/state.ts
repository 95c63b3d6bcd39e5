// What is known about a Scout loop, beyond its tasks. Each candidate that is worked on is a task, whose id is its position.
import type { AgentRun, CheckRun, Time } from '../state';

export type ScoutRole = 'scout' | 'planner' | 'critic';

export const ROLE_TITLES: Record<ScoutRole, string> = { scout: 'Scout', planner: 'Planner', critic: 'Critic' };

export const DEFAULT_SCOUT_ITERATIONS = 3;

export interface Scout {
  goal: string;
  /** The checks before the Scout looked. */
  baseline: CheckRun | null;
  /** Its Scouts, Planners and Critics. */
  agents: ScoutAgent[];
  /** How many in a row have ended without calling their tool. */
  silent: number;
  /** The Scout's summary. Null until it has reported. */
  findings: string | null;
  /** A candidate's position is its index plus 1. */
  candidates: Candidate[];
  /** The run has asked the person to pick the candidates. */
  isChoosing: boolean;
  /** The positions to work on. Null until that is settled. */
  chosen: number[] | null;
  /** The person gave their order, and the Planner keeps to it. */
  isOrdered: boolean;
  /** How many of the chosen ones have been written to the task file. */
  listed: number;
  /** For the attempt that is to come. */
  plan: IterationPlan | null;
  /** The commands that the person has agreed to. */
  consented: string[];
  /** What the person turned down, and why. */
  objections: { to: ScoutRole; about: string; feedback: string }[];
  finalChecks: CheckRun[];
  /** The last of `finalChecks` is from this run, and no task has changed since. */
  isChecked: boolean;
  critiques: { at: Time; approved: boolean; feedback: string }[];
  /** The Critic has approved the tasks as they are now. */
  isApproved: boolean;
  /** Why the run has to end for a person. */
  halt: { kind: 'question' | 'moved'; role: ScoutRole; reason: string } | null;
}

export type ScoutAgent = AgentRun<ScoutRole> & {
  /** It has made the one call that its role is for. */
  hasAnswered: boolean;
};

export interface Candidate {
  title: string;
  priority: 'HIGH' | 'MEDIUM' | 'LOW';
  evidence: string;
  /** It stands in the way of the goal, whatever its priority. */
  blocking: boolean;
  /** A Critic's rejection and red checks at the end become candidates too. */
  source: 'scout' | 'critic' | 'checks';
}

export interface IterationPlan {
  candidate: number;
  target: string;
  /** The command that runs in place of the full checks. */
  verify: string | null;
  /** Why that command needs the person's consent. */
  caution: string | null;
}
