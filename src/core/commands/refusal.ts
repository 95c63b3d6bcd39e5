import type { Problem } from '../errors';
import type { NextStep } from '../next-step';

/** It is returned and not thrown, since the panel asks about every command for every task. */
export interface Refusal {
  refusal: Problem;
}

export function refuse(problem: string, ...nextSteps: NextStep[]): Refusal {
  return { refusal: { code: 'not-now', problem, nextSteps } };
}

export function refuseArgument(problem: string, ...nextSteps: NextStep[]): Refusal {
  return { refusal: { code: 'bad-argument', problem, nextSteps } };
}

export const SEE_STATUS: NextStep = { type: 'status' };
export const PAUSE_FIRST: NextStep[] = [
  'Try again once the run is paused or stopped.',
  { type: 'pause' },
  { type: 'stop' },
];
