// The time of each task, and the tokens and cost of each role.
import type { Time } from '../../core/state';
import type { Spend } from '../../status/spend';
import { phasesInOrder, phasesOf, phaseTitle } from '../../status/timeline';
import { count, duration, localTime } from '../../text/format';
import type { Report, TaskReport } from '../model';
import { costCell, sideBySideText, tokensCell } from '../phrases';
import { type Content, inline, markup, type Markup } from './markup';
import { scrolling, section, stackedBar, taskLink } from './parts';

type Timed = Pick<TaskReport, 'startedAt' | 'endedAt' | 'elapsedMs' | 'phasesMs' | 'spend'> & { label: Content };

export function timing(report: Report): Content {
  const { tasks, totals, spend, scout } = report;
  if (!totals.startedAt || !totals.endedAt) return null;
  const rows: Timed[] = tasks
    .filter(({ startedAt }) => startedAt)
    .map((task) => ({
      ...task,
      label: taskLink(task.key, markup`<span class="name">${task.name}</span> ${inline(task.title, 80)}`),
    }));
  if (scout) rows.push(outsideTasks(report, scout.spend));
  const day = localTime(totals.startedAt).slice(0, 10);
  const isOneDay = localTime(totals.endedAt).startsWith(day);
  const clock = (time: Time | null): string => (time ? localTime(time).slice(isOneDay ? 11 : 5) : '');
  const phases = phasesInOrder(report.roles);
  const working = phases.filter((phase) => phase !== 'waiting');
  const workMs = ({ phasesMs }: Timed): number => working.reduce((sum, phase) => sum + (phasesMs[phase] ?? 0), 0);
  const longest = rows.reduce((most, each) => Math.max(most, workMs(each)), 0);
  const row = ({ label, startedAt, endedAt, elapsedMs, phasesMs, spend }: Timed): Markup => {
    const parts = working.map((phase) => ({ size: phasesMs[phase] ?? 0, className: phase }));
    const split = phases
      .filter((phase) => phasesMs[phase])
      .map((phase) => `${phaseTitle(phase)} ${duration(phasesMs[phase] ?? 0)}`)
      .join(', ');
    return markup`<tr><th scope="row">${label}</th>
      ${numbers(clock(startedAt), clock(endedAt), duration(elapsedMs ?? 0))}
      <td class="split" title="${split}">${stackedBar(parts, longest)}<span class="unseen">${split}</span></td>
      ${numbers(tokensCell(spend), costCell(spend))}</tr>`;
  };
  const table = markup`<table class="timing">
    <thead><tr><th scope="col">Task</th>${numberHeads('Start', 'End', 'Elapsed')}<th scope="col" class="split">Work</th>${numberHeads('Tokens', 'Cost')}</tr></thead>
    <tbody>${rows.map(row)}</tbody>
    <tfoot><tr><th scope="row">Total</th>${numbers(clock(totals.startedAt), clock(totals.endedAt), duration(totals.wallMs))}
    <td class="split"></td>${numbers(tokensCell(spend.total), costCell(spend.total))}</tr></tfoot></table>`;
  const sideBySide = sideBySideText(report);
  const note =
    sideBySide &&
    markup`<p class="note">Tasks ran side by side, so the total is by the clock. It is ${sideBySide}.</p>`;
  return section(
    'timing',
    'Time per task',
    [scrolling('Time per task', table), note],
    isOneDay && markup`<p class="facts">${day}</p>`,
  );
}

/** A Planner that runs between two attempts is in its task's elapsed time already. */
function outsideTasks({ timeline, totals }: Report, spend: Spend): Timed {
  return {
    label: 'Scout, Planner, Critic and the full checks',
    startedAt: null,
    endedAt: null,
    elapsedMs: Math.max(0, totals.wallMs - totals.elapsedMs),
    phasesMs: phasesOf(timeline.filter(({ task }) => task === null)),
    spend,
  };
}

export function cost({ spend, roles }: Report): Content {
  const { runs, runsWithoutCost, runsWithoutTokens } = spend.total;
  if (runs === 0) return null;
  const row = (name: string, who: readonly string[], each: Spend): Markup =>
    markup`<tr><th scope="row">${name} <span class="facts">${who.join(', ')}</span></th>
      ${numbers(String(each.runs), tokensCell(each, each.inputTokens), tokensCell(each, each.outputTokens), costCell(each))}</tr>`;
  const rows = roles.map((role) => role.spend.runs > 0 && row(role.title, role.agents, role.spend));
  const table = markup`<table class="roles">
    <thead><tr><th scope="col">Role</th>${numberHeads('Runs', 'Tokens in', 'Tokens out', 'Cost')}</tr></thead>
    <tbody>${rows}</tbody>
    <tfoot>${row('Total', [], spend.total)}</tfoot></table>`;
  const gaps = [
    runsWithoutCost > 0 && `${runsWithoutCost} reported no cost in dollars`,
    runsWithoutTokens > 0 && `${runsWithoutTokens} reported no tokens`,
  ].filter(Boolean);
  const note =
    gaps.length > 0 && `Of ${count(runs, 'agent run')}, ${gaps.join(' and ')}. A sum that lacks some says "at least".`;
  const body = markup`${scrolling('Tokens and cost by role', table)}<p class="note">As the agents reported them. Tokens in include cached ones. ${note}</p>`;
  return section('cost', 'Tokens and cost', body);
}

const numbers = (...cells: string[]): Markup[] => cells.map((cell) => markup`<td class="number">${cell}</td>`);

const numberHeads = (...names: string[]): Markup[] =>
  names.map((name) => markup`<th scope="col" class="number">${name}</th>`);
