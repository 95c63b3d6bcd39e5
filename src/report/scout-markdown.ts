import { withoutDoneMarker } from '../text/done-marker';
import { escapeLine, longestBacktickRun } from '../text/escape-markdown';
import { printable } from '../text/sanitise';
import type { Mask } from '../text/mask';
import { headline } from './scout-checklist';
import type { Item, Output } from '../status/scout-outputs';

/** A Scout loop's report.md. */
export function scoutMarkdown(outputs: readonly Output[], goal: string, mask: Mask): string {
  return withoutDoneMarker(`# Scout: ${headline(mask(goal))}\n\n${scoutSections(outputs, mask)}`);
}

function scoutSections(outputs: readonly Output[], mask: Mask): string {
  return outputs
    .map(({ heading, items }) => `## ${heading}\n\n${items.map((item) => itemOf(item, mask)).join('')}`)
    .join('\n');
}

function itemOf({ text, facts = [], quote }: Item, mask: Mask): string {
  const lines = [`- ${escapeLine(mask(text))}`, ...facts.map((fact) => `  - ${escapeLine(mask(fact))}`)];
  if (quote !== undefined) {
    const content = printable(mask(quote)).trimEnd();
    const fence = '`'.repeat(Math.max(longestBacktickRun(content), 2) + 1);
    lines.push(...[`${fence}text`, ...content.split('\n'), fence].map((line) => `  ${line}`));
  }
  return `${lines.join('\n')}\n`;
}
