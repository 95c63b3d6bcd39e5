// Sums over the tasks of a spec.
import type { Time } from '../core/state';
import { taskAt } from '../core/tasks';
import { count, grouped } from '../text/format';
import type { Context } from './context';
import { overlay, periodsOf } from './periods';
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
