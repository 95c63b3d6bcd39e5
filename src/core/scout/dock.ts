// What the Scout and the Planner may tell the loop.
import { type DockResult, refuseSecondAnswer } from '../dock';
import type { State } from '../state';
import { plannable, positionOf } from './candidates';
import type { Candidate } from './types';
import { isNarrowedCheck } from './verify';

export function reportFindings(
  state: State,
  findings: { summary: string; candidates: Omit<Candidate, 'source'>[] },
): DockResult {
  const refusal = refuseSecondAnswer(state, 'scout', null);
  return refusal ? { refusal } : { event: { type: 'findings-reported', ...findings } };
}

/** `checks` are the project's own, configured or detected. */
export function planIteration(
  state: State,
  input: { candidate: number; target: string; verify?: string | null; caution?: string | null },
  checks: readonly string[],
): DockResult {
  const refusal = refuseSecondAnswer(state, 'planner', null);
  if (refusal) return { refusal };
  const { candidate, target } = input;
  const open = plannable(state).map(positionOf);
  if (!open.includes(candidate))
    return { refusal: `Candidate ${candidate} cannot be worked on now. Call again with one of: ${open.join(', ')}.` };
  const verify = input.verify?.trim() || null;
  // The person has to see exactly what would run.
  if (verify !== null && /[\p{C}\p{Zl}\p{Zp}]/u.test(verify))
    return { refusal: 'Call again with a "verify" that is one line, and has no invisible character.' };
  const isForeign = verify !== null && !isNarrowedCheck(verify, checks);
  const caution =
    (verify !== null && input.caution?.trim()) ||
    (isForeign ? "It is not one of the project's checks with plain arguments." : null);
  return { event: { type: 'iteration-planned', candidate, target, verify, caution } };
}
