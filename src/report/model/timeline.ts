// Where the time went.
import { failingChecks } from '../../core/checks';
import { ROLE_TITLES, type Scout } from '../../core/scout/state';
import type { AgentRun, AnyRole, Attempt, CheckRun, Run, State, TaskKey, Time } from '../../core/state';
import { isAwaitingReview, worksOf } from '../../core/tasks';
import { msBetween } from '../../text/format';
import type { Phase, Span } from './types';

/** In order of their start. What has not ended lasts `until`. */
export function timelineOf(state: State, until: Time): Span[] {
  const runs = state.run ? [...state.pastRuns, state.run] : state.pastRuns;
  const spans = state.tasks.flatMap((task) =>
    worksOf(task).flatMap((work) => [
      ...(work.checkpointRun ? [checksSpan(work.checkpointRun, task.key)] : []),
      ...work.attempts.flatMap((attempt) => [
        ...attempt.agents.map((agent) => agentSpan(agent, attempt, task.key, endOf(agent, runs, until))),
        ...attempt.checkRuns.map((checks) => checksSpan(checks, task.key)),
        ...waitForPerson(attempt, task.key, isAwaitingReview(work) ? until : null),
      ]),
    ]),
  );
  if (state.scout) spans.push(...scoutSpans(state.scout, runs, until));
  const agents = spans.filter(({ phase }) => phase !== 'checks' && phase !== 'waiting').sort(byStart);
  for (const run of runs) {
    if (run.baseline && run.baseline !== 'not-needed') {
      spans.push({
        ...checksSpan(run.baseline, null),
        label: state.scout ? 'Checks at the start' : 'Checks before the first task',
      });
    }
    const wait = run === state.run ? run.rateLimit?.wait : undefined;
    for (const { from, to } of [...run.waits, ...(typeof wait === 'object' ? [{ from: wait.from, to: until }] : [])]) {
      const task = agents.findLast((agent) => agent.from <= from)?.task ?? null;
      spans.push(waitSpan(task, from, to, 'Waiting out a rate limit'));
    }
  }
  return spans.sort(byStart);
}

export function phasesOf(spans: readonly Span[]): Record<Phase, number> {
  const phases = { builder: 0, checks: 0, review: 0, waiting: 0, scout: 0, planner: 0, critic: 0 };
  for (const { phase, from, to } of spans) phases[phase] += msBetween(from, to);
  return phases;
}

const byStart = (a: Span, b: Span): number => Date.parse(a.from) - Date.parse(b.from);

/** The end of an agent whose runner crashed is recorded only on recovery, maybe days later, so it gets no time. */
function endOf({ startedAt, end }: AgentRun<AnyRole>, runs: readonly Run[], until: Time): Time {
  if (!end) return until;
  if (end.outcome !== 'interrupted') return end.at;
  const run = runs.findLast((each) => each.startedAt <= startedAt);
  return run?.stop ? end.at : startedAt;
}

function agentSpan(
  { role, startedAt: from, end, inWorktree }: AgentRun,
  attempt: Attempt,
  task: TaskKey,
  to: Time,
): Span {
  const rejected = attempt.verdicts.some(({ by, approved, at }) => by === role && !approved && at >= from && at <= to);
  return {
    phase: role === 'builder' ? 'builder' : 'review',
    task,
    from,
    to,
    label: `${role === 'builder' ? 'Builder' : 'Review'}, attempt ${attempt.number}`,
    failed: rejected || end?.outcome === 'failed' || (role === 'builder' && attempt.failure?.kind === 'flagged'),
    inWorktree,
  };
}

function scoutSpans({ agents, critiques, finalChecks }: Scout, runs: readonly Run[], until: Time): Span[] {
  const consulted = agents.map((agent): Span => {
    const { role, startedAt: from, end } = agent;
    const to = endOf(agent, runs, until);
    const rejected = role === 'critic' && critiques.some(({ approved, at }) => !approved && at >= from && at <= to);
    const failed = rejected || end?.outcome === 'failed';
    return { phase: role, task: null, from, to, label: ROLE_TITLES[role], failed, inWorktree: false };
  });
  return [
    ...consulted,
    ...finalChecks.map((run) => ({ ...checksSpan(run, null), label: 'The full checks at the end' })),
  ];
}

function checksSpan(checks: CheckRun, task: TaskKey | null): Span {
  const failed = failingChecks(checks).length > 0;
  const { startedAt: from, endedAt: to, inWorktree } = checks;
  return { phase: 'checks', task, from, to, label: inWorktree ? 'Checks in a worktree' : 'Checks', failed, inWorktree };
}

/** A person is waited for from the request for their review, or from the block, until their verdict. */
function waitForPerson(attempt: Attempt, task: TaskKey, stillWaitingAt: Time | null): Span[] {
  const verdict = attempt.verdicts.findLast(({ by }) => by === 'person');
  const from = attempt.awaitingSince ?? (verdict ? attempt.endedAt : null);
  const to = verdict?.at ?? attempt.endedAt ?? stillWaitingAt;
  return from && to && from < to ? [waitSpan(task, from, to, 'Waiting for a person')] : [];
}

function waitSpan(task: TaskKey | null, from: Time, to: Time, label: string): Span {
  return { phase: 'waiting', task, from, to, label, failed: false, inWorktree: false };
}
