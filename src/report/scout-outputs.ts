// The five outputs of a Scout loop. The terminal, report.md, the JSON and the dashboard all show them.
import type { CheckRunStatus } from '../status/checks';
import { lowered, type Tone } from '../status/labels';
import { nextStepText } from '../status/next-steps';
import type { CandidateStatus, ScoutStatus } from '../status/scout';
import type { SpecStatus } from '../status/spec';
import { failureExcerpt } from '../text/failure-excerpt';
import { duration, firstLine, listOf } from '../text/format';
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
export function scoutOutputs(status: SpecStatus, mask: Mask = (text) => text): Output[] {
  const { scout } = status;
  if (!scout) return [];
  const orElse = (items: Item[], text: string): Item[] => (items.length > 0 ? items : [{ text }]);
  return [
    { heading: 'Scout findings', items: findings(scout) },
    { heading: 'HIGH action candidates', items: candidates(scout) },
    { heading: 'Loop iteration log', items: orElse(log(status, mask), 'No iteration has run.') },
    { heading: 'Verification evidence', items: orElse(evidence(status, scout, mask), 'Nothing has been verified.') },
    { heading: 'Next action', items: nextAction(status) },
  ];
}

const RESULTS: Partial<Record<Tone, Item['result']>> = { passed: 'good', failed: 'bad' };

function findings({ findings: summary, baseline }: ScoutStatus): Item[] {
  const red = baseline?.checks.filter(({ knownRed }) => knownRed) ?? [];
  return [
    summary === null ? { text: 'The Scout has not reported.' } : { text: 'The Scout reports:', quote: summary },
    ...red.map(({ command }): Item => ({ text: `Red at the start: ${command}`, result: 'bad' })),
  ];
}

function candidates({ candidates: all, workOrder }: ScoutStatus): Item[] {
  const describe = ({ position, title, rank, label, evidence: quote }: CandidateStatus): Item => ({
    text: `${position}. ${title} (${rank}): ${lowered(label)}`,
    quote,
  });
  const deferred = all.filter(({ isDeferred }) => isDeferred);
  return [...(workOrder.length > 0 ? workOrder.map(describe) : [{ text: 'None.' }]), ...deferred.map(describe)];
}

function log({ agents, attempts: iterations }: SpecStatus, mask: Mask): Item[] {
  const attempts = iterations.map(({ task, attempt }, index) => {
    const { plan, change, verdicts, failure, label, fate } = attempt;
    const files = listOf(change?.files.map(({ path }) => path) ?? [], 10, change?.fileCount);
    const facts = [
      `Target: ${plan?.target ?? 'none'}`,
      `Verification: ${plan?.verify ?? 'the full checks'}`,
      `Changed: ${files || 'no file'}`,
      ...verdicts.map((verdict) => `${verdict.label.text}. ${verdict.text}`.trim()),
      ...(failure && verdicts.every(({ approved }) => approved) ? [firstLine(mask(failure.feedback), 1000)] : []),
    ];
    const text = `Iteration ${index + 1}, candidate ${task.name}: ${fate?.toLowerCase() ?? lowered(label)}`;
    return { at: attempt.startedAt, item: { text, facts, result: fate ? undefined : RESULTS[label.tone] } };
  });
  const audits = agents.flatMap(({ title, label, verdict }) => {
    if (!verdict || verdict.kind === 'question') return [];
    const facts = verdict.text ? [verdict.text] : [];
    return { at: verdict.at, item: { text: `${title}: ${lowered(label)}`, facts, result: RESULTS[label.tone] } };
  });
  return [...attempts, ...audits].sort((a, b) => a.at.localeCompare(b.at)).map(({ item }) => item);
}

function evidence({ attempts: iterations }: SpecStatus, { baseline, finalChecks }: ScoutStatus, mask: Mask): Item[] {
  const describe = (when: string, run: CheckRunStatus | null | undefined): Item[] => {
    if (run?.checks.length === 0) return [{ text: `${when}: there was no check to run` }];
    return (run?.checks ?? []).map(({ command, label, durationMs, output, status, knownRed }) => ({
      text: `${when}: ${command} (${lowered(label)}, ${duration(durationMs)})`,
      quote: failureExcerpt(mask(output)) || undefined,
      isPrinted: true,
      result: knownRed ? 'bad' : status === 'flaky' ? 'good' : RESULTS[label.tone],
    }));
  };
  return [
    ...describe('At the start', baseline),
    ...iterations.flatMap(({ attempt }, index) => describe(`Iteration ${index + 1}`, attempt.checkRuns.at(-1))),
    ...describe('The full checks at the end', finalChecks.at(-1)),
  ];
}

function nextAction({ done, label, reason, runs, nextSteps }: SpecStatus): Item[] {
  const [first = '', ...rest] = (reason ?? (done ? runs.at(-1)?.reason : null) ?? `${label.text}.`).split('\n');
  return [
    { text: first, quote: rest.join('\n').replace(/^\n+/, '') || undefined },
    ...nextSteps.map((step) => ({ text: nextStepText([step]) ?? '' })),
  ];
}
