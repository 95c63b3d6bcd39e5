// The run as one lane for each phase or, where tasks ran side by side, as rows of tasks.
import type { TaskKey } from '../../core/state';
import { overlay } from '../../status/periods';
import { type Phase, phasesInOrder, phaseTitle, type Span } from '../../status/timeline';
import { duration, localTime, msBetween } from '../../text/format';
import type { Report } from '../model';
import { type Content, markup, type Markup } from './markup';
import { percent, section } from './parts';

/** A wait is drawn no longer than this share of all the work, and a pause between runs much shorter still. */
const MAX_WAIT_SHARE = 0.15;
const MAX_GAP_SHARE = 0.02;
/** Of the whole width: what a bar needs to be seen, and what each character of a task's name needs. */
const MIN_BAR_SHARE = 0.002;
const CHARACTER_SHARE = 0.012;
/** After a break this long, a task is named again. */
const BREAK_SHARE = 0.1;

interface Placed {
  span: Span;
  start: number;
  end: number;
}

type Names = ReadonlyMap<TaskKey, string>;

export function timeline({ timeline: spans, tasks, totals, roles }: Report): Content {
  const [first] = spans;
  if (!first) return null;
  const last = spans.reduce((latest, { to }) => (to > latest ? to : latest), first.to);
  const { placed, isShortened } = place(spans, overlay(spans.filter(({ phase }) => phase !== 'waiting')).coveredMs);
  const names = new Map(tasks.map(({ key, name }) => [key, name]));
  const phases = phasesInOrder(roles);
  const isSideBySide = totals.mostAtOnce > 1;
  const bar = ({ span, start, end }: Placed): Markup => {
    const task = span.task !== null && names.has(span.task) && `Task ${names.get(span.task) ?? ''}: `;
    const width = Math.max(end - start, span.failed ? MIN_BAR_SHARE : Math.min(MIN_BAR_SHARE, 0.1 / spans.length));
    const kind = span.failed ? 'failed' : isWorktreeCheck(span) ? 'worktree-checks' : span.phase;
    return markup`<rect class="${kind}" x="${percent(Math.min(start, 1 - width))}" width="${percent(width)}" height="100%"><title>${task}${span.label}, ${duration(msBetween(span.from, span.to))}${span.failed && ', failed'}</title></rect>`;
  };
  const marks = (own: readonly Placed[]): Markup =>
    markup`<svg class="names" aria-hidden="true">${taskMarks(own, names)}</svg>`;
  const phaseLane = (phase: Phase): Markup => {
    const total = duration(totals.phasesMs[phase] ?? 0);
    return markup`<span>${swatch(phase, phaseTitle(phase))}</span>
      <svg class="lane" role="img" aria-label="${phaseTitle(phase)}: ${total} in all">${placed.filter(({ span }) => span.phase === phase).map(bar)}</svg>
      <span class="facts">${total}</span>`;
  };
  const taskLane = (own: readonly Placed[]): Markup => {
    const held = [...new Set(own.flatMap(({ span }) => names.get(span.task ?? -1) ?? []))];
    return markup`<div>${marks(own)}<svg class="lane" role="img" aria-label="Tasks ${held.join(', ')}">${own.map(bar)}</svg></div>`;
  };
  const lanes = isSideBySide
    ? sideBySide(placed).map(taskLane)
    : markup`<span class="facts">Task</span>${marks(placed)}<span></span>${phases.map(phaseLane)}`;
  const legend = [
    ...phases.map((phase) => swatch(phase, `${phaseTitle(phase)} ${duration(totals.phasesMs[phase] ?? 0)}`)),
    swatch('worktree-checks', 'Checks that ran in a worktree'),
  ];
  const body = markup`<div class="card timeline${isSideBySide && ' side-by-side'}">${lanes}
    <p class="axis facts"><span>${localTime(first.from)}</span><span>${localTime(last)}</span></p></div>
    ${isSideBySide && markup`<ul class="legend">${legend.map((each) => markup`<li>${each}</li>`)}</ul><p class="note">Tasks that ran side by side are in different rows. These times are sums over all of them.</p>`}
    ${isShortened && markup`<p class="note">Long waits and the pauses between runs are drawn shorter than they were.</p>`}`;
  const key =
    spans.some(({ failed }) => failed) && markup`<p class="facts">${swatch('failed', 'Failed or rejected')}</p>`;
  return section('timeline', 'Timeline', body, key);
}

const swatch = (className: string, text: string): Markup => markup`<i class="swatch ${className}"></i>${text}`;

const isWorktreeCheck = ({ phase, inWorktree }: Span): boolean => phase === 'checks' && inWorktree;

/** Each task keeps to one row, the first that is free from its start on. */
function sideBySide(placed: readonly Placed[]): Placed[][] {
  const groups = new Map<TaskKey | Span, Placed[]>();
  for (const each of placed) {
    const key = each.span.task ?? each.span;
    groups.set(key, [...(groups.get(key) ?? []), each]);
  }
  const rows: { end: number; placed: Placed[] }[] = [];
  for (const group of groups.values()) {
    const end = Math.max(...group.map(({ end }) => end));
    const free = rows.find((row) => group.every(({ start }) => start >= row.end));
    if (!free) rows.push({ end, placed: group });
    else {
      free.end = end;
      free.placed.push(...group);
    }
  }
  return rows.map((row) => row.placed);
}

/** Gives each span its start and end between 0 and 1. One night of waiting must not squeeze the work out of sight. */
function place(spans: readonly Span[], workMs: number): { placed: Placed[]; isShortened: boolean } {
  const changes = spans
    .flatMap(({ phase, from, to }) => {
      const [work, wait] = phase === 'waiting' ? [0, 1] : [1, 0];
      const start = Date.parse(from);
      return [
        { ms: start, work, wait },
        { ms: start + msBetween(from, to), work: -work, wait: -wait },
      ];
    })
    .sort((a, b) => a.ms - b.ms);
  const positions = new Map<number, number>();
  let [length, working, waiting, previous, isShortened] = [0, 0, 0, changes[0]?.ms ?? 0, false];
  for (const { ms, work, wait } of changes) {
    const limit = working > 0 ? Infinity : Math.max(1000, workMs * (waiting > 0 ? MAX_WAIT_SHARE : MAX_GAP_SHARE));
    isShortened ||= ms - previous > limit;
    length += Math.min(ms - previous, limit);
    positions.set(ms, length);
    [working, waiting, previous] = [working + work, waiting + wait, ms];
  }
  const at = (ms: number): number => (positions.get(ms) ?? 0) / (length || 1);
  const placed = spans.map((span) => {
    const start = Date.parse(span.from);
    return { span, start: at(start), end: at(start + msBetween(span.from, span.to)) };
  });
  return { placed, isShortened };
}

/** A mark where each task begins. Where two names would overlap, the task that took longer keeps its mark. */
function taskMarks(placed: readonly Placed[], names: Names): Markup[] {
  const stretches: { name: string; start: number; end: number }[] = [];
  for (const { span, start, end } of placed) {
    const name = span.task === null ? undefined : names.get(span.task);
    const last = stretches.at(-1);
    if (last && last.name === name && start - last.end < BREAK_SHARE) last.end = end;
    else if (name !== undefined) stretches.push({ name, start, end });
  }
  const reach = (name: string): number => (name.length + 2) * CHARACTER_SHARE;
  const marked: typeof stretches = [];
  for (const each of stretches.toSorted((a, b) => b.end - b.start - (a.end - a.start))) {
    const overlaps = marked.some(
      ({ name, start }) => each.start < start + reach(name) && start < each.start + reach(each.name),
    );
    if (!overlaps && each.start + reach(each.name) <= 1 + CHARACTER_SHARE) marked.push(each);
  }
  return marked.map(({ name, start }) => {
    const x = percent(start);
    return markup`<line x1="${x}" x2="${x}" y2="100%"/><text x="${x}" dx="4" y="12">${name}</text>`;
  });
}
