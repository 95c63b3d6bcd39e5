import { isQuestion } from '../dock';
import type { EventOf, ScoutEvent } from '../events';
import { scoutQuestionOf } from '../scout/candidates';
import type { Candidate, Scout } from '../scout/state';
import type { State, Time } from '../state';
import { afterAgent, agentEndOf, supersede, updateRun } from './run';
import { updateScout } from './update';

const NEW_SCOUT: Omit<Scout, 'goal'> = {
  baseline: null,
  agents: [],
  silent: 0,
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
  critiques: [],
  isApproved: false,
  halt: null,
};

export function applyToScout(state: State, event: ScoutEvent & { at: Time }): State {
  if (event.type === 'scout-opened') return { ...state, scout: { ...NEW_SCOUT, goal: event.goal } };
  if (!state.scout) throw new Error('The journal goes on with a Scout loop that it never opened.');
  const update = (change: (scout: Scout) => Partial<Scout>): State => updateScout(state, change);
  switch (event.type) {
    case 'scout-agent-started': {
      const { role, agent, model, tree, log, at: startedAt } = event;
      const run = { role, agent, model, tree, log, startedAt, inWorktree: false, end: null, hasAnswered: false };
      return update(({ agents }) => ({ agents: [...agents, run] }));
    }
    case 'scout-agent-ended':
      return updateRun(
        update((scout) => endAgent(scout, event)),
        (run) => afterAgent(run, event),
      );
    case 'findings-reported': {
      const candidates = event.candidates.map((candidate): Candidate => ({ ...candidate, source: 'scout' }));
      return update((scout) => ({ ...answered(scout), findings: event.summary, candidates }));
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
      return update((scout) => ({ ...answered(scout), plan: { candidate, target, verify, caution } }));
    }
    case 'consent-given':
      return supersede(update(({ consented }) => ({ consented: [...consented, event.command] })));
    case 'scout-verdict':
      return update((scout) => ({ ...answered(scout), ...judge(scout, event) }));
    case 'scout-sent-back':
      return supersede(sendBack(state, event.feedback));
  }
}

function answered({ agents }: Scout): Partial<Scout> {
  return { silent: 0, agents: agents.map((agent) => (agent.end ? agent : { ...agent, hasAnswered: true })) };
}

function endAgent(scout: Scout, event: EventOf<'scout-agent-ended'>): Partial<Scout> {
  const { role, outcome, moved } = event;
  const wasSilent = !scout.agents.at(-1)?.hasAnswered && (outcome === 'finished' || outcome === 'failed');
  const ended = {
    agents: scout.agents.map((agent) => (agent.end ? agent : { ...agent, end: agentEndOf(event) })),
    silent: scout.silent + (wasSilent ? 1 : 0),
  };
  if (moved.length === 0) return ended;
  const reason = moved.map((file) => `- ${file}`).join('\n');
  return { ...ended, isChecked: false, isApproved: false, halt: scout.halt ?? { kind: 'moved', role, reason } };
}

function add({ candidates, chosen }: Scout, candidate: Candidate): Partial<Scout> {
  return {
    candidates: [...candidates, candidate],
    chosen: [...(chosen ?? []), candidates.length + 1],
    isChecked: false,
    isApproved: false,
  };
}

function judge(scout: Scout, { at, by, approved, feedback }: EventOf<'scout-verdict'>): Partial<Scout> {
  if (isQuestion(feedback)) return { halt: { kind: 'question', role: by, reason: feedback } };
  const critiques = [...scout.critiques, { at, approved, feedback }];
  if (approved) return { critiques, isApproved: true };
  const title = "Meet the Critic's objection";
  return {
    critiques,
    ...add(scout, { title, priority: 'HIGH', evidence: feedback, blocking: true, source: 'critic' }),
  };
}

function sendBack(state: State, feedback: string): State {
  const question = scoutQuestionOf(state);
  switch (question?.kind) {
    case 'question': {
      const answers = [...state.answers, { question: question.text, answer: feedback }];
      return updateScout({ ...state, answers }, () => ({ halt: null }));
    }
    case 'choice':
      return updateScout(state, ({ objections, candidates }) => ({
        objections: [...objections, { to: 'scout', about: candidates.map(({ title }) => title).join('\n'), feedback }],
        isChoosing: false,
        findings: null,
        candidates: [],
      }));
    case 'consent':
      return updateScout(state, ({ objections }) => ({
        objections: [...objections, { to: 'planner', about: question.command, feedback }],
        plan: null,
      }));
    case undefined:
      throw new Error('The journal answers a question that the Scout loop never asked.');
  }
}
