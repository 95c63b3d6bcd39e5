// The time of each task, and the tokens and cost of each role.
import type { Time } from '../../core/state';
import { count, duration, localTime } from '../format';
import { PHASES, type Report, type Spend, type TaskReport } from '../model/types';
import { costText, PHASE_NAMES, tokensText } from '../wording';
import { type Content, inline, markup, type Markup } from './markup';
import { scrolling, section, stackedBar, taskLink } from './parts';

export function timing({ tasks: all, totals, spend }: Report): Content {
  const tasks = all.filter(({ startedAt }) => startedAt);
  if (!totals.startedAt || !totals.endedAt) return null;
  const day = localTime(totals.startedAt).slice(0, 10);
  const isOneDay = localTime(totals.endedAt).startsWith(day);
  const clock = (time: Time | null): string => (time ? localTime(time).slice(isOneDay ? 11 : 5) : '');
  const working = PHASES.filter((phase) => phase !== 'waiting');
  const workMs = (task: TaskReport): number => working.reduce((sum, phase) => sum + task.phasesMs[phase], 0);
  const longest = tasks.reduce((most, task) => Math.max(most, workMs(task)), 0);
  const row = (task: TaskReport): Markup => {
    const parts = working.map((phase) => ({ size: task.phasesMs[phase], className: phase }));
    const split = PHASES.map((phase) => `${PHASE_NAMES[phase]} ${duration(task.phasesMs[phase])}`).join(', ');
    return markup`<tr><th scope="row">${taskLink(task.key, markup`<span class="name">${task.name}</span> ${inline(task.title, 80)}`)}</th>
      ${numbers(clock(task.startedAt), clock(task.endedAt), duration(task.elapsedMs ?? 0))}
      <td class="split" title="${split}">${stackedBar(parts, longest)}<span class="unseen">${split}</span></td>
      ${numbers(tokensText(task.spend), costText(task.spend))}</tr>`;
  };
  const table = markup`<table class="timing">
    <thead><tr><th scope="col">Task</th>${numberHeads('Start', 'End', 'Elapsed')}<th scope="col" class="split">Work</th>${numberHeads('Tokens', 'Cost')}</tr></thead>
    <tbody>${tasks.map(row)}</tbody>
    <tfoot><tr><th scope="row">Total</th>${numbers(clock(totals.startedAt), clock(totals.endedAt), duration(totals.elapsedMs))}
    <td class="split"></td>${numbers(tokensText(spend.total), costText(spend.total))}</tr></tfoot></table>`;
  return section(
    'timing',
    'Time per task',
    scrolling('Time per task', table),
    isOneDay && markup`<p class="facts">${day}</p>`,
  );
}

export function cost({ spend, agents }: Report): Content {
  const { runs, runsWithoutCost, runsWithoutTokens } = spend.total;
  if (runs === 0) return null;
  const row = (name: string, who: readonly string[], each: Spend): Markup =>
    markup`<tr><th scope="row">${name} <span class="facts">${who.join(', ')}</span></th>
      ${numbers(String(each.runs), tokensText(each, each.inputTokens), tokensText(each, each.outputTokens), costText(each))}</tr>`;
  const table = markup`<table class="roles">
    <thead><tr><th scope="col">Role</th>${numberHeads('Runs', 'Tokens in', 'Tokens out', 'Cost')}</tr></thead>
    <tbody>${row('Builder', agents.builder, spend.builder)}${spend.reviewer.runs > 0 && row('Reviewer', agents.reviewer, spend.reviewer)}</tbody>
    <tfoot>${row('Total', [], spend.total)}</tfoot></table>`;
  const gaps = [
    runsWithoutCost > 0 && `${runsWithoutCost} reported no cost in dollars`,
    runsWithoutTokens > 0 && `${runsWithoutTokens} reported no tokens`,
  ].filter(Boolean);
  const note =
    gaps.length > 0 && `Of ${count(runs, 'agent run')}, ${gaps.join(' and ')}. A sum that lacks some is marked ≥.`;
  const body = markup`${scrolling('Tokens and cost by role', table)}<p class="note">As the agents reported them. Tokens in include cached ones. ${note}</p>`;
  return section('cost', 'Tokens and cost', body);
}

const numbers = (...cells: string[]): Markup[] => cells.map((cell) => markup`<td class="number">${cell}</td>`);

const numberHeads = (...names: string[]): Markup[] =>
  names.map((name) => markup`<th scope="col" class="number">${name}</th>`);
