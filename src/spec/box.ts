import stripAnsi from 'strip-ansi';

/** A line that is a checkbox. */
export interface Box {
  mark: string;
  /** Of the mark in the line. */
  column: number;
  id: string | null;
  title: string;
  optional: boolean;
}

const BOX = /^(\s*(?:[-*+]|\d+[.)])\s+\[)([^\]])\](\\?\*)?\s+(\S.*)/su;
const ID = /^([*_~]*)(Task\s+)?(T?\d+(?:\.\d+)*[a-z]?)([*_~.:)]*)(?=\s|$)/;
const KNOWN_MARK = /[\sxX~-]/;

// A box with a space too few or too many, with no bullet or a word processor's, or in a heading or a quotation.
const NEAR_BOX =
  /^[\s>#]*(?:(?:[-*+•–—]|\d[\d.]{0,15}\)?)\s*){0,2}(?:\\?[[［]\s*(?:[xX✓✔✅]\s*)?\\?[\]］](?![(:[])|[☐☑☒])/u;

export function boxOf(line: string): Box | undefined {
  const [, before, mark, star, text] = BOX.exec(line) ?? [];
  if (before === undefined || mark === undefined || text === undefined) return undefined;
  const { id, title, starred } = labelOf(text);
  // "- [P] means parallel" is a legend, while "- [F] 3. Load" is a task with a rare mark.
  if (id === null && !isKnownMark(mark)) return undefined;
  return { mark, column: before.length, id, title, optional: star !== undefined || starred };
}

export const isKnownMark = (mark: string): boolean => KNOWN_MARK.test(mark);

/** Whether a person might take this line for a task. */
export function looksLikeBox(line: string): boolean {
  // Text that was pasted from a terminal or a web page can carry characters that nobody sees.
  const seen = stripAnsi(line).replace(/\p{Cf}/gu, '');
  return NEAR_BOX.test(seen) || /^\s*[-*+]\s+\[[^\]\p{L}\d]\]\s/u.test(seen) || boxOf(seen) !== undefined;
}

function labelOf(text: string): { id: string | null; title: string; starred: boolean } {
  const [label = '', emphasis = '', word, id, tail = ''] = ID.exec(text) ?? [];
  // A bare number, as in "3 retries at most", is part of the title.
  if (id === undefined || !(word !== undefined || /[T.]/.test(id) || /[.:)]/.test(tail))) {
    return { id: null, title: text.trim(), starred: false };
  }
  const rest = text.slice(label.length).trim();
  const closesInTitle = emphasis !== '' && !tail.includes(emphasis);
  const title = closesInTitle ? rest.replace(emphasis, '') : rest;
  return { id, title: title || id, starred: emphasis === '' && (tail === '*' || tail === '.*') };
}
