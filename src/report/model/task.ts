// The evidence of one task.
import type { Attempt, CheckRun, TaskState, Work } from '../../core/state';
import { attemptsOf, changeOf, latestKeptWork, taskStatusOf, worksOf } from '../../core/tasks';
import { msBetween } from '../../text/format';
import type { Box, Diff } from '../input';
import { concernsOf } from './concerns';
import { type Period, periodsOf } from './periods';
import { spendOf } from './spend';
import type { Standings } from './standing';
import { phasesOf } from './timeline';
import type { AttemptReport, CheckReport, Span, TaskReport } from './types';

export interface TaskSources {
  live: boolean;
  standings: Standings;
  boxes: readonly Box[];
  parent: Box | undefined;
  spans: readonly Span[];
  diff: Diff | undefined;
}

export function reportTask(task: TaskState, { live, standings, boxes, parent, spans, diff }: TaskSources): TaskReport {
  const { name, title } = task.unit;
  const standing = standings.ofTask(task);
  const work = latestKeptWork(task);
  const change = work && changeOf(work);
  const checks = reportChecks(work?.attempts.flatMap(({ checkRuns }) => checkRuns).at(-1) ?? work?.checkpointRun);
  const builders = (work?.attempts ?? []).flatMap(({ agents }) => agents).filter(({ role }) => role === 'builder');
  return {
    key: task.key,
    name,
    title,
    state: taskStatusOf(task, live),
    standing,
    parent: parent ? { name: parent.name, title: parent.title } : null,
    subtasks: boxes
      .filter((box) => box.name !== name || box.title !== title)
      .map((box) => ({ name: box.name, title: box.title, standing: standings.ofBox(box) })),
    concerns: concernsOf(name, standing, work, checks),
    summary: builders.findLast(({ end }) => end?.outcome === 'finished')?.end?.message ?? '',
    approvedBy: approversOf(task.work),
    ...timesOf(periodsOf(task, spans)),
    phasesMs: phasesOf(spans),
    spend: spendOf(attemptsOf(task).flatMap(({ agents }) => agents)),
    checks,
    attempts: worksOf(task).flatMap((each) => each.attempts.map((attempt) => reportAttempt(attempt, each))),
    inWorktree: Boolean(work?.worktree),
    files: change?.files ?? [],
    fileCount: change?.fileCount ?? 0,
    editedTests: change?.editedTests ?? [],
    outsideEdits: change?.outside ?? [],
    diff: work && diff?.text ? diff : null,
    commit: work?.tick?.commit ?? null,
  };
}

function approversOf(work: Work | null): TaskReport['approvedBy'] {
  if (!work?.tick) return [];
  const attempt = work.attempts.at(-1);
  const approvers: TaskReport['approvedBy'] = attempt?.review?.approved ? ['reviewer'] : [];
  if (attempt?.verdicts.findLast(({ by }) => by === 'person')?.approved) approvers.push('person');
  return approvers.length === 0 && work.tick.verified ? ['checks'] : approvers;
}

function timesOf(periods: readonly Period[]): Pick<TaskReport, 'startedAt' | 'endedAt' | 'elapsedMs'> {
  return {
    startedAt: periods[0]?.from ?? null,
    endedAt: periods.at(-1)?.to ?? null,
    elapsedMs: periods.length > 0 ? periods.reduce((sum, { from, to }) => sum + msBetween(from, to), 0) : null,
  };
}

function reportAttempt(attempt: Attempt, work: Work): AttemptReport {
  return {
    number: attempt.number,
    startedAt: attempt.startedAt,
    endedAt: attempt.endedAt,
    outcome: outcomeOf(attempt, work),
    undone: work.undone && !work.worktree,
    inWorktree: attempt.agents.some(({ role, inWorktree }) => role === 'builder' && inWorktree),
    setAside: work.undone && work.worktree !== null,
    plan: attempt.plan && { target: attempt.plan.target, verify: attempt.plan.verify },
    agents: attempt.agents.map(({ role, agent, model, end }) => ({
      role,
      agent,
      model,
      outcome: end?.outcome ?? 'unfinished',
      message: end?.message ?? '',
      denied: end?.denied ?? [],
    })),
    checks: [true, false].flatMap((place) =>
      reportChecks(attempt.checkRuns.findLast(({ inWorktree }) => inWorktree === place)),
    ),
    verdicts: attempt.verdicts,
    flags: attempt.change?.flags ?? [],
    handbacks: attempt.handbacks,
    failure: attempt.failure,
  };
}

function outcomeOf(attempt: Attempt, work: Work): AttemptReport['outcome'] {
  const isLast = attempt === work.attempts.at(-1);
  if (isLast && work.tick) return 'accepted';
  if (attempt.failure) return attempt.failure.kind === 'recalled' ? 'recalled' : 'failed';
  return isLast && work.block ? 'blocked' : 'unfinished';
}

function reportChecks(run: CheckRun | null | undefined): CheckReport[] {
  if (!run) return [];
  return run.results.map(({ command, status, exitCode, durationMs, output }) => {
    const knownRed = Object.hasOwn(run.knownRed, command);
    return { command, status, exitCode, durationMs, output, knownRed, inWorktree: run.inWorktree };
  });
}
