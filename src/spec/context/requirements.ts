import type { Token } from 'markdown-it';
import { blocksOf, type Heading, headingsOf, type Line, linesOf, textOf } from '../parse/markdown';
import { PROPERTY, REQUIREMENT } from './citations';

/** Something in a spec's document that a task can cite. */
export interface Clause {
  id: string;
  text: string;
  line: number;
}

const NUMBER = String.raw`\d+(?:\.\d+)*`;
const CODE = `[A-Z]{1,5}-?${NUMBER}`;

/** A heading that matches one of these patterns has an id: the prefix, followed by the pattern's group. */
const HEADINGS: [RegExp, string][] = [
  [new RegExp(`^(?:${NUMBER}\\.? )?(?:${REQUIREMENT}|Req\\.?) ?(${NUMBER})`, 'iu'), ''],
  [/^User Story (\d+)/i, 'US'],
  [new RegExp(`^(?:${PROPERTY}) ?(\\d+)`, 'iu'), 'Property '],
  [new RegExp(`^(?:(?:${REQUIREMENT}) )?\\[?(${CODE})\\b`, 'u'), ''],
  // OpenSpec's requirements have names and no numbers.
  [/^Requirement: *(\S.*)/, ''],
];
const NUMBERED_HEADING = new RegExp(`^(${NUMBER})\\.? `);
const CRITERIA_LABEL = /^[#*_ ]*(?:acceptance|critères|critérios|criterios|受け?入れ?|验收|수용|인수)/iu;

const LEADING_ID = new RegExp(
  `^(?:[-*+] +(?:\\[.\\] +)?|\\d+[.)] +|\\| *)?[*_[]{0,2}(?:([A-Z]{1,5}-${NUMBER}|R${NUMBER}|\\d+(?:\\.\\d+)+)|(?:${PROPERTY}) ?(\\d+))(?=[*_\\]:：.)\\s|])`,
  'u',
);

/** The requirements, criteria, stories and properties of one document, in the order of the file. */
export function clausesIn(text: string): Clause[] {
  const lines = linesOf(text);
  const blocks = blocksOf(lines);
  const headings = headingsOf(blocks);
  const items = numberedItemsOf(blocks);
  const ids = headings.map(idOf);
  // Plain "## 2. Login" headings count as requirements only if no other heading is called a requirement.
  const countsNumbered = ids.every((id) => id === undefined);
  const sections = headings.flatMap((heading, index): Clause[] => {
    const id = ids[index] ?? (countsNumbered ? NUMBERED_HEADING.exec(heading.title)?.[1] : undefined);
    if (id === undefined) return [];
    let next = index + 1;
    while ((headings[next]?.level ?? 0) > heading.level || isCriteriaHeading(headings[next], ids[next])) next++;
    const body = lines.slice(heading.line - 1, (headings[next]?.line ?? lines.length + 1) - 1);
    const criteria = /\d$/.test(id) && !id.startsWith('Property') ? criteriaIn(id, body, items) : [];
    return [{ id, text: textOf(body), line: heading.line }, ...criteria];
  });
  return [...sections, ...selfNumberedIn(lines, headings)].sort((a, b) => a.line - b.line);
}

function idOf({ title }: Heading): string | undefined {
  const bare = title.replaceAll('*', '');
  for (const [pattern, prefix] of HEADINGS) {
    const id = pattern.exec(bare)?.[1];
    if (id !== undefined) return prefix + id;
  }
  return undefined;
}

const isCriteriaHeading = (heading: Heading | undefined, id: string | undefined): boolean =>
  heading !== undefined && id === undefined && heading.level > 2 && CRITERIA_LABEL.test(heading.title);

interface ListItem {
  number: number;
  lineCount: number;
}

/** The items of the outermost numbered lists, by their first line. */
function numberedItemsOf(blocks: Token[]): Map<number, ListItem> {
  const items = new Map<number, ListItem>();
  let number = 0;
  for (const { type, level, map, info } of blocks) {
    if (type === 'ordered_list_open' && level === 0) number = -1;
    if (type !== 'list_item_open' || level !== 1 || !info || !map) continue;
    // A list written as "1. 1. 1." shows as 1, 2, 3, while one that skips a number is cited as written.
    number = Math.max(Number(info), number + 1);
    items.set(map[0] + 1, { number, lineCount: map[1] - map[0] });
  }
  return items;
}

/** The id N.M is not written in the file. It means item M of requirement N. */
function criteriaIn(id: string, body: Line[], items: Map<number, ListItem>): Clause[] {
  const label = body.findIndex(({ text }) => CRITERIA_LABEL.test(text));
  return body.flatMap(({ line }, index) => {
    const item = index > label ? items.get(line) : undefined;
    if (!item) return [];
    const text = textOf(body.slice(index, index + item.lineCount)).replace(/^\s*\d+[.)]\s+/, '');
    return [{ id: `${id}.${item.number}`, text, line }];
  });
}

/** Lines that start with their own id: a bugfix's "2.1 WHEN", Spec Kit's "- **FR-001**:" and rows of tables. */
function selfNumberedIn(lines: Line[], headings: Heading[]): Clause[] {
  const headingLines = new Set(headings.map(({ line }) => line));
  const clauses: { id: string; first: Line; body: Line[] }[] = [];
  let current: (typeof clauses)[number] | undefined;
  for (const line of lines) {
    const text = line.text.trimStart();
    const [, code, property] = (line.hiddenBy ? null : LEADING_ID.exec(text)) ?? [];
    const id = property === undefined ? code : `Property ${property}`;
    if (headingLines.has(line.line)) current = undefined;
    else if (id !== undefined) clauses.push((current = { id, first: line, body: [] }));
    else if (current && text !== '' && !current.id.startsWith('Property') && line.indent <= current.first.indent) {
      // A property runs over several paragraphs. Anything else ends with its paragraph, its item or its row.
      if (/^(?:[-*+|]|\d+[.)])\s/.test(text) || current.body.at(-1)?.text.trim() === '') current = undefined;
    }
    current?.body.push(line);
  }
  return clauses.map(({ id, first, body }) => ({
    id,
    text: textOf(body)
      .trim()
      .replace(/^[-*+] +/, ''),
    line: first.line,
  }));
}
