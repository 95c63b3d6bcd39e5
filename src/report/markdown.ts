// The report as a pull request's description.
import { count, duration, runOn, shorten } from '../text/format';
import { codeSpan, escapeLine, oneLine, splitCodeSpans } from '../text/escape-markdown';
import type { ReportInput } from './input';
import { reportOf } from './model';
import type { AttemptReport, CheckReport, CriterionReport, Report, TaskReport } from './model/types';
import type { Item } from '../status/scout-outputs';
import * as wording from './wording';

/** GitHub takes 65,536 characters, and the person may want to add some. */
const MAX_LENGTH = 60_000;
const MAX_FILES = 10;

interface Section {
  head: string;
  items: string[];
  foot: string;
}

export function renderMarkdown(input: ReportInput): string {
  const report = reportOf(input);
  const opening = openingOf(report);
  const sections = [concerns, scoutOutputs, tasks, requirements, evidence, lessons]
    .flatMap((section) => section(report))
    .filter(({ items }) => items.length > 0);
  return `${[opening, ...fitted(sections, MAX_LENGTH - opening.length)].join('\n\n')}\n`;
}

function openingOf(report: Report): string {
  const { totals, spend, agents, scout } = report;
  const nextStep = wording.nextStepOf(report);
  const sideBySide = wording.sideBySideText(report);
  const facts = [
    count(totals.attempts, 'attempt'),
    `files changed: ${wording.filesText(report)} (+${totals.linesAdded} −${totals.linesRemoved})`,
    `time: ${duration(totals.wallMs)}${sideBySide ? ` (${sideBySide})` : ''}`,
    `tokens: ${wording.tokensText(spend.total)}`,
    `cost: ${wording.costText(spend.total)}`,
  ];
  const reviewers = agents.reviewer.length > 0 ? `, reviewed by ${text(agents.reviewer.join(', '))}` : '';
  const builders = agents.builder.length > 0 ? ` Built by ${text(agents.builder.join(', '))}${reviewers}.` : '';
  return [
    `## ${text(scout ? 'Scout loop' : report.spec.name)}`,
    scout && `**Goal:** ${text(scout.goal, 2000)}`,
    `**${wording.stateLabel(report).text}.** ${wording.headlineOf(report)}`,
    report.reason && `> ${text(report.reason, 2000)}`,
    nextStep && `**Next step:** ${text(nextStep, 1000)}`,
    totals.startedAt && facts.join(' · '),
    `${scout ? 'Checklist' : 'Spec'}: ${code(report.spec.path)}.${builders}`,
  ]
    .filter(Boolean)
    .join('\n\n');
}

function concerns(report: Report): Section {
  const uncited = report.criteria.filter(({ coverage }) => coverage === 'uncited').map(({ id }) => id);
  const items = report.tasks
    .filter((task) => task.concerns.length > 0)
    .map((task) => `- **${wording.concernLabel(task).text}:** ${titleOf(task)}. ${text(task.concerns.join(' '), 600)}`);
  if (uncited.length > 0) items.unshift(`- **Criteria that no task cites:** ${text(uncited.join(', '), 600)}`);
  return { head: '### Needs a look\n', items, foot: '' };
}

function scoutOutputs({ scout }: Report): Section[] {
  const itemText = ({ text: line, facts = [], quote, isPrinted }: Item): string => {
    const words = quote === undefined || isPrinted ? [] : [text(runOn(quote), 1500)];
    return [`- ${text(line, 600)}`, ...facts.map((fact) => text(fact, 600)), ...words].join('\n  - ');
  };
  return (scout?.outputs ?? []).map(({ heading, items }) => ({
    head: `### ${heading}\n`,
    items: items.map(itemText),
    foot: '',
  }));
}

function tasks(report: Report): Section {
  return {
    head: `### Tasks\n\n${tableHead('Task', 'Result', 'Attempts', 'Approved by', 'Time', 'Cost')}`,
    items: report.tasks.map((task) =>
      row(
        titleOf(task),
        emphasised(wording.STANDINGS[task.standing]),
        task.startedAt ? String(task.attempts.length) : '',
        wording.approversText(task),
        task.elapsedMs === null ? '' : duration(task.elapsedMs),
        task.spend.runs > 0 ? wording.costText(task.spend) : '',
      ),
    ),
    foot: '',
  };
}

function requirements(report: Report): Section {
  const citers = ({ citedBy }: CriterionReport): string =>
    citedBy
      .map(({ name, standing }) =>
        standing === 'verified' ? name : `${name} (${wording.STANDINGS[standing].text.toLowerCase()})`,
      )
      .join(', ');
  // Where the table has to be cut, it is the verified ones that go.
  const isVerified = ({ coverage }: CriterionReport): number => Number(coverage === 'verified');
  return {
    head: `### Requirements\n\n${wording.coverageText(report)}\n\n${tableHead('Criterion', 'Result', 'Tasks')}`,
    items: report.criteria
      .toSorted((a, b) => isVerified(a) - isVerified(b))
      .map((each) =>
        row(text(`${each.id} ${each.text}`, 240), emphasised(wording.COVERAGES[each.coverage]), text(citers(each))),
      ),
    foot: '',
  };
}

function evidence(report: Report): Section {
  const items = report.tasks
    .filter(({ startedAt }) => startedAt)
    .map((task) => {
      const files = task.files.slice(0, MAX_FILES).map(({ path }) => code(path));
      const more = task.fileCount > files.length ? ` and ${task.fileCount - files.length} more` : '';
      return [
        `\n#### ${titleOf(task)}\n`,
        task.summary && `> ${text(runOn(task.summary), 500)}\n`,
        task.attempts.length === 0 && task.checks.length > 0 && `- Checks: ${checksText(task.checks)}`,
        ...task.attempts.slice(-10).map(attemptText),
        `- Files${task.inWorktree ? ', in its worktree' : ''}: ${files.join(', ') || 'none'}${more}`,
      ]
        .filter(Boolean)
        .join('\n');
    });
  return folded('Evidence for each task', items);
}

function attemptText(attempt: AttemptReport): string {
  const outcome = wording.attemptLabel(attempt).text.toLowerCase();
  const { plan, failure } = attempt;
  const fate = wording.fateText(attempt)?.toLowerCase();
  const points = [
    plan && `Target: ${text(plan.target, 400)}`,
    plan && `Verification: ${plan.verify === null ? 'the full checks' : code(plan.verify)}`,
    checksText(attempt.checks, attempt),
    ...attempt.flags.slice(0, MAX_FILES).map(({ message }) => `Flagged: ${text(message)}`),
    ...attempt.verdicts.map((verdict) =>
      [wording.verdictLabel(verdict).text, text(verdict.feedback, 400)].filter(Boolean).join(': '),
    ),
    failure?.kind === 'recalled' && text(failure.feedback, 600),
  ];
  const head = `- Attempt ${attempt.number}: ${outcome}${fate ? `, then ${fate}` : ''}`;
  return [head, ...points.filter(Boolean)].join('\n  - ');
}

function checksText(checks: readonly CheckReport[], attempt?: AttemptReport): string {
  const words = (check: CheckReport): (string | null)[] => [
    code(check.command),
    wording.checkLabel(check).text.toLowerCase(),
    wording.placeText(check, attempt),
  ];
  return checks.map((check) => words(check).filter(Boolean).join(' ')).join('; ');
}

function lessons(report: Report): Section {
  const items = report.lessons.map((lesson) => `- ${text(lesson.text, 500)}`);
  return folded(`Corrections and patterns (${items.length})`, items);
}

function folded(title: string, items: string[]): Section {
  return { head: `<details>\n<summary>${title}</summary>\n`, items, foot: '\n</details>' };
}

/** Short sections are whole. The long ones share what room is left, and say how much they leave out. */
function fitted(sections: readonly Section[], maxLength: number): string[] {
  const noteLength = 80;
  const lengthOf = (items: readonly string[]): number => items.reduce((sum, item) => sum + item.length + 1, 0);
  const texts = new Map<Section, string>();
  let room = maxLength;
  for (const section of sections.toSorted((a, b) => lengthOf(a.items) - lengthOf(b.items))) {
    const { head, items, foot } = section;
    let share = room / (sections.length - texts.size) - head.length - foot.length - noteLength;
    const kept = items.filter((item) => (share -= item.length + 1) >= 0);
    const note = kept.length < items.length ? `\n_${items.length - kept.length} more in summary.html._` : '';
    const whole = [head, ...kept, note, foot].filter(Boolean).join('\n');
    texts.set(section, whole);
    room -= whole.length;
  }
  return sections.map((section) => texts.get(section) ?? '');
}

const titleOf = ({ name, title }: TaskReport): string => text(`Task ${name}: ${title.replace(/\.$/, '')}`, 160);

const emphasised = ({ text, tone }: wording.Label): string =>
  tone === 'bad' || tone === 'warn' ? `**${text}**` : text;

const tableHead = (...names: string[]): string => `${row(...names)}\n${row(...names.map(() => '---'))}`;

/** A pipe ends a cell even inside a code span. */
const row = (...cells: string[]): string => `| ${cells.map((cell) => cell.replace(/\\*\|/g, '\\|')).join(' | ')} |`;

const code = (source: string): string => codeSpan(shorten(source, 200));

/** It cannot be seen, and it keeps GitHub from notifying `@someone`, closing `#12` or linking an address. */
const WORD_JOINER = '\u2060';

/** Text that is not ours, on one line and with nothing live in it. */
function text(source: string, maxLength = 300): string {
  return splitCodeSpans(escapeLine(shorten(oneLine(source), maxLength)))
    .map((piece) =>
      piece.isCode
        ? piece.text
        : piece.text.replace(/@|#(?=\\?\d)|\bGH\\?-|:(?=\\?\/\\?\/)|\bwww|&(?=#?\w+;)/gi, `$&${WORD_JOINER}`),
    )
    .join('');
}
