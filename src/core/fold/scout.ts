import type { ScoutEvent } from '../events';
import { specRequestOf } from '../requests';
import type { Candidate } from '../scout/types';
import type { Scout, State, Time, Verdict } from '../state';
import { supersede } from './run';
import { updateAgent, updateScout } from './update';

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

export function applyToScout(state: State, event: ScoutEvent & { at: Time }): State {
  if (event.type === 'scout-opened') return { ...state, scout: { ...NEW_SCOUT, goal: event.goal } };
  if (!state.scout) throw new Error('The journal continues with a Scout loop that it never opened.');
  const update = (change: (scout: Scout) => Partial<Scout>): State => updateScout(state, change);
  switch (event.type) {
    case 'findings-reported': {
      const candidates = event.candidates.map((candidate): Candidate => ({ ...candidate, source: 'scout' }));
      return answered(update(() => ({ findings: event.summary, candidates })));
    }
    case 'choice-requested':
      return update(() => ({ isChoosing: true }));
    case 'candidates-chosen':
      return supersede(update(() => ({ isChoosing: false, chosen: event.positions, isOrdered: event.isOrdered })));
    case 'candidate-added':
      return update((scout) => add(scout, event.candidate));
    case 'candidates-listed':
      return update(({ chosen }) => ({ listed: chosen?.length ?? 0 }));
    case 'iteration-planned': {
      const { candidate, target, verify, caution } = event;
      return answered(update(() => ({ plan: { candidate, target, verify, caution } })));
    }
    case 'consent-given':
      return supersede(update(({ consented }) => ({ consented: [...consented, event.command] })));
  }
}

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
