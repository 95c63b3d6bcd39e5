// Questions about a Scout loop that the fold, `decide` and `status` all ask.
import type { RoleName, Scout, State, TaskState } from '../state';
import { isWorkable, tasksInScope } from '../tasks';
import type { Candidate } from './types';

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

/** The role that a run would start first. */
export function firstScoutRole(state: State, { findings, chosen, listed }: Scout): RoleName {
  if (findings === null) return 'scout';
  return !chosen || listed < chosen.length || plannable(state).length > 0 ? 'planner' : 'critic';
}
