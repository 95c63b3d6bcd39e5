import type { LessonReport, Report } from '../model';
import { type Content, Markup, markup, styledInline } from './markup';
import { icon, section } from './parts';

export function lessons(report: Report): Content {
  if (report.lessons.length === 0) return null;
  const list = (title: string, kind: LessonReport['kind']): Content => {
    const items = report.lessons
      .filter((lesson) => lesson.kind === kind)
      .map(
        ({ text, taughtBy }) =>
          markup`<li><span>${withIcons(text)}</span>${taughtBy && markup`<span class="facts">Task ${taughtBy}</span>`}</li>`,
      );
    return (
      items.length > 0 &&
      markup`<details class="fold"><summary>${title} <span class="facts">${items.length}</span></summary><ul class="lessons">${items}</ul></details>`
    );
  };
  return section(
    'lessons',
    'Lessons',
    markup`<div class="card">${list('Corrections', 'correction')}${list('Codebase patterns', 'pattern')}</div>`,
  );
}

/** Not every machine has a font for the two emoji. */
function withIcons(text: string): Markup {
  const sign = (tone: 'passed' | 'failed', meaning: string): string =>
    markup`${icon(tone)}<span class="unseen">${meaning}</span>`.html;
  const { html } = styledInline(text);
  return new Markup(
    html.replace(/^❌\ufe0f?/, sign('failed', 'Wrong:')).replace(/(?<=→ )✅\ufe0f?/, sign('passed', 'Right:')),
  );
}
