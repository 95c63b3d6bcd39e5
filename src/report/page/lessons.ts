import type { LessonReport, Report } from '../model/types';
import { type Content, markup, styledInline } from './markup';
import { section } from './parts';

export function lessons(report: Report): Content {
  if (report.lessons.length === 0) return null;
  const list = (title: string, kind: LessonReport['kind']): Content => {
    const items = report.lessons
      .filter((lesson) => lesson.kind === kind)
      .map(
        ({ text, taughtBy }) =>
          markup`<li><span>${styledInline(text)}</span>${taughtBy && markup`<span class="facts">Task ${taughtBy}</span>`}</li>`,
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
