// What speaks for and against an attempt: the builder's words, the checks, the verdicts and the flags.
import path from 'node:path';
import type { CheckResult } from '../../../core/evidence';
import type { Attempt, CheckRun, Verdict } from '../../../core/state';
import { feedOf } from '../../specs/activity';
import { tailOf } from '../../specs/files';
import type { TrackedSpec } from '../../specs/tracked-spec';
import type { CheckView, Evidence } from '../view-types';
import { htmlOf } from './markdown';
import { isQuestion, resultOf } from './steps';
import { numbered } from '../../words';

const OUTPUT_BYTES = 4000;

/** `isAsking`: the attempt's question is at the top of the card, and is not repeated among the verdicts. */
export function evidenceOf(spec: TrackedSpec, attempt: Attempt, isAsking: boolean): Evidence {
  const builder = attempt.agents.findLast(({ role }) => role === 'builder')?.end;
  const summary = builder?.outcome === 'finished' ? builder.message.trim() : '';
  const { failure } = attempt;
  // Red checks, flags and rejections have sections of their own.
  const isUnexplained = failure?.kind === 'builder' || failure?.kind === 'empty' || failure?.kind === 'recalled';
  const running = spec.isLive ? attempt.agents.find(({ end }) => !end) : undefined;
  return {
    ...checksOf(spec, attempt.checkRuns.at(-1)),
    feed: running && feedOf(spec, running),
    summaryHtml: summary ? htmlOf(summary) : null,
    failure: isUnexplained ? failure.feedback : null,
    verdicts: attempt.verdicts.filter((verdict) => !(isAsking && isQuestion(verdict))).map(verdictOf),
    flags: [
      ...(attempt.change?.flags.map(({ message }) => `Flagged: ${message}`) ?? []),
      ...attempt.agents.flatMap(({ role, end }) => end?.denied.map((call) => `The ${role} was denied: ${call}`) ?? []),
    ],
    handbacks: attempt.handbacks.map(({ name, title, reason }) => `${name} ${title}: ${reason}`),
    notes: attempt.notes,
    logs: numbered(
      attempt.agents.map(({ role, log }) => ({ label: role === 'builder' ? 'Builder log' : 'Reviewer log', log })),
    ),
  };
}

/** A checkpoint that was ticked with no agent has checks and nothing else. */
export function checkpointEvidenceOf(spec: TrackedSpec, run: CheckRun): Evidence {
  const nothing = { summaryHtml: null, failure: null, verdicts: [], flags: [], handbacks: [], notes: [], logs: [] };
  return { ...nothing, ...checksOf(spec, run) };
}

export function checkViewOf(spec: TrackedSpec, result: CheckResult, run: Pick<CheckRun, 'knownRed'>): CheckView {
  const { command, log } = result;
  const output = result.output || (spec.store ? tailOf(path.join(spec.store.logs, log), OUTPUT_BYTES) : '');
  return { command, log, output: output.trim(), ...resultOf(result, run) };
}

export function checksOf(spec: TrackedSpec, run: CheckRun | undefined): Pick<Evidence, 'checks' | 'unchecked'> {
  return {
    checks: run?.results.map((result) => checkViewOf(spec, result, run)) ?? [],
    unchecked: run?.results.every(({ status }) => status === 'no-tests') ?? false,
  };
}

function verdictOf(verdict: Verdict): Evidence['verdicts'][number] {
  const { by, approved, feedback, force } = verdict;
  const who = { person: 'You', reviewer: 'The reviewer', builder: 'The builder' }[by];
  const did = approved
    ? `approved${force ? ' by force' : ''}`
    : isQuestion(verdict)
      ? 'asked for a person'
      : 'rejected';
  return {
    label: `${who} ${did}`,
    tone: approved ? 'passed' : 'failed',
    html: feedback.trim() ? htmlOf(feedback) : null,
  };
}
