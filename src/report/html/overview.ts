// The top of the page: where the spec stands, and what to look at first.
import { count, duration } from '../../text/format';
import type { Report } from '../model/types';
import * as wording from '../wording';
import { type Content, inline, markup, type Markup, quoted, sentence } from './markup';
import { result, section, stackedBar, taskLink } from './parts';

const MAX_CONCERNS_SHOWN = 8;

export function header(report: Report): Markup {
  const state = wording.stateLabel(report);
  const nextStep = wording.nextStepOf(report);
  return markup`<header>
    <p class="eyebrow"><strong>Ralph Loop</strong> <span>${report.spec.path}</span></p>
    <div class="title"><h1>${report.scout ? 'Scout loop' : report.spec.name}</h1><span class="state ${state.tone}">${result(state)}</span></div>
    ${report.scout && markup`<div class="goal"><span class="facts">Goal</span>${quoted(report.scout.goal)}</div>`}
    <p class="headline">${wording.headlineOf(report)}</p>
    ${report.totals.tasks > 0 && progress(report)}
    ${
      (report.reason ?? nextStep) &&
      markup`<div class="callout ${state.tone}">
        ${report.reason && markup`<p>${sentence(report.reason)}</p>`}
        ${nextStep && markup`<p><strong>Next step:</strong> ${sentence(nextStep)}</p>`}</div>`
    }
    ${report.totals.startedAt && figures(report)}</header>`;
}

function progress({ tasks, totals }: Report): Markup {
  const groups = Object.entries(wording.STANDINGS)
    .filter(([standing]) => standing !== 'left-out')
    .map(([standing, label]) => ({ ...label, size: tasks.filter((task) => task.standing === standing).length }))
    .filter(({ size }) => size > 0);
  const parts = groups.map(({ size, tone }) => ({ size, className: tone }));
  const legend = groups.map(
    ({ size, text, tone }) =>
      markup`<li><i class="swatch ${tone}"></i>${size.toLocaleString('en-US')} ${text.toLowerCase()}</li>`,
  );
  return markup`<div class="progress">${stackedBar(parts, totals.tasks)}<ul class="legend">${legend}</ul></div>`;
}

function figures(report: Report): Markup {
  const { totals, spend, criteria, lessons, scout } = report;
  const figure = (name: string, value: string | number, note: Content): Markup =>
    markup`<div><dt>${name}</dt><dd class="${value === wording.NOT_REPORTED ? 'figure unknown' : 'figure'}">${value}</dd><dd>${note}</dd></div>`;
  const verified = criteria.filter(({ coverage }) => coverage === 'verified').length;
  const corrections = lessons.filter(({ kind }) => kind === 'correction').length;
  const unresolved = lessons.filter(({ text }) => /^\W*UNRESOLVED/.test(text)).length;
  const tokens = wording.tokensText(spend.total);
  const { waiting } = totals.phasesMs;
  const aboutTime = waiting > 0 ? `${duration(waiting)} waiting` : `over all ${scout ? 'roles' : 'tasks'}`;
  const attempted = report.tasks.filter(({ attempts }) => attempts.length > 0).length;
  return markup`<dl class="figures card">
    ${criteria.length > 0 && figure('Requirements', `${verified} of ${criteria.length}`, 'criteria verified')}
    ${figure(scout ? 'Iterations' : 'Attempts', totals.attempts.toLocaleString('en-US'), `on ${count(attempted, scout ? 'candidate' : 'task')}`)}
    ${figure('Files changed', wording.filesText(report), lineCounts(totals.linesAdded, totals.linesRemoved))}
    ${figure('Time', duration(totals.wallMs), wording.sideBySideText(report) ?? aboutTime)}
    ${figure('Cost', wording.costText(spend.total), /\d/.test(tokens) ? `${tokens} tokens` : spend.total.runs > 0 ? `tokens ${tokens}` : 'no agent ran')}
    ${figure('Corrections', corrections.toLocaleString('en-US'), unresolved > 0 ? `${unresolved} unresolved` : `and ${count(lessons.length - corrections, 'pattern')}`)}</dl>`;
}

export function lineCounts(added: number, removed: number): Markup {
  return markup`<span class="lines"><span class="good">+${added.toLocaleString('en-US')}</span> <span class="bad">−${removed.toLocaleString('en-US')}</span></span>`;
}

export function concerns({ tasks, criteria }: Report): Content {
  const urgency = (tone: wording.Tone): number => ['bad', 'busy', 'warn', 'good', 'quiet'].indexOf(tone);
  const items = tasks
    .filter((task) => task.concerns.length > 0)
    .map((task) => ({
      label: wording.concernLabel(task),
      subject: taskLink(task.key, markup`Task ${task.name}: ${inline(task.title, 200)}`),
      detail: inline(task.concerns.join(' '), 400),
    }));
  const uncited = criteria.filter(({ coverage }) => coverage === 'uncited').map(({ id }) => id);
  if (uncited.length > 0) {
    items.push({
      label: wording.COVERAGES.uncited,
      subject: markup`<a href="#requirements">${count(uncited.length, 'criterion', 'criteria')} that no task cites</a>`,
      detail: inline(`No task was asked to meet ${uncited.join(', ')}.`, 400),
    });
  }
  if (items.length === 0) return null;
  const rows = items
    .sort((a, b) => urgency(a.label.tone) - urgency(b.label.tone))
    .map(({ label, subject, detail }) => markup`<li>${result(label)}<div>${subject}<p>${detail}</p></div></li>`);
  const rest = rows.splice(MAX_CONCERNS_SHOWN);
  return section(
    'concerns',
    'Needs a look',
    markup`<div class="card"><ul class="concerns">${rows}</ul>
      ${rest.length > 0 && markup`<details class="fold"><summary>${rest.length} more</summary><ul class="concerns">${rest}</ul></details>`}</div>`,
  );
}
