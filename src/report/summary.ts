// summary.html: one file that loads nothing.
import { createHash } from 'node:crypto';
import { localTime, localZone } from './format';
import type { ReportInput } from './input';
import { reportOf } from './model';
import { lessons } from './page/lessons';
import { Markup, markup } from './page/markup';
import { concerns, header } from './page/overview';
import { ICONS } from './page/parts';
import { requirements } from './page/requirements';
import { scoutOutputs } from './page/scout';
import { SCRIPT } from './page/script';
import { STYLE } from './page/style';
import { cost, timing } from './page/tables';
import { taskTree } from './page/tasks';
import { timeline } from './page/timeline';
import { stateLabel } from './wording';

export function renderSummary(input: ReportInput): string {
  const report = reportOf(input);
  const sections = [concerns, scoutOutputs, taskTree, requirements, timeline, timing, cost, lessons].map((each) =>
    each(report),
  );
  return markup`<!doctype html>
    <html lang="en">
    <head>
    <meta charset="utf-8">
    <meta http-equiv="Content-Security-Policy" content="${new Markup(policy())}">
    <meta name="viewport" content="width=device-width, initial-scale=1">
    <title>${report.spec.name}: ${stateLabel(report).text} · Ralph Loop</title>
    <link rel="icon" href="data:,">
    <style>${new Markup(STYLE)}</style>
    </head>
    <body>
    ${ICONS}
    ${header(report)}
    <main>${sections}</main>
    <footer>Written by Ralph Loop on ${localTime(report.generatedAt)}. Times are in ${localZone(report.generatedAt)}.</footer>
    <script>${new Markup(SCRIPT)}</script>
    </body>
    </html>
    `.html;
}

/** Allows the page's own style and script and nothing else, so that even a slip in escaping could do no harm. */
function policy(): string {
  const hash = (text: string): string => `'sha256-${createHash('sha256').update(text).digest('base64')}'`;
  return `default-src 'none'; style-src ${hash(STYLE)}; script-src ${hash(SCRIPT)}; img-src data:; base-uri 'none'; form-action 'none'`;
}
