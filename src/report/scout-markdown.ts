import { escapeLine, fenced } from '../text/escape-markdown';
import type { ScoutReport } from './model';
import { headline } from './scout-checklist';
import type { Item } from './scout-outputs';

/** A Scout loop's report.md. */
export function scoutMarkdown({ goal, outputs }: ScoutReport): string {
  const sections = outputs.map(({ heading, items }) => `## ${heading}\n\n${items.map(itemText).join('')}`);
  return `# Scout: ${headline(goal)}\n\n${sections.join('\n')}`;
}

function itemText({ text, facts = [], quote }: Item): string {
  const lines = [`- ${escapeLine(text)}`, ...facts.map((fact) => `  - ${escapeLine(fact)}`)];
  if (quote !== undefined) lines.push(fenced(quote.trimEnd(), 'text').replace(/^/gm, '  '));
  return `${lines.join('\n')}\n`;
}
