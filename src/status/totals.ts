// Sums over a spec: by task, by role and by run.
import { iterationsOf } from '../core/outcome';
import type { Mode } from '../core/settings';
import type { AgentRun, RoleName, Run, RunEnd, Time } from '../core/state';
import { runsOf, taskAt } from '../core/tasks';
import { roleNamed } from '../roles';
import { count, duration, grouped, msBetween } from '../text/format';
import type { Context } from './context';
import { type Label, label } from './labels';
import { RUN_STATES } from './overall';
import { overlay, periodsOf } from './periods';
import { type Spend, spendOf, spendText } from './spend';
import type { TaskStatus } from './task';
import { type Phase, phasesOf, type Span } from './timeline';

export interface Totals {
  /** Optional tasks that were left out do not count. */
  tasks: number;
  done: number;
  verified: number;
  attempts: number;
  /** The distinct files of the tasks' changes in the working tree. It is a lower bound where `hasMoreFiles`, as are the lines. */
  files: number;
  hasMoreFiles: boolean;
  linesAdded: number;
  linesRemoved: number;
  startedAt: Time | null;
  endedAt: Time | null;
  /** The sum over the tasks. */
  elapsedMs: number;
  /** By the clock: time that tasks shared counts once, and a Scout loop's time outside its tasks counts too. */
  wallMs: number;
  /** The most tasks that were worked on at one moment. */
  mostAtOnce: number;
  /** Sums, like `elapsedMs`. */
  phasesMs: Record<Phase, number>;
}

export function totalsOf(all: readonly TaskStatus[], timeline: readonly Span[], { state }: Context): Totals {
  const tasks = all.filter(({ standing }) => standing !== 'left-out');
  const changes = tasks.flatMap(({ change, worktree }) => (worktree === null ? (change ?? []) : []));
  const files = changes.flatMap((change) => change.files);
  const periods = [
    ...tasks.flatMap(({ key, spans }) => periodsOf(taskAt(state, key), spans)),
    ...(state.scout ? timeline.filter(({ task }) => task === null) : []),
  ];
  const times = periods.flatMap(({ from, to }) => [from, to]).sort();
  return {
    tasks: tasks.length,
    done: tasks.filter((task) => task.state === 'done').length,
    verified: tasks.filter(({ standing }) => standing === 'verified').length,
    attempts: tasks.reduce((sum, { attempts }) => sum + attempts.length, 0),
    files: new Set(files.map(({ path }) => path)).size,
    hasMoreFiles: changes.some((change) => change.fileCount > change.files.length),
    linesAdded: files.reduce((sum, { added }) => sum + (added ?? 0), 0),
    linesRemoved: files.reduce((sum, { removed }) => sum + (removed ?? 0), 0),
    startedAt: times[0] ?? null,
    endedAt: times.at(-1) ?? null,
    elapsedMs: tasks.reduce((sum, { elapsedMs }) => sum + (elapsedMs ?? 0), 0),
    wallMs: overlay(periods).coveredMs,
    mostAtOnce: overlay(timeline.filter(({ task, phase }) => task !== null && phase !== 'waiting')).mostAtOnce,
    phasesMs: phasesOf(timeline),
  };
}

/** Such as "2 of 3 tasks done, all verified by green checks." Where checks have turned red since, it does not say "verified". */
export function progressText({ tasks, done, verified }: Totals, noun: string, isInDoubt: boolean): string {
  if (tasks === 0) return `No ${noun}s have been read yet.`;
  const progress = `${grouped(done)} of ${count(tasks, noun)} done`;
  if (done === 0 || isInDoubt) return `${progress}.`;
  const share = verified === 0 ? 'none ' : verified < done ? `${grouped(verified)} ` : done > 1 ? 'all ' : '';
  return `${progress}, ${share}verified by green checks.`;
}

export interface RoleStatus {
  name: RoleName;
  title: string;
  /** Each agent that played it, with its model. */
  agents: string[];
  spend: Spend;
}

export function allAgentsOf({ state }: Context): AgentRun[] {
  return [...iterationsOf(state).flatMap(({ attempt }) => attempt.agents), ...state.agents];
}

/** The roles of this kind of loop in their order, whether or not they have run, and then any other that has. */
export function rolesOf(agents: readonly AgentRun[], { state }: Context): RoleStatus[] {
  const usual = state.scout ? ['scout', 'planner', 'builder', 'reviewer', 'critic'] : ['builder', 'reviewer'];
  return [...new Set([...usual, ...agents.map(({ role }) => role)])].map((name) => {
    const own = agents.filter(({ role }) => role === name);
    const names = own.map(({ agent, model }) => (model ? `${agent} (${model})` : agent));
    return { name, title: roleNamed(name).title, agents: [...new Set(names)], spend: spendOf(own) };
  });
}

/** One call of `run`. */
export interface RunStatus {
  startedAt: Time;
  label: Label;
  mode: Mode;
  jobs: number;
  iterations: number;
  /** Its iterations, time and cost. */
  facts: string[];
  reason: string | null;
  /** When it ended, unless the person has acted since. */
  endedAt: Time | null;
}

/** The latest last. */
export function runStatusesOf(agents: readonly AgentRun[], { state, isLive }: Context): RunStatus[] {
  const runs = runsOf(state);
  return runs.map((run, index) => {
    const { startedAt, end, settings, iterations } = run;
    const next = runs[index + 1]?.startedAt;
    const spend = spendOf(agents.filter((agent) => agent.startedAt >= startedAt && (!next || agent.startedAt < next)));
    const time = end ? [duration(msBetween(startedAt, end.at))] : [];
    return {
      startedAt,
      iterations,
      mode: settings.mode,
      jobs: settings.jobs,
      label: runLabel(run, isLive && !next),
      facts: [count(iterations, 'iteration'), ...time, spendText(spend) ?? 'cost unknown'],
      reason: end?.reason ?? null,
      endedAt: run.superseded ? null : (end?.at ?? null),
    };
  });
}

const RUN_ENDS: Record<RunEnd['outcome'], Label> = {
  ...RUN_STATES,
  idle: label('Did what was asked', 'passed'),
  blocked: label('Needed you', 'warning'),
  failed: label('Failed', 'failed'),
};

function runLabel({ end }: Run, isLive: boolean): Label {
  if (!end) return isLive ? label('This run', 'neutral') : RUN_STATES.interrupted;
  return end.outcome === 'complete' && !end.done ? label('Ended with a red check', 'failed') : RUN_ENDS[end.outcome];
}
