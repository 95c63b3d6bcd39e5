// What the Scout, the Planner and the Critic may tell the loop.
import { isQuestion, refuseVerdict, type DockResult } from '../dock';
import type { State } from '../state';
import { plannable, positionOf, runningScoutAgent } from './candidates';
import type { Candidate, ScoutRole } from './state';
import { isNarrowedCheck } from './verify';

function refuseTurn(state: State, role: ScoutRole): string | null {
  const agent = runningScoutAgent(state);
  if (agent?.role !== role) return `This ${role}'s turn is over.`;
  return agent.hasAnswered ? 'Your answer was already given, and it stands. Do nothing more.' : null;
}

export function reportFindings(
  state: State,
  findings: { summary: string; candidates: Omit<Candidate, 'source'>[] },
): DockResult {
  const refusal = refuseTurn(state, 'scout');
  return refusal ? { refusal } : { event: { type: 'findings-reported', ...findings } };
}

/** `checks` are the project's own, configured or detected. */
export function planIteration(
  state: State,
  input: { candidate: number; target: string; verify?: string | null; caution?: string | null },
  checks: readonly string[],
): DockResult {
  const refusal = refuseTurn(state, 'planner');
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

/** The Critic's verdict, or a question from any of the three. */
export function scoutDock(
  state: State,
  by: ScoutRole,
  input: { approved: boolean; feedback?: string | null },
): DockResult {
  const { approved } = input;
  const feedback = input.feedback ?? '';
  const isOutOfRole = by !== 'critic' && (approved || !isQuestion(feedback));
  const ownTool = by === 'scout' ? 'ralph_loop_findings' : 'ralph_loop_plan';
  const refusal =
    refuseTurn(state, by) ??
    (isOutOfRole ? `Answer with ${ownTool}. This tool is only for feedback that starts with "BLOCKED:".` : null) ??
    refuseVerdict(approved, feedback);
  return refusal ? { refusal } : { event: { type: 'scout-verdict', by, approved, feedback } };
}
