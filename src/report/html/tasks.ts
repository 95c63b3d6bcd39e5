// The task tree.
import { lowered } from '../../status/labels';
import { count, listOf, runOn, shorten } from '../../text/format';
import type { Report, TaskReport } from '../model';
import { approversText, placeText } from '../phrases';
import { evidence } from './evidence';
import { type Content, inline, markup, type Markup, styledInline } from './markup';
import { badge, icon, section } from './parts';

/** What all diffs together, and all output together, may add to the page. */
const PAGE_BUDGET = 4_000_000;
const MAX_DIFF_LENGTH = 200_000;
const MAX_OUTPUT_LENGTH = 8000;

export function taskTree({ tasks, totals }: Report): Content {
  if (tasks.length === 0) return null;
  const limits = {
    diff: Math.min(MAX_DIFF_LENGTH, Math.floor(PAGE_BUDGET / tasks.filter(({ diff }) => diff).length)),
    output: Math.min(MAX_OUTPUT_LENGTH, Math.floor(PAGE_BUDGET / totals.attempts)),
  };
  const rows = tasks.map((task, index) => {
    const { parent } = task;
    const startsGroup = parent && parent.name !== tasks[index - 1]?.parent?.name;
    return markup`${startsGroup && markup`<li class="group"><span class="name">${parent.name}</span> ${inline(parent.title)}</li>`}
      <li class="${parent ? 'task nested' : 'task'}"><details id="task-${task.key}">
        <summary aria-describedby="peek-${task.key}">${row(task)}</summary>
        <div class="evidence">${evidence(task, limits)}</div></details>${peek(task)}</li>`;
  });
  // Hidden until the script shows them, as they do nothing without it.
  const tools = markup`<div class="tools" hidden>
    <input id="filter" type="search" placeholder="Filter tasks" aria-label="Filter tasks">
    <button id="expand" type="button">Expand all</button></div>`;
  const body = markup`<ul class="tree card">${rows}</ul><p id="matches" class="note" role="status"></p>`;
  return section('tasks', 'Tasks', body, tools);
}

function row(task: TaskReport): Markup {
  const subtasks = task.subtasks.length > 0 ? [count(task.subtasks.length, 'subtask')] : [];
  const facts = [...task.cautions.map(({ label }) => label), ...subtasks, ...task.facts];
  return markup`${icon(task.label.tone)}
    <span class="label"><span class="name">${task.name}</span> ${inline(task.title)}</span>
    <span class="facts">${[...new Set(facts)].join(' · ')}</span>
    <span class="standing">${badge(task.label)}</span>`;
}

/** What shows on hover and on focus, and under a closed task in print. */
function peek(task: TaskReport): Markup {
  const checks = task.checks.map((check) => {
    const outcome = [lowered(check.label), placeText(check)].filter(Boolean).join(' ');
    return `${shorten(check.command, 60)} (${outcome})`;
  });
  const paths = task.files.map(({ path }) => path);
  const facts = Object.entries({
    Checks: checks.join(', '),
    'Approved by': approversText(task),
    Files: listOf(paths, 4, task.fileCount),
  }).filter(([, value]) => value);
  const idle = task.standing === 'left-out' ? 'Optional, and not asked for.' : 'Not started.';
  const lead = task.summary ? styledInline(shorten(runOn(task.summary), 240)) : inline(task.concerns[0] ?? '', 240);
  return markup`<div class="peek" id="peek-${task.key}" role="tooltip">
    ${lead.html ? markup`<p>${lead}</p>` : facts.length === 0 && markup`<p>${task.startedAt ? 'No result yet.' : idle}</p>`}
    ${facts.length > 0 && markup`<dl>${facts.map(([name, value]) => markup`<dt>${name}</dt><dd>${shorten(value, 240)}</dd>`)}</dl>`}</div>`;
}
