// Questions about a Scout loop that the fold, `decide` and the views all ask.
import type { Attempt, State, TaskState, Work } from '../state';
import { isWorkable, tasksInScope, worksOf } from '../tasks';
import type { Candidate, Scout, ScoutAgent } from './state';

export function isUrgent({ priority, blocking }: Candidate): boolean {
  return priority === 'HIGH' || blocking;
}

export function urgentPositions({ candidates }: Scout): number[] {
  return candidates.flatMap((candidate, index) => (isUrgent(candidate) ? index + 1 : []));
}

/** The candidates that are not worked on, with their positions. */
export function deferredCandidates(scout: Scout): (Candidate & { position: number })[] {
  const chosen = scout.chosen ?? urgentPositions(scout);
  return scout.candidates
    .map((candidate, index) => ({ ...candidate, position: index + 1 }))
    .filter(({ position }) => !chosen.includes(position));
}

export function positionOf({ unit }: TaskState): number {
  return Number(unit.id);
}

/** The tasks among which the Planner picks. */
export function plannable(state: State): TaskState[] {
  const open = tasksInScope(state).filter(isWorkable);
  return state.scout?.isOrdered ? open.slice(0, 1) : open;
}

export interface Iteration {
  position: number;
  attempt: Attempt;
  /** How it ended, in a few words. */
  outcome: string;
}

/** Every attempt at every candidate, oldest first. */
export function iterationsOf({ tasks }: State): Iteration[] {
  const all = tasks.flatMap((task) =>
    worksOf(task).flatMap((work) =>
      work.attempts.map((attempt) => ({ position: positionOf(task), attempt, outcome: outcomeOf(work, attempt) })),
    ),
  );
  return all.sort((a, b) => a.attempt.startedAt.localeCompare(b.attempt.startedAt));
}

function outcomeOf({ attempts, tick, block, undone }: Work, attempt: Attempt): string {
  const isLast = attempt === attempts.at(-1);
  if (isLast && undone) return 'undone';
  if (isLast && tick)
    return tick.handbacks.length > 0 ? 'left to a person' : `approved${tick.verified ? '' : ', unverified'}`;
  if (isLast && block) return 'blocked';
  if (!attempt.failure) return 'unfinished';
  return attempt.failure.kind === 'reviewer' || attempt.failure.kind === 'person' ? 'rejected' : 'failed';
}

export function runningScoutAgent({ scout }: State): ScoutAgent | undefined {
  const agent = scout?.agents.at(-1);
  return agent?.end ? undefined : agent;
}

export type ScoutQuestion =
  { kind: 'choice' } | { kind: 'consent'; command: string; caution: string } | { kind: 'question'; text: string };

/** What the loop needs from the person that is not about one task. */
export function scoutQuestionOf(state: State): ScoutQuestion | null {
  const { scout } = state;
  if (!scout || runningScoutAgent(state)) return null;
  if (scout.halt?.kind === 'question') return { kind: 'question', text: scout.halt.reason };
  if (scout.isChoosing) return { kind: 'choice' };
  const { verify = null, caution = null } = scout.plan ?? {};
  const isOpen = verify !== null && caution !== null && !scout.consented.includes(verify);
  return isOpen ? { kind: 'consent', command: verify, caution } : null;
}
