// The five outputs of a Scout loop. The terminal, report.md, the JSON and the dashboard all show this one model.
import { isGreen, isRed } from '../core/checks';
import { deferredCandidates, iterationsOf, positionOf, urgentPositions } from '../core/scout/candidates';
import type { Candidate, Scout } from '../core/scout/state';
import type { CheckRun, State } from '../core/state';
import { statusOf, summaryOf } from './spec';
import { isOpen } from '../core/tasks';
import { failureExcerpt } from '../text/failure-excerpt';
import type { Mask } from '../text/mask';

export interface Output {
  heading: string;
  items: Item[];
}

/** All of it is plain text, much of it an agent's. */
export interface Item {
  /** One line. */
  text: string;
  /** One line each. */
  facts?: string[];
  /** To be shown as it is written, line by line. */
  quote?: string;
  /** The quote is what a command printed, and not someone's words. */
  isPrinted?: true;
  /** Where it passed or failed. */
  result?: 'good' | 'bad';
}

/** `mask` is for what is cut short here, since half a secret could not be found later. */
export function scoutOutputs(state: State, live: boolean, mask: Mask = (text) => text): Output[] {
  const { scout } = state;
  if (!scout) return [];
  const orElse = (items: Item[], text: string): Item[] => (items.length > 0 ? items : [{ text }]);
  return [
    { heading: 'Scout findings', items: findingsOf(scout) },
    { heading: 'HIGH action candidates', items: candidatesOf(state, scout, live) },
    { heading: 'Loop iteration log', items: orElse(logOf(state, scout, mask), 'No iteration has run.') },
    { heading: 'Verification evidence', items: orElse(evidenceOf(state, scout, mask), 'Nothing has been verified.') },
    { heading: 'Next action', items: nextActionOf(state, scout, live) },
  ];
}

function findingsOf({ findings, baseline }: Scout): Item[] {
  const red = baseline?.results.filter(isRed) ?? [];
  return [
    findings === null ? { text: 'The Scout has not reported.' } : { text: 'The Scout reports:', quote: findings },
    ...red.map(({ command }): Item => ({ text: `Red at the start: ${command}`, result: 'bad' })),
  ];
}

function candidatesOf(state: State, scout: Scout, live: boolean): Item[] {
  const describe = (position: number, { priority, blocking, title, evidence }: Candidate, standing: string): Item => ({
    text: `${position}. ${title} (${priority}${blocking ? ', blocking' : ''}): ${standing}`,
    quote: evidence,
  });
  const chosen = (scout.chosen ?? urgentPositions(scout)).flatMap((position) => {
    const candidate = scout.candidates[position - 1];
    return candidate ? describe(position, candidate, standingOf(state, scout, position, live)) : [];
  });
  const deferred = deferredCandidates(scout).map((candidate) => describe(candidate.position, candidate, 'deferred'));
  return [...(chosen.length > 0 ? chosen : [{ text: 'None.' }]), ...deferred];
}

function standingOf({ tasks, order }: State, scout: Scout, position: number, live: boolean): string {
  const task = tasks.find((each) => positionOf(each) === position);
  if (!task) return scout.chosen ? 'open' : 'proposed';
  if (isOpen(task) && !order.includes(task.key)) return 'removed from the list';
  const { state, tickedByHand, verified } = summaryOf(task, live);
  if (tickedByHand) return 'ticked by hand';
  return state === 'done' && !verified ? 'done, unverified' : state.replace('-', ' ');
}

function logOf(state: State, { critiques }: Scout, mask: Mask): Item[] {
  const iterations = iterationsOf(state).map(({ position, attempt, outcome }, index) => {
    const { plan, change, verdicts, failure } = attempt;
    const files = change?.files.slice(0, 10).map(({ path }) => path) ?? [];
    const more = (change?.fileCount ?? 0) - files.length;
    const facts = [
      `Target: ${plan?.target ?? 'none'}`,
      `Verification: ${plan?.verify ?? 'the full checks'}`,
      `Changed: ${files.join(', ') || 'no file'}${more > 0 ? ` and ${more} more` : ''}`,
      ...verdicts.map(({ by, approved, feedback }) =>
        `${approved ? 'Approved' : 'Rejected'} by the ${by}. ${feedback}`.trim(),
      ),
      ...(failure && verdicts.every(({ approved }) => approved) ? [mask(failure.feedback).split('\n')[0] ?? ''] : []),
    ];
    const result = resultOf(outcome === 'approved', failure !== null || outcome === 'blocked');
    return {
      at: attempt.startedAt,
      item: { text: `Iteration ${index + 1}, candidate ${position}: ${outcome}`, facts, result },
    };
  });
  const audits = critiques.map(({ at, approved, feedback }) => ({
    at,
    item: {
      text: `Critic: ${approved ? 'approved' : 'rejected'}`,
      facts: feedback.trim() ? [feedback] : [],
      result: resultOf(approved, !approved),
    },
  }));
  return [...iterations, ...audits].sort((a, b) => a.at.localeCompare(b.at)).map(({ item }) => item);
}

const resultOf = (isGood: boolean, isBad: boolean): Item['result'] => (isGood ? 'good' : isBad ? 'bad' : undefined);

function evidenceOf(state: State, { baseline, finalChecks }: Scout, mask: Mask): Item[] {
  const runs: [string, CheckRun | null | undefined][] = [
    ['At the start', baseline],
    ...iterationsOf(state).map(({ attempt }, index): [string, CheckRun | undefined] => [
      `Iteration ${index + 1}`,
      attempt.checkRuns.at(-1),
    ]),
    ['The full checks at the end', finalChecks.at(-1)],
  ];
  return runs.flatMap(([when, run]): Item[] => {
    if (run?.results.length === 0) return [{ text: `${when}: there was no check to run` }];
    return (run?.results ?? []).map((check) => ({
      text: `${when}: ${check.command} (${check.status}, ${(check.durationMs / 1000).toFixed(1)} s)`,
      quote: failureExcerpt(mask(check.output)) || undefined,
      isPrinted: true,
      result: resultOf(isGreen(check), isRed(check)),
    }));
  });
}

function nextActionOf(state: State, scout: Scout, live: boolean): Item[] {
  const { run } = state;
  const { reason, nextStep } = run?.end && !run.superseded ? run.end : statusOf(state, live);
  const [first = '', ...rest] = (reason ?? (live ? 'The run is live.' : 'The run is not finished.')).split('\n');
  const isDone = run?.end?.done === true && !run.superseded;
  const afterDone =
    deferredCandidates(scout).length > 0
      ? ' "ralph-loop new <name> --deferred" makes a spec of the deferred candidates.'
      : '';
  const byDefault = isDone
    ? `Read the changes, and commit them.${afterDone}`
    : reason === null && !live
      ? '"ralph-loop scout" goes on.'
      : null;
  const action = nextStep ?? byDefault;
  return [
    { text: first, quote: rest.join('\n').replace(/^\n+/, '') || undefined },
    ...(action ? [{ text: action }] : []),
  ];
}
