// Finds the sections and lessons of a progress.md, which a person or a model may have written in any way.
import type { Lesson } from '../core/state';

export type Kind = Lesson['kind'];

export interface Outline {
  items: Item[];
  /** The first section of each kind. */
  sections: Partial<Record<Kind, Section>>;
  /** Those that are no group label within a section. */
  headings: { start: number; level: number }[];
  /** It has the log's title, or an entry. */
  hasLog: boolean;
}

/** A lesson on the lines from `start` up to `end`. */
export interface Item {
  kind: Kind;
  text: string;
  start: number;
  end: number;
}

export interface Section {
  kind: Kind;
  level: number;
  /** The line after its last text. */
  end: number;
  endsWithBullet: boolean;
}

const BULLET = /^\s*(?:[-*+•–]|\d+[.)])(?:\s+|$|(?=❌))/;
const RULE = /^ {0,3}(?:[-*_=] *){3,}$/;
const LOG_TITLE = /^\W*(?:progress (?:log|entries)|\d{4}-\d\d-\d\d|task \d)/i;
const CORRECTION = /^❌.*(?:✅|UNRESOLVED)/;

export function outlineOf(lines: readonly string[]): Outline {
  const outline: Outline = { items: [], sections: {}, headings: [], hasLog: false };
  let section: Section | undefined;
  /** The list item that a further line may continue. */
  let open: { item: Item | undefined; indent: number } | undefined;
  for (let index = frontMatterEnd(lines); index < lines.length; index++) {
    const line = lines[index] ?? '';
    if (!line.trim()) continue;
    const indent = line.search(/\S/);
    const blockEnd = verbatimEnd(lines, index);
    const heading = blockEnd === undefined ? headingAt(lines, index) : undefined;
    if (heading) {
      open = undefined;
      const kind = kindOf(heading.title);
      const isLog = LOG_TITLE.test(heading.title);
      outline.hasLog ||= isLog;
      if (kind) {
        section = { kind, level: heading.level, end: heading.end, endsWithBullet: false };
        outline.sections[kind] ??= section;
      } else if (isLog || heading.level <= (section?.level ?? 0)) section = undefined;
      if (kind || !section) outline.headings.push({ start: index, level: heading.level });
      index = heading.end - 1;
      continue;
    }
    if (RULE.test(line)) {
      open = undefined;
      continue;
    }
    const start = index;
    const end = blockEnd ?? index + 1;
    index = end - 1;
    const hasBullet = BULLET.test(line);
    const text = line.replace(BULLET, '').trim();
    const isComment = text.startsWith('<!--') && !hasBullet;
    if (open && indent > open.indent + (hasBullet ? 1 : 0) && !CORRECTION.test(text)) {
      if (open.item && !isComment) {
        open.item.text += ` ${blockEnd ? lines.slice(start, end).join(' ').trim() : line.trim()}`;
        open.item.end = end;
      }
    } else {
      // A correction counts wherever a person put it, but not where an entry lists it under a bullet of its own.
      const kind = section?.kind ?? (CORRECTION.test(text) && !(open && indent > open.indent) ? 'correction' : null);
      const isLesson = kind && text && blockEnd === undefined && (hasBullet || !isLabelOrNote(text));
      const item = isLesson ? { kind, text, start, end } : undefined;
      if (item) outline.items.push(item);
      if (!hasBullet) open = undefined;
      else if (item || !open || indent <= open.indent) open = { item, indent };
    }
    if (section) Object.assign(section, { end, endsWithBullet: open !== undefined });
  }
  return outline;
}

/** What a template holds in place of lessons, such as `(none yet)`. */
export function isPlaceholder(text: string): boolean {
  return /^[(_*[ ]*(?:none|nothing|n\/a|tbd|empty|no (?:corrections|patterns))(?: recorded)?(?: yet| so far)?(?: \(.*)?[.)_*\] ]*$/i.test(
    text,
  );
}

function isLabelOrNote(text: string): boolean {
  return !text.includes('❌') && /^(?:\*\*[^*]+\*\*:?|\*[^*]+\*|_.+_|\(.*\)|.*:|>.*)$/.test(text);
}

function kindOf(title: string): Kind | undefined {
  const words = title.replace(/\(.*/, '').match(/[\p{L}\d]+/gu) ?? [];
  const name = words.join(' ').toLowerCase();
  if (/^(?:corrections?|corrections (?:log|and lessons)|lessons(?: learn(?:ed|t))?)$/.test(name)) return 'correction';
  return /^(?:code ?base )?patterns$/.test(name) ? 'pattern' : undefined;
}

function headingAt(lines: readonly string[], index: number): { title: string; level: number; end: number } | undefined {
  const line = lines[index] ?? '';
  const [, marks, title = ''] = /^ {0,3}(#{1,6})(?!#)(.*)/.exec(line) ?? [];
  if (marks && (/^(?:\s|$)/.test(title) || kindOf(title))) {
    return { title: title.trim(), level: marks.length, end: index + 1 };
  }
  // Under any other text, dashes are more likely meant as a rule than as an underline.
  const underline = /^(?:={3,}|-{3,})\s*$/.exec(lines[index + 1] ?? '')?.[0];
  if (!underline || BULLET.test(line)) return undefined;
  if (underline.startsWith('=')) return { title: line, level: 1, end: index + 2 };
  return kindOf(line) || LOG_TITLE.test(line) ? { title: line, level: 2, end: index + 2 } : undefined;
}

/** The end of the code block or comment that starts here. One that is never closed must not hide all that follows. */
function verbatimEnd(lines: readonly string[], start: number): number | undefined {
  const opener = /^\s*(`{3,}(?!.*`)|~{3,}|<!--)/.exec(lines[start] ?? '')?.[1];
  if (!opener) return undefined;
  const isComment = opener === '<!--';
  for (let index = isComment ? start : start + 1; index < lines.length; index++) {
    const line = lines[index] ?? '';
    if (isComment ? line.includes('-->') : line.trim().startsWith(opener)) return index + 1;
  }
  return start + 1;
}

export function frontMatterEnd(lines: readonly string[]): number {
  if (lines[0]?.trim() !== '---' || !/^[\w-]+:/.test(lines[1] ?? '')) return 0;
  return lines.findIndex((line, index) => index > 0 && line.trim() === '---') + 1;
}
