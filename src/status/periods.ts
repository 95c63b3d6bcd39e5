// Stretches of time, which overlap where tasks ran side by side.
import type { TaskState, Time } from '../core/state';
import { worksOf } from '../core/tasks';
import type { Span } from './timeline';

export interface Period {
  from: Time;
  to: Time;
}

/** Each `Work` counts from its start to its tick or its last activity. The time between two of them does not. */
export function periodsOf(task: TaskState, spans: readonly Span[]): Period[] {
  const works = worksOf(task);
  return works.map(({ startedAt, tick }, index) => {
    const next = works[index + 1]?.startedAt;
    const last = spans.findLast(({ from }) => from >= startedAt && (!next || from < next));
    return { from: startedAt, to: tick?.at ?? last?.to ?? startedAt };
  });
}

/** The time in which at least one of them went on, and the most that went on at once. */
export function overlay(periods: readonly Period[]): { coveredMs: number; mostAtOnce: number } {
  const edges = periods
    .filter(({ from, to }) => from < to)
    .flatMap(({ from, to }) => [
      { ms: Date.parse(from), change: 1 },
      { ms: Date.parse(to), change: -1 },
    ])
    .sort((a, b) => a.ms - b.ms || a.change - b.change);
  let [coveredMs, mostAtOnce, open, previous] = [0, 0, 0, 0];
  for (const { ms, change } of edges) {
    if (open > 0) coveredMs += ms - previous;
    [open, previous] = [open + change, ms];
    mostAtOnce = Math.max(mostAtOnce, open);
  }
  return { coveredMs, mostAtOnce };
}
