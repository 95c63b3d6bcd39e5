// An attempt as a list of steps: its builder, its checks and its verdicts, in the order in which they happened.
import { isGreen } from '../../../core/checks';
import type { CheckResult } from '../../../core/evidence';
import type { AgentEnd, AgentRun, Attempt, CheckRun, Failure, Time, Verdict, Work } from '../../../core/state';
import { unfinishedTask } from '../../../core/tasks';
import { feedOf } from '../../specs/activity';
import type { TrackedSpec } from '../../specs/tracked-spec';
import type { AttemptView, StepView, Tone } from '../view-types';
import { msBetween } from '../../../text/format';
import { costOf, durationOf, firstLineOf, joined } from '../../words';

export const FAILURES: Record<Failure['kind'], string> = {
  builder: 'Builder failed',
  flagged: 'Flagged',
  empty: 'Changed nothing',
  checks: 'Checks failed',
  reviewer: 'Rejected by the reviewer',
  person: 'Rejected by you',
  recalled: 'Redone in your working tree',
};

export const ENDINGS: Record<AgentEnd['outcome'], [Tone, string | null]> = {
  finished: ['passed', null],
  failed: ['failed', 'failed'],
  'rate-limited': ['warning', 'rate limited'],
  fatal: ['failed', 'could not work'],
  interrupted: ['neutral', 'interrupted'],
};

type Timed = [Time, StepView];

export function attemptViewOf(spec: TrackedSpec, work: Work, attempt: Attempt): AttemptView {
  const isLive = spec.isLive && attempt.endedAt === null;
  const timed: Timed[] = [
    ...attempt.agents.map((agent): Timed => [agent.startedAt, agentStep(spec, agent, attempt, isLive)]),
    ...attempt.checkRuns.flatMap((run) => checkSteps(run).map((step): Timed => [run.startedAt, step])),
    ...attempt.verdicts.filter(({ by }) => by === 'person').map((each): Timed => [each.at, personStep(each)]),
  ];
  const { landing } = work;
  if (landing && work.attempts.findLast(({ startedAt }) => startedAt <= landing.at) === attempt) {
    timed.push([landing.at, { label: 'Merged', detail: 'into your working tree', tone: 'passed' }]);
  }
  const steps = timed.sort(([a], [b]) => Date.parse(a) - Date.parse(b)).map(([, step]) => step);
  const checking = isLive && checkingOf(spec, work);
  if (checking) steps.push(checking);
  const [tone, outcome] = outcomeOf(work, attempt, isLive);
  if (tone === 'waiting') steps.push({ label: 'You', detail: 'waiting for your verdict', tone });
  return { number: attempt.number, tone, outcome, steps };
}

/** The checks that are running now where this work's files are. */
export function checkingOf({ state, checking }: TrackedSpec, work: Work): StepView | null {
  const isInMain = unfinishedTask(state)?.work === work;
  const since = work.worktree ? work.worktree.checkingSince : isInMain && state.run?.checkingSince;
  if (!since) return null;
  const commands = checking.get(isInMain ? 'main' : state.tasks.findIndex((task) => task.work === work));
  return { label: 'Checks', detail: commands?.join(', ') ?? '', tone: 'live', since };
}

export function outcomeOf(work: Work, attempt: Attempt, isLive: boolean): [Tone, string] {
  const isLast = work.attempts.at(-1) === attempt;
  if (attempt.failure?.kind === 'recalled') return ['neutral', FAILURES.recalled];
  if (isLast && work.undone) return ['neutral', 'Undone'];
  if (isLast && work.tick) return work.tick.forced ? ['warning', 'Forced'] : ['passed', 'Approved'];
  if (attempt.failure?.kind === 'person' && attempt.verdicts.some(isQuestion)) return ['neutral', 'Answered by you'];
  if (attempt.failure) return ['failed', FAILURES[attempt.failure.kind]];
  if (isLast && work.block) return ['failed', 'Blocked'];
  if (attempt.endedAt !== null) return ['neutral', 'Ended'];
  if (attempt.awaitingSince !== null && !attempt.approval) return ['waiting', 'Needs review'];
  return isLive ? ['live', 'Running'] : ['neutral', 'Interrupted'];
}

export function isQuestion({ by, approved, feedback }: Verdict): boolean {
  return !approved && by !== 'person' && feedback.startsWith('BLOCKED:');
}

export function resultOf(result: CheckResult, run: Pick<CheckRun, 'knownRed'>): { tone: Tone; result: string } {
  const time = durationOf(result.durationMs);
  if (result.status === 'no-tests') return { tone: 'neutral', result: 'found no tests' };
  if (result.status === 'flaky') return { tone: 'warning', result: joined(['flaky', time]) };
  if (isGreen(result)) return { tone: 'passed', result: joined(['passed', time]) };
  if (Object.hasOwn(run.knownRed, result.command)) return { tone: 'warning', result: joined(['known red', time]) };
  return { tone: 'failed', result: joined([result.status === 'timeout' ? 'timed out' : 'failed', time]) };
}

function agentStep(spec: TrackedSpec, run: AgentRun, attempt: Attempt, isLive: boolean): StepView {
  const { role, agent, startedAt, end } = run;
  const label = role === 'builder' ? 'Builder' : 'Reviewer';
  if (!end && isLive) return { label, detail: agent, tone: 'live', since: startedAt, feed: feedOf(spec, run) };
  if (!end) return { label, detail: 'interrupted', tone: 'neutral' };
  const spent = [durationOf(msBetween(startedAt, end.at)), costOf(end.usage)];
  const verdict = attempt.verdicts.find(({ by, at }) => by === role && at >= startedAt && at <= end.at);
  if (verdict) {
    const said = verdict.approved ? 'approved' : role === 'builder' ? 'asked a question' : 'rejected';
    return { label, detail: joined([said, ...spent]), tone: verdict.approved ? 'passed' : 'failed' };
  }
  const isSilent = role === 'reviewer' && end.outcome === 'finished';
  const [tone, ending] = isSilent ? (['warning', 'gave no verdict'] as const) : ENDINGS[end.outcome];
  return { label, detail: joined([ending ?? agent, ...spent]), tone };
}

export function checkSteps(run: CheckRun): StepView[] {
  if (run.results.length === 0) return [{ label: 'Checks', detail: 'none found', tone: 'warning' }];
  return run.results.map((each) => {
    const { tone, result } = resultOf(each, run);
    return { label: each.command, detail: joined([result, run.inWorktree && 'in its worktree']), tone };
  });
}

function personStep({ approved, force, feedback }: Verdict): StepView {
  if (approved) return { label: 'You', detail: force ? 'approved by force' : 'approved', tone: 'passed' };
  return { label: 'You', detail: joined(['rejected', firstLineOf(feedback)]), tone: 'failed' };
}
