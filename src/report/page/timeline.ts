// The run as lanes of builder, checks, review and waiting.
import type { TaskKey } from '../../core/state';
import { duration, localTime, msBetween } from '../format';
import { type Phase, PHASES, type Report, type Span } from '../model/types';
import { PHASE_NAMES } from '../wording';
import { type Content, markup, type Markup } from './markup';
import { percent, section } from './parts';

/** A wait is drawn no longer than this share of all the work, and a pause between runs much shorter still. */
const MAX_WAIT_SHARE = 0.15;
const MAX_GAP_SHARE = 0.02;
/** Of the whole width: what a bar needs to be seen, and what each character of a task's name needs. */
const MIN_BAR_SHARE = 0.002;
const CHARACTER_SHARE = 0.012;

interface Placed {
  span: Span;
  start: number;
  end: number;
}

export function timeline({ timeline: spans, tasks, totals }: Report): Content {
  const [first, last] = [spans[0], spans.at(-1)];
  if (!first || !last) return null;
  const { builder, checks, review } = totals.phasesMs;
  const { placed, isShortened } = place(spans, builder + checks + review);
  const names = new Map(tasks.map(({ key, name }) => [key, name]));
  const bar = ({ span, start, end }: Placed): Markup => {
    const task = span.task !== null && names.has(span.task) && `Task ${names.get(span.task) ?? ''}: `;
    const width = Math.max(end - start, span.failed ? MIN_BAR_SHARE : Math.min(MIN_BAR_SHARE, 0.1 / spans.length));
    return markup`<rect class="${span.failed ? 'failed' : span.phase}" x="${percent(Math.min(start, 1 - width))}" width="${percent(width)}" height="100%"><title>${task}${span.label}, ${duration(msBetween(span.from, span.to))}${span.failed && ', failed'}</title></rect>`;
  };
  const lane = (phase: Phase): Markup => {
    const total = duration(totals.phasesMs[phase]);
    return markup`<span><i class="swatch ${phase}"></i>${PHASE_NAMES[phase]}</span>
      <svg class="lane" role="img" aria-label="${PHASE_NAMES[phase]}: ${total} in all">${placed.filter(({ span }) => span.phase === phase).map(bar)}</svg>
      <span class="facts">${total}</span>`;
  };
  const body = markup`<div class="card timeline">
    <span class="facts">Task</span><svg class="names" aria-hidden="true">${taskMarks(placed, names)}</svg><span></span>
    ${PHASES.map(lane)}
    <p class="axis facts"><span>${localTime(first.from).slice(0, 16)}</span><span>${localTime(last.to).slice(0, 16)}</span></p></div>
    ${isShortened && markup`<p class="note">Long waits and the pauses between runs are drawn shorter than they were.</p>`}`;
  const key =
    spans.some(({ failed }) => failed) && markup`<p class="facts"><i class="swatch failed"></i>Failed or rejected</p>`;
  return section('timeline', 'Timeline', body, key);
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
function taskMarks(placed: readonly Placed[], names: ReadonlyMap<TaskKey, string>): Markup[] {
  const stretches: { name: string; start: number; end: number }[] = [];
  for (const { span, start, end } of placed) {
    const name = span.task === null ? undefined : names.get(span.task);
    const last = stretches.at(-1);
    if (last && last.name === name) last.end = end;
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
