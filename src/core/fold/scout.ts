import type { ScoutEvent } from '../events';
import { specRequestOf } from '../requests';
import type { Candidate } from '../scout/types';
import type { Scout, State, Verdict } from '../state';
import { markEndOutdated } from './run';
import { type Handlers, updateAgent, updateScout } from './update';

const NEW_SCOUT: Omit<Scout, 'goal'> = {
  baseline: null,
  findings: null,
  candidates: [],
  isChoosing: false,
  chosen: null,
  isOrdered: false,
  listed: 0,
  plan: null,
  consented: [],
  objections: [],
  finalChecks: [],
  isChecked: false,
  isApproved: false,
};

export const SCOUT_HANDLERS: Handlers<ScoutEvent> = {
  'scout-opened': (state, { goal }) => ({ ...state, scout: { ...NEW_SCOUT, goal } }),
  'findings-reported': (state, { summary, candidates: found }) => {
    const candidates = found.map((candidate): Candidate => ({ ...candidate, source: 'scout' }));
    return answered(updateScout(state, () => ({ findings: summary, candidates })));
  },
  'choice-requested': (state) => updateScout(state, () => ({ isChoosing: true })),
  'candidates-chosen': (state, { positions, isOrdered }) =>
    markEndOutdated(updateScout(state, () => ({ isChoosing: false, chosen: positions, isOrdered }))),
  'candidate-added': (state, { candidate }) => updateScout(state, (scout) => add(scout, candidate)),
  'candidates-listed': (state) => updateScout(state, ({ chosen }) => ({ listed: chosen?.length ?? 0 })),
  'iteration-planned': (state, { candidate, target, verify, caution }) =>
    answered(updateScout(state, () => ({ plan: { candidate, target, verify, caution } }))),
  'consent-given': (state, { command }) =>
    markEndOutdated(updateScout(state, ({ consented }) => ({ consented: [...consented, command] }))),
};

function answered(state: State): State {
  return updateAgent(state, null, () => ({ hasAnswered: true }));
}

function add({ candidates, chosen }: Scout, candidate: Candidate): Partial<Scout> {
  return {
    candidates: [...candidates, candidate],
    chosen: [...(chosen ?? []), candidates.length + 1],
    isChecked: false,
    isApproved: false,
  };
}

/** The Critic's rejection becomes the next candidate. */
export function afterCritic(state: State, { approved, feedback }: Verdict): State {
  const title = "Meet the Critic's objection";
  const objection: Candidate = { title, priority: 'HIGH', evidence: feedback, blocking: true, source: 'critic' };
  return updateScout(state, (scout) => (approved ? { isApproved: true } : add(scout, objection)));
}

/** The person turns down the Scout's candidates, or the Planner's command. */
export function sendBack(state: State, feedback: string): State {
  const request = specRequestOf(state);
  switch (request?.kind) {
    case 'choice':
      return updateScout(state, ({ objections, candidates }) => ({
        objections: [...objections, { to: 'scout', about: candidates.map(({ title }) => title).join('\n'), feedback }],
        isChoosing: false,
        findings: null,
        candidates: [],
      }));
    case 'consent':
      return updateScout(state, ({ objections }) => ({
        objections: [...objections, { to: 'planner', about: request.command, feedback }],
        plan: null,
      }));
    default:
      throw new Error('The journal answers a question that the Scout loop never asked.');
  }
}
