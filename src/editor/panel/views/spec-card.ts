// The card of a whole spec: where its run stands, what it has cost, what was learned, and the runs before.
import { ROLE_TITLES, type ScoutRole } from '../../../core/scout/state';
import { MAX_JOBS } from '../../../core/settings';
import type { Run, RunEnd } from '../../../core/state';
import { worksOf } from '../../../core/tasks';
import { sumUsage, tokensOf, type Usage } from '../../../core/usage';
import { widthOf } from '../../../spec/units/independence';
import { correctionsOf } from '../../specs/corrections';
import { controlsOf, isAsking, questionOf, redAtStart, specStateOf } from '../../specs/standing';
import type { TrackedSpec } from '../../specs/tracked-spec';
import type { RunView, SpecCard, Tone } from '../view-types';
import { checkViewOf } from './evidence';
import { scoutSummaryOf } from './scout-cards';
import { outcomeOf } from './steps';
import { specViewOf } from './tree';
import { msBetween } from '../../../text/format';
import { costOf, counted, durationOf, firstLineOf, joined, spendingOf, taskTitleOf } from '../../words';
import { workersOf } from './workers';

const ENDS: Record<RunEnd['outcome'], [Tone, string]> = {
  complete: ['passed', 'Complete'],
  idle: ['passed', 'Did what was asked'],
  blocked: ['warning', 'Needed you'],
  limit: ['warning', 'Limit reached'],
  stopped: ['neutral', 'Stopped'],
  failed: ['failed', 'Failed'],
};

/** `jobs` is how many tasks the next start would run side by side. */
export function specCardOf(spec: TrackedSpec, all: readonly TrackedSpec[], jobs = 1): SpecCard {
  const { state, status, problem } = spec;
  const specState = specStateOf(spec);
  // The sentence about an awaited review is for terminals; here the task's card says it.
  const hasReason = specState !== 'starting' && specState !== 'awaiting-review' && !questionOf(spec);
  const nextStep = nextStepOf(spec);
  const most = nextStep?.control === 'start' ? mostJobsOf(spec) : 1;
  return {
    kind: 'spec',
    spec: specViewOf(spec, all),
    reason: problem ? `${problem.problem} ${problem.nextStep}` : hasReason ? reasonOf(spec) : null,
    waitingUntil: status.waitingUntil,
    workers: workersOf(spec),
    jobs: most > 1 ? { chosen: jobs, most } : null,
    scout: state.scout && scoutSummaryOf(spec, state.scout),
    mode: spec.isLive ? (state.run?.settings.mode ?? null) : null,
    nextStep,
    redAtStart: redAtStart(spec).map((result) => checkViewOf(spec, result, { knownRed: {} })),
    facts: factsOf(spec),
    warnings: spec.plan?.spec.warnings.length ?? 0,
    takesNotes: state.run !== null && specState !== 'complete' && specState !== 'unreadable',
    notes: state.notes,
    corrections: correctionsOf(spec),
    runs: runsOf(spec),
  };
}

/** The output of red checks has a section of its own. */
function reasonOf(spec: TrackedSpec): string | null {
  const { scout, run } = spec.state;
  if (scout && specStateOf(spec) === 'complete') return run?.end?.reason ?? null;
  const { reason } = spec.status;
  return reason && redAtStart(spec).length > 0 ? firstLineOf(reason) : reason;
}

/** A run that waits for a verdict is moved on by that, and has no button of its own. */
function nextStepOf(spec: TrackedSpec): SpecCard['nextStep'] {
  const [control] = controlsOf(spec);
  if ((control !== 'start' && control !== 'resume') || isAsking(spec)) return null;
  if (redAtStart(spec).length > 0) return { control, label: 'Check Again' };
  if (specStateOf(spec) === 'rate-limited') return { control, label: 'Try Again Now' };
  return { control, label: control === 'resume' || spec.state.scout ? 'Continue the Run' : 'Start a Run' };
}

const widths = new WeakMap<object, number>();

/** The most tasks that could run side by side, as a dry run gives it. */
export function mostJobsOf({ plan, state }: TrackedSpec): number {
  if (!plan || state.scout) return 1;
  const width = widths.get(plan) ?? Math.min(MAX_JOBS, widthOf(plan.spec));
  widths.set(plan, width);
  return width;
}

function factsOf({ state, status: { usage } }: TrackedSpec): SpecCard['facts'] {
  if (!state.run) return [];
  const { agent, model, reviewer, reviewerModel } = state.run.settings;
  // Where nothing was reported, the last line says so once.
  const ofRole = (name: string, model: string | null, spent: Usage): string =>
    joined([name, model, (tokensOf(spent) !== null || costOf(spent) !== null) && spendingOf(spent)]);
  const ofScout = (role: ScoutRole): SpecCard['facts'] => {
    const last = state.scout?.agents.findLast((each) => each.role === role);
    const spent = usage[role];
    return last && spent ? [{ label: ROLE_TITLES[role], value: ofRole(last.agent, last.model, spent) }] : [];
  };
  return [
    ...ofScout('scout'),
    ...ofScout('planner'),
    { label: 'Builder', value: ofRole(agent, model, usage.builder) },
    { label: 'Reviewer', value: reviewer ? ofRole(reviewer, reviewerModel, usage.reviewer) : 'none' },
    ...ofScout('critic'),
    { label: 'In all', value: spendingOf(sumUsage(Object.values(usage))) },
  ];
}

/** The latest first. */
function runsOf({ state, isLive }: TrackedSpec): RunView[] {
  const runs = state.run ? [...state.pastRuns, state.run] : [];
  const views = runs.map((run) => runViewOf(run, isLive && run === state.run));
  const attempts = state.tasks.flatMap((task) =>
    worksOf(task).flatMap((work) => work.attempts.map((attempt) => ({ task, work, attempt }))),
  );
  attempts.sort((a, b) => (a.attempt.startedAt < b.attempt.startedAt ? -1 : 1));
  for (const { task, work, attempt } of attempts) {
    const [tone] = outcomeOf(work, attempt, isLive);
    const label = `${task.unit.name} ${taskTitleOf(state, task)}`;
    const view = views.findLast(({ startedAt }) => startedAt <= attempt.startedAt);
    view?.attempts.push({ task: task.key, attempt: attempt.number, label, tone });
  }
  return views.reverse();
}

function runViewOf({ startedAt, end, settings, iterations, usage }: Run, isLive: boolean): RunView {
  const unended: [Tone, string] = isLive ? ['neutral', 'This run'] : ['warning', 'Interrupted'];
  const [tone, outcome] = end ? ENDS[end.outcome] : unended;
  const time = end && durationOf(msBetween(startedAt, end.at));
  const facts = joined([
    settings.mode,
    settings.jobs > 1 && `${settings.jobs} jobs`,
    counted(iterations, 'iteration'),
    time,
    spendingOf(usage),
  ]);
  return { startedAt, tone, outcome, facts, reason: end?.reason ?? null, attempts: [] };
}
