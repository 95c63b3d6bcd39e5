// The rows of a Scout loop: its findings, its candidates, its iterations and its audit.
import { isUrgent, iterationsOf, positionOf, runningScoutAgent } from '../../../core/scout/candidates';
import { ROLE_TITLES, type Scout, type ScoutAgent, type ScoutRole } from '../../../core/scout/state';
import type { CheckRun, Time } from '../../../core/state';
import { isOpen, countedTasks, worksOf } from '../../../core/tasks';
import { feedOf } from '../../specs/activity';
import { questionOf } from '../../specs/standing';
import type { TrackedSpec } from '../../specs/tracked-spec';
import type { CandidateView, ScoutTree, StageView, StepView, Tone } from '../view-types';
import { attemptViewOf, checkSteps, ENDINGS } from './steps';
import { msBetween } from '../../../text/format';
import { costOf, counted, durationOf, firstLineOf, joined } from '../../words';

export function scoutTreeOf(spec: TrackedSpec, scout: Scout): ScoutTree {
  const stages = [...iterationStagesOf(spec, scout), planStageOf(spec, scout), auditStageOf(spec, scout)];
  return {
    findings: findingsStageOf(spec, scout),
    candidates: candidateViewsOf(spec, scout),
    stages: stages.filter((stage) => stage !== null),
  };
}

/** Those that are worked on come first, in their order. */
export function candidateViewsOf({ state }: TrackedSpec, { candidates, chosen }: Scout): CandidateView[] {
  const tasks = new Map(countedTasks(state).map((task) => [positionOf(task), task.key]));
  const views = candidates.map((candidate, index): CandidateView => {
    const position = index + 1;
    return {
      position,
      title: candidate.title,
      priority: candidate.blocking ? `${candidate.priority}, blocking` : candidate.priority,
      isUrgent: isUrgent(candidate),
      standing: chosen ? (chosen.includes(position) ? 'Chosen' : 'Deferred') : 'Proposed',
      task: tasks.get(position) ?? null,
    };
  });
  const rankOf = ({ position }: CandidateView): number =>
    chosen?.includes(position) ? chosen.indexOf(position) : candidates.length;
  return views.sort((a, b) => rankOf(a) - rankOf(b));
}

export function findingsStageOf(spec: TrackedSpec, scout: Scout): StageView {
  const steps = [
    ...(scout.baseline ? checkSteps(scout.baseline) : []),
    ...agentsOf(scout, 'scout').map((agent) => agentStep(spec, agent)),
    ...(scout.findings === null ? runningChecks(spec) : []),
  ];
  const [tone, detail]: [Tone, string] =
    scout.findings === null
      ? unfinished(steps)
      : ['passed', joined([counted(scout.candidates.length, 'candidate'), firstLineOf(scout.findings)])];
  return { label: 'Findings', detail, tone, steps, opens: { part: 'findings' } };
}

function iterationStagesOf(spec: TrackedSpec, scout: Scout): StageView[] {
  const iterations = iterationsOf(spec.state);
  return iterations.flatMap(({ position, attempt }, index) => {
    const task = spec.state.tasks.find((each) => worksOf(each).some((work) => work.attempts.includes(attempt)));
    const work = task && worksOf(task).find((each) => each.attempts.includes(attempt));
    if (!work) return [];
    const { tone, outcome, steps } = attemptViewOf(spec, work, attempt);
    const planners = plannersAfter(scout, iterations[index - 1]?.attempt.startedAt).filter(
      ({ startedAt }) => startedAt <= attempt.startedAt,
    );
    return {
      label: `Iteration ${index + 1}`,
      detail: joined([outcome, `candidate ${position}`]),
      tone,
      steps: [...planners.map((agent) => agentStep(spec, agent)), ...steps],
      opens: { task: task.key, attempt: attempt.number },
    };
  });
}

/** The iteration that has a Planner and no builder yet. */
export function planStageOf(spec: TrackedSpec, scout: Scout): StageView | null {
  const iterations = iterationsOf(spec.state);
  const steps = plannersAfter(scout, iterations.at(-1)?.attempt.startedAt).map((agent) => agentStep(spec, agent));
  if (steps.length === 0) return null;
  const isAsking = questionOf(spec)?.kind === 'consent';
  const [tone, detail]: [Tone, string] = scout.plan
    ? [
        isAsking ? 'waiting' : 'neutral',
        `${isAsking ? 'Consent needed' : 'Planned'} · candidate ${scout.plan.candidate}`,
      ]
    : unfinished(steps);
  return { label: `Iteration ${iterations.length + 1}`, detail, tone, steps, opens: { part: 'plan' } };
}

/** The full checks and the Critic, each time that the list was done. */
export function auditStageOf(spec: TrackedSpec, scout: Scout): StageView | null {
  const tasks = countedTasks(spec.state);
  const timed = [
    ...scout.finalChecks.map((run: CheckRun) => ({ at: run.startedAt, steps: checkSteps(run) })),
    ...agentsOf(scout, 'critic').map((agent) => ({ at: agent.startedAt, steps: [criticStep(spec, scout, agent)] })),
  ];
  const steps = [
    ...timed.sort((a, b) => a.at.localeCompare(b.at)).flatMap((each) => each.steps),
    ...(tasks.length > 0 && !tasks.some(isOpen) ? runningChecks(spec) : []),
  ];
  if (steps.length === 0) return null;
  const isSentBack = steps.at(-1)?.tone === 'failed';
  const [tone, detail]: [Tone, string] = scout.isApproved
    ? ['passed', 'The Critic approves']
    : isSentBack
      ? ['failed', 'Not passed']
      : unfinished(steps);
  return { label: 'Audit', detail, tone, steps, opens: { part: 'audit' } };
}

export function agentsOf({ agents }: Scout, role: ScoutRole): ScoutAgent[] {
  return agents.filter((agent) => agent.role === role);
}

export function plannersAfter(scout: Scout, time: Time = ''): ScoutAgent[] {
  return agentsOf(scout, 'planner').filter(({ startedAt }) => startedAt > time);
}

function unfinished(steps: StepView[]): [Tone, string] {
  return steps.some(({ tone }) => tone === 'live') ? ['live', 'Running'] : ['neutral', 'Not finished'];
}

function runningChecks({ status: { step }, checking }: TrackedSpec): StepView[] {
  if (step?.kind !== 'checks') return [];
  return [{ label: 'Checks', detail: checking.get('main')?.join(', ') ?? '', tone: 'live', since: step.since }];
}

function agentStep(spec: TrackedSpec, run: ScoutAgent, said?: [Tone, string]): StepView {
  const { role, agent, startedAt, end, hasAnswered } = run;
  const label = ROLE_TITLES[role];
  if (spec.isLive && run === runningScoutAgent(spec.state))
    return { label, detail: agent, tone: 'live', since: startedAt, feed: feedOf(spec, run) };
  if (!end) return { label, detail: 'interrupted', tone: 'neutral' };
  const isSilent = !hasAnswered && end.outcome === 'finished';
  const [tone, ending] = said ?? (isSilent ? ['warning', 'gave no answer'] : ENDINGS[end.outcome]);
  return {
    label,
    detail: joined([ending ?? agent, durationOf(msBetween(startedAt, end.at)), costOf(end.usage)]),
    tone,
  };
}

function criticStep(spec: TrackedSpec, { critiques }: Scout, run: ScoutAgent): StepView {
  const critique = critiques.find(({ at }) => at >= run.startedAt && at <= (run.end?.at ?? ''));
  return agentStep(spec, run, critique && (critique.approved ? ['passed', 'approved'] : ['failed', 'rejected']));
}
