// The rows of a Scout loop: its findings, its candidates, its iterations and its audit.
import type { Time } from '../../../core/state';
import type { AgentStatus } from '../../../status/agent';
import type { Tone } from '../../../status/labels';
import type { CandidateStatus, ScoutStatus } from '../../../status/scout';
import { count, firstLine } from '../../../text/format';
import { requestAbout } from '../../specs/attention';
import type { TrackedSpec } from '../../specs/tracked-spec';
import { joined } from '../../words';
import type { CandidateView, ScoutTree, StageView, StepView } from '../view-types';
import { agentStep, attemptViewOf, checkSteps, runningChecksStep } from './steps';

export function scoutTreeOf(spec: TrackedSpec, scout: ScoutStatus): ScoutTree {
  const stages = [...iterationStagesOf(spec), planStageOf(spec, scout), auditStageOf(spec, scout)];
  const rest = scout.candidates.filter((candidate) => !scout.workOrder.includes(candidate));
  return {
    findings: findingsStageOf(spec, scout),
    candidates: (scout.chosen ? [...scout.workOrder, ...rest] : scout.candidates).map((each) =>
      candidateViewOf(each, scout),
    ),
    stages: stages.filter((stage) => stage !== null),
  };
}

export function candidateViewOf(candidate: CandidateStatus, { chosen }: ScoutStatus): CandidateView {
  const { position, title, rank, isUrgent, isDeferred, task } = candidate;
  const choice = chosen ? (isDeferred ? 'Deferred' : 'Chosen') : 'Proposed';
  return { position, title, priority: rank, isUrgent, choice, task: task?.key ?? null };
}

export function findingsStageOf(spec: TrackedSpec, scout: ScoutStatus): StageView {
  const steps = [
    ...(scout.baseline ? checkSteps(scout.baseline) : []),
    ...agentsOf(spec, 'scout').map((agent) => agentStep(spec, agent)),
    ...(scout.findings === null ? runningChecks(spec) : []),
  ];
  const [tone, detail]: [Tone, string] =
    scout.findings === null
      ? unfinished(steps)
      : ['passed', joined([count(scout.candidates.length, 'candidate'), firstLine(scout.findings)])];
  return { label: 'Findings', detail, tone, steps, opens: { part: 'findings' } };
}

function iterationStagesOf(spec: TrackedSpec): StageView[] {
  const { attempts } = spec.status;
  return attempts.map(({ task, attempt }, index) => {
    const { tone, outcome, steps } = attemptViewOf(spec, attempt);
    const planners = agentsOf(spec, 'planner', attempts[index - 1]?.attempt.startedAt).filter(
      ({ startedAt }) => startedAt <= attempt.startedAt,
    );
    return {
      label: `Iteration ${index + 1}`,
      detail: joined([outcome, `candidate ${task.name}`]),
      tone,
      steps: [...planners.map((agent) => agentStep(spec, agent)), ...steps],
      opens: { task: task.key, attempt: attempt.number },
    };
  });
}

/** The iteration that has a Planner and no builder yet. */
export function planStageOf(spec: TrackedSpec, { plan }: ScoutStatus): StageView | null {
  const steps = nextPlanners(spec).map((agent) => agentStep(spec, agent));
  if (steps.length === 0) return null;
  const { text, tone: planned } = requestAbout(spec, null)?.label ?? { text: 'Planned', tone: 'neutral' };
  const [tone, detail]: [Tone, string] = plan ? [planned, `${text} · candidate ${plan.candidate}`] : unfinished(steps);
  return { label: `Iteration ${spec.status.attempts.length + 1}`, detail, tone, steps, opens: { part: 'plan' } };
}

/** The audit lists the full checks and the Critic's runs, which follow whenever every candidate is done. */
export function auditStageOf(spec: TrackedSpec, scout: ScoutStatus): StageView | null {
  const { tasks, done } = spec.status.totals;
  const timed = [
    ...scout.finalChecks.map((run) => ({ at: run.startedAt, steps: checkSteps(run) })),
    ...agentsOf(spec, 'critic').map((agent) => ({ at: agent.startedAt, steps: [agentStep(spec, agent)] })),
  ];
  const steps = [
    ...timed.sort((a, b) => a.at.localeCompare(b.at)).flatMap((each) => each.steps),
    ...(tasks > 0 && done === tasks ? runningChecks(spec) : []),
  ];
  if (steps.length === 0) return null;
  const otherwise: [Tone, string] = steps.at(-1)?.tone === 'failed' ? ['failed', 'Not passed'] : unfinished(steps);
  const [tone, detail]: [Tone, string] =
    scout.criticVerdict === 'approved' ? ['passed', 'The Critic approves'] : otherwise;
  return { label: 'Audit', detail, tone, steps, opens: { part: 'audit' } };
}

export function agentsOf({ status }: TrackedSpec, role: string, after: Time = ''): AgentStatus[] {
  return status.agents.filter((agent) => agent.role === role && agent.startedAt > after);
}

export function nextPlanners(spec: TrackedSpec): AgentStatus[] {
  return agentsOf(spec, 'planner', spec.status.attempts.at(-1)?.attempt.startedAt);
}

function unfinished(steps: StepView[]): [Tone, string] {
  return steps.some(({ tone }) => tone === 'live') ? ['live', 'Running'] : ['neutral', 'Not finished'];
}

function runningChecks({ status }: TrackedSpec): StepView[] {
  return status.checking ? [runningChecksStep(status.checking)] : [];
}
