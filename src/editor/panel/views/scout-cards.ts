// What the cards say of a Scout loop. The Scout may have read the web, so none of it is rendered as Markdown.
import { iterationsOf, positionOf } from '../../../core/scout/candidates';
import { type IterationPlan, ROLE_TITLES, type Scout, type ScoutAgent } from '../../../core/scout/state';
import type { Attempt, TaskState } from '../../../core/state';
import { deferredCountOf, isAsking, questionOf } from '../../specs/standing';
import type { TrackedSpec } from '../../specs/tracked-spec';
import type { PartCard, Passage, ScoutAsk, ScoutSummary, StageView } from '../view-types';
import { checksOf } from './evidence';
import { agentsOf, auditStageOf, candidateViewsOf, findingsStageOf, plannersAfter, planStageOf } from './scout-tree';
import { counted, joined, nameOf, numbered, spelledOut, withoutMarker } from '../../words';

const SOURCES = { scout: "Scout's evidence", critic: "Critic's objection", checks: 'What the checks said' };

export function scoutSummaryOf(spec: TrackedSpec, scout: Scout): ScoutSummary {
  return {
    goal: scout.goal === nameOf(spec) ? null : scout.goal,
    findings: scout.findings,
    deferred: deferredCountOf(scout),
    hasReport: [...spec.state.pastRuns, spec.state.run].some((run) => run?.end),
    question: askOf(spec, scout),
  };
}

/** For the card of a candidate that is a task. */
export function passagesOf(scout: Scout, task: TaskState, attempt: Attempt | undefined): Passage[] {
  return [...planPassagesOf(attempt?.plan ?? null), ...evidencePassagesOf(scout, positionOf(task))];
}

/** Null for a part that is not there any more. */
export function partCardOf(spec: TrackedSpec, scout: Scout, part: PartCard['part']): PartCard | null {
  const content = contentOf(spec, scout, part);
  const common = { kind: 'part', spec: spec.id, specName: nameOf(spec), part, isAsking: isAsking(spec) } as const;
  return content && { ...common, checks: [], logs: [], deferred: 0, ...content };
}

type Content = Pick<PartCard, 'title' | 'subtitle' | 'tone' | 'passages'> & Partial<PartCard>;

function contentOf(spec: TrackedSpec, scout: Scout, part: PartCard['part']): Content | null {
  switch (part) {
    case 'findings': {
      const stage = ofStage(findingsStageOf(spec, scout), agentsOf(scout, 'scout'));
      const { checks } = checksOf(spec, scout.baseline ?? undefined);
      if (scout.findings === null) return { ...stage, checks, passages: [] };
      const subtitle = counted(scout.candidates.length, 'candidate');
      return { ...stage, checks, subtitle, passages: [{ title: "Scout's summary", text: scout.findings }] };
    }
    case 'plan': {
      const stage = planStageOf(spec, scout);
      const planners = plannersAfter(scout, iterationsOf(spec.state).at(-1)?.attempt.startedAt);
      return stage && { ...ofStage(stage, planners), passages: planPassagesOf(scout.plan) };
    }
    case 'audit': {
      const stage = auditStageOf(spec, scout);
      const passages = scout.critiques.toReversed().map(({ approved, feedback }) => ({
        title: `The Critic ${approved ? 'approved' : 'rejected'}`,
        text: feedback.trim() || 'It gave no comment.',
      }));
      const { checks } = checksOf(spec, scout.finalChecks.at(-1));
      return stage && { ...ofStage(stage, agentsOf(scout, 'critic')), passages, checks };
    }
    default: {
      const view = candidateViewsOf(spec, scout).find(({ position }) => position === part);
      if (!view) return null;
      return {
        title: `${part} ${view.title}`,
        subtitle: joined([view.standing, view.priority]),
        tone: 'neutral',
        passages: evidencePassagesOf(scout, part),
        deferred: view.standing === 'Deferred' ? deferredCountOf(scout) : 0,
      };
    }
  }
}

function ofStage({ label, detail, tone, steps }: StageView, agents: ScoutAgent[]): Omit<Content, 'passages'> {
  const logs = numbered(agents.map(({ role, log }) => ({ label: `${ROLE_TITLES[role]} log`, log })));
  return { title: label, subtitle: detail, tone, logs, feed: steps.find(({ feed }) => feed)?.feed };
}

function planPassagesOf(plan: IterationPlan | null): Passage[] {
  if (!plan) return [];
  const verify =
    plan.verify === null ? [] : [{ title: 'Verification', text: spelledOut(plan.verify), isCommand: true }];
  return [{ title: "Planner's target", text: plan.target }, ...verify];
}

function evidencePassagesOf({ candidates }: Scout, position: number): Passage[] {
  const candidate = candidates[position - 1];
  return candidate ? [{ title: SOURCES[candidate.source], text: candidate.evidence }] : [];
}

function askOf(spec: TrackedSpec, scout: Scout): ScoutAsk | null {
  const question = questionOf(spec);
  switch (question?.kind) {
    case 'choice': {
      const candidates = candidateViewsOf(spec, scout).map((view) => ({
        ...view,
        evidence: scout.candidates[view.position - 1]?.evidence ?? '',
      }));
      return { ...question, candidates };
    }
    case 'consent':
      return { ...question, command: spelledOut(question.command), target: scout.plan?.target ?? '' };
    case 'question':
      return { ...question, asker: ROLE_TITLES[scout.halt?.role ?? 'scout'], text: withoutMarker(question.text) };
    case undefined:
      return null;
  }
}
