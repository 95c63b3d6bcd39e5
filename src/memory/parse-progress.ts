// Finds the sections and lessons of a progress.md, which a person or a model may have written in any way.
import type { Lesson } from '../core/state';

export type LessonKind = Lesson['kind'];

export interface ParsedProgress {
  items: LessonLines[];
  /** The first section of each kind. */
  sections: Partial<Record<LessonKind, LessonSection>>;
  /** The file's headings, without those that only label a group of lessons within a section. */
  headings: { start: number; level: number }[];
  /** Whether the file has the log's title or a task's entry. */
  hasLog: boolean;
}

/** A lesson on the lines from `start` up to `end`. */
export interface LessonLines {
  kind: LessonKind;
  text: string;
  start: number;
  end: number;
}

export interface LessonSection {
  kind: LessonKind;
  level: number;
  /** The index of the line after the section's last text. */
  end: number;
  endsWithBullet: boolean;
}

const BULLET = /^\s*(?:[-*+•–]|\d+[.)])(?:\s+|$|(?=❌))/;
const RULE = /^ {0,3}(?:[-*_=] *){3,}$/;
const LOG_TITLE = /^\W*(?:progress (?:log|entries)|\d{4}-\d\d-\d\d|task \d)/i;
const CORRECTION = /^❌.*(?:✅|UNRESOLVED)/;

export function parseProgress(lines: readonly string[]): ParsedProgress {
  const parsed: ParsedProgress = { items: [], sections: {}, headings: [], hasLog: false };
  let section: LessonSection | undefined;
  /** The list item that a further line may continue. */
  let open: { item: LessonLines | undefined; indent: number } | undefined;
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
      parsed.hasLog ||= isLog;
      if (kind) {
        section = { kind, level: heading.level, end: heading.end, endsWithBullet: false };
        parsed.sections[kind] ??= section;
      } else if (isLog || heading.level <= (section?.level ?? 0)) section = undefined;
      if (kind || !section) parsed.headings.push({ start: index, level: heading.level });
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
      if (item) parsed.items.push(item);
      if (!hasBullet) open = undefined;
      else if (item || !open || indent <= open.indent) open = { item, indent };
    }
    if (section) Object.assign(section, { end, endsWithBullet: open !== undefined });
  }
  return parsed;
}

/** Whether the text is a template's placeholder, such as `(none yet)`. */
export function isPlaceholder(text: string): boolean {
  return /^[(_*[ ]*(?:none|nothing|n\/a|tbd|empty|no (?:corrections|patterns))(?: recorded)?(?: yet| so far)?(?: \(.*)?[.)_*\] ]*$/i.test(
    text,
  );
}

function isLabelOrNote(text: string): boolean {
  return !text.includes('❌') && /^(?:\*\*[^*]+\*\*:?|\*[^*]+\*|_.+_|\(.*\)|.*:|>.*)$/.test(text);
}

function kindOf(title: string): LessonKind | undefined {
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

/** Returns the end of the code block or comment that starts here. An unclosed one ends with its first line. */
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
