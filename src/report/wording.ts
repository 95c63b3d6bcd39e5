// The words that the page and the pull request's description share.
import { ROLE_TITLES } from '../core/scout/state';
import type { Failure, Verdict } from '../core/state';
import type { RunStatus } from '../status/spec';
import { tokensOf } from '../core/usage';
import { count, duration } from '../text/format';
import type {
  AttemptReport,
  CheckReport,
  Coverage,
  Phase,
  Report,
  ScoutReport,
  Spend,
  Standing,
  TaskReport,
} from './model/types';

export type Tone = 'good' | 'warn' | 'bad' | 'busy' | 'quiet';

export interface Label {
  text: string;
  tone: Tone;
}

const label = (text: string, tone: Tone): Label => ({ text, tone });

const STATES: Record<RunStatus, Label> = {
  complete: label('Complete', 'good'),
  idle: label('Not finished', 'quiet'),
  running: label('Running', 'busy'),
  'awaiting-review': label('Awaiting review', 'busy'),
  'rate-limited': label('Rate limited', 'warn'),
  paused: label('Paused', 'quiet'),
  blocked: label('Blocked', 'bad'),
  limit: label('Limit reached', 'warn'),
  stopped: label('Stopped', 'warn'),
  interrupted: label('Interrupted', 'bad'),
};

export function stateLabel({ state, scout }: Report): Label {
  return state === 'idle' && scout?.stage === 'nothing-to-do' ? label('Nothing to do', 'quiet') : STATES[state];
}

export const STANDINGS: Record<Standing, Label> = {
  verified: label('Verified', 'good'),
  unverified: label('Unverified', 'warn'),
  'by-hand': label('Ticked by hand', 'warn'),
  forced: label('Forced', 'bad'),
  skipped: label('Skipped', 'warn'),
  'handed-back': label('Left to a person', 'warn'),
  blocked: label('Blocked', 'bad'),
  'awaiting-review': label('Awaiting review', 'busy'),
  running: label('Running', 'busy'),
  open: label('Open', 'quiet'),
  'left-out': label('Optional', 'quiet'),
};

export const COVERAGES: Record<Coverage, Label> = {
  verified: label('Verified', 'good'),
  unproven: label('Unproven', 'warn'),
  open: label('Open', 'quiet'),
  uncited: label('Not cited', 'bad'),
};

export const PHASE_NAMES: Record<Phase, string> = {
  builder: 'Builder',
  checks: 'Checks',
  review: 'Review',
  waiting: 'Waiting',
  ...ROLE_TITLES,
};

export const AUTHORS: Record<Verdict['by'] | 'checks', string> = {
  builder: 'the builder',
  reviewer: 'the reviewer',
  person: 'a person',
  checks: 'the checks alone',
};

const FAILURES: Record<Failure['kind'], string> = {
  builder: 'The builder failed',
  flagged: 'Flagged',
  empty: 'Nothing changed',
  checks: 'Checks failed',
  reviewer: 'Rejected by the reviewer',
  person: 'Rejected by a person',
  recalled: 'Redone in the main tree',
};

export function headlineOf(report: Report): string {
  const { scout, totals } = report;
  if (scout) return scoutHeadline(report, scout);
  return totals.tasks === 0 ? 'No tasks have been read yet.' : progressText(report, 'task');
}

function scoutHeadline(report: Report, { stage, criticVerdict, deferred }: ScoutReport): string {
  if (stage === 'scouting') return 'The Scout has not reported yet.';
  if (stage === 'choosing') return 'The Scout has reported, and no candidate is chosen yet.';
  const critic = {
    approved: 'The Critic approves.',
    rejected: 'The Critic objected, and has not approved since.',
    none: 'The Critic has not approved yet.',
  }[criticVerdict ?? 'none'];
  const lead = stage === 'working' ? `${progressText(report, 'candidate')} ${critic}` : 'Nothing was changed.';
  return deferred > 0 ? `${lead} ${count(deferred, 'candidate is', 'candidates are')} deferred.` : lead;
}

function progressText({ totals: { tasks, done, verified } }: Report, noun: string): string {
  const progress = `${done.toLocaleString('en-US')} of ${count(tasks, noun)} done`;
  if (done === 0) return `${progress}.`;
  const share = verified === 0 ? 'none' : verified < done ? verified.toLocaleString('en-US') : done > 1 ? 'all' : '';
  return `${progress}, ${share && `${share} `}verified by green checks.`;
}

/** A run that ended with no reason of its own still leaves the reader a way on. */
export function nextStepOf({ state, nextStep, scout }: Report): string | null {
  if (nextStep !== null || state !== 'idle' || scout?.stage === 'nothing-to-do') return nextStep;
  return scout ? '"ralph-loop scout" goes on.' : '"ralph-loop run" goes on with the open tasks.';
}

/** Null unless tasks ran side by side. */
export function sideBySideText({ totals: { mostAtOnce, elapsedMs } }: Report): string | null {
  return mostAtOnce > 1 ? `${duration(elapsedMs)} summed over tasks, up to ${mostAtOnce} at once` : null;
}

/** For a task that has concerns, where "Verified" would say the opposite of what is meant. */
export function concernLabel({ standing, inWorktree }: TaskReport): Label {
  if (inWorktree && standing === 'open') return label('In a worktree', 'warn');
  return standing === 'verified' ? label('Caution', 'warn') : STANDINGS[standing];
}

export function attemptLabel({ outcome, failure }: AttemptReport): Label {
  if (outcome === 'accepted') return label('Accepted', 'good');
  if (failure) return label(FAILURES[failure.kind], outcome === 'recalled' ? 'quiet' : 'bad');
  return outcome === 'blocked' ? label('Blocked', 'bad') : label('Unfinished', 'quiet');
}

/** What became of its change afterwards, where `attemptLabel` does not say so. */
export function fateText({ undone, setAside, outcome }: AttemptReport): string | null {
  if (undone) return 'Undone';
  return setAside && outcome !== 'recalled' ? 'Set aside' : null;
}

/** Said only of an attempt that had a worktree. */
export function placeText(check: CheckReport, attempt?: AttemptReport): string | null {
  if (check.inWorktree) return 'in its worktree';
  return attempt?.inWorktree ? 'in the main tree' : null;
}

export function checkLabel({ status, exitCode, knownRed }: CheckReport): Label {
  if (status === 'green') return label('Passed', 'good');
  if (status === 'flaky') return label('Flaky', 'warn');
  if (status === 'no-tests') return label('Found no tests', 'quiet');
  if (knownRed) return label('Known red', 'warn');
  if (status === 'timeout') return label('Timed out', 'bad');
  return label(exitCode === null ? 'Failed' : `Failed, exit ${exitCode}`, 'bad');
}

export function verdictLabel({ approved, force, by }: Verdict): Label {
  if (!approved) return label(`${by === 'builder' ? 'Blocked' : 'Rejected'} by ${AUTHORS[by]}`, 'bad');
  return label(`${force ? 'Forced' : 'Approved'} by ${AUTHORS[by]}`, force ? 'warn' : 'good');
}

export function approversText({ approvedBy }: TaskReport): string {
  return approvedBy.map((author) => AUTHORS[author]).join(' and ');
}

export function coverageText({ criteria }: Report): string {
  const parts = (['verified', 'unproven', 'open', 'uncited'] as const).flatMap((coverage) => {
    const amount = criteria.filter((criterion) => criterion.coverage === coverage).length;
    return amount > 0 ? `${amount} ${COVERAGES[coverage].text.toLowerCase()}` : [];
  });
  return `${count(criteria.length, 'criterion', 'criteria')}: ${parts.join(', ')}.`;
}

export const NOT_REPORTED = 'not reported';
export const NOTHING = '–';

export function costText(spend: Spend): string {
  const { costUsd, credits, runs, runsWithoutCost } = spend;
  if (runs === 0) return NOTHING;
  const inCredits = credits === null ? [] : [count(Number(credits.toFixed(2)), 'credit')];
  if (costUsd === null) return inCredits[0] ?? NOT_REPORTED;
  const digits = costUsd > 0 && costUsd < 0.01 ? 4 : 2;
  const dollars = costUsd.toLocaleString('en-US', { minimumFractionDigits: digits, maximumFractionDigits: digits });
  return [`${runsWithoutCost > 0 ? '≥ ' : ''}$${dollars}`, ...inCredits].join(' + ');
}

const COMPACT = new Intl.NumberFormat('en-US', { notation: 'compact', maximumSignificantDigits: 3 });

/** All tokens, unless a part of them is given. */
export function tokensText(spend: Spend, tokens = tokensOf(spend)): string {
  if (spend.runs === 0) return NOTHING;
  return tokens === null ? NOT_REPORTED : `${spend.runsWithoutTokens > 0 ? '≥ ' : ''}${COMPACT.format(tokens)}`;
}

export function filesText({ totals }: Report): string {
  return `${totals.hasMoreFiles ? '≥ ' : ''}${totals.files.toLocaleString('en-US')}`;
}
