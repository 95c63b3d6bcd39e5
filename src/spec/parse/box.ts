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

// What may stand before a box: a bullet of any make, a number or letter, emphasis, a heading, a quotation, a table's edge.
const LEAD = String.raw`^[\s>#|]*(?:(?:[-*+•–—]|\d[\d.]{0,15}\)?|[a-z]{1,3}[.)])\s*){0,2}[*_~]{0,3}`;
const LOOKALIKES = [
  // A box with a space too few or too many, or drawn as one character.
  new RegExp(String.raw`${LEAD}(?:\\?[[［]\s*(?:[xX✓✔✅]\s*)?\\?[\]］](?![(:[])|[☐☑☒⬜□🔲])`, 'u'),
  // A symbol for a mark.
  /^\s*[-*+]\s+\[[^\]\p{L}\d]\]\s/u,
  // A word for a mark, or round brackets, before an id.
  /^\s*[-*+]\s+(?:\[\p{L}[\p{L} -]{1,15}\]|\([ xX]\))\s+(?:T\d+|\d+\.[\d.]*)\s/u,
  // A box that ends a heading.
  /^#{1,6} .*\s\[[ xX]\]\s*$/,
];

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
  const seen = stripAnsi(line).replace(/[\p{Cf}\p{Variation_Selector}]/gu, '');
  return LOOKALIKES.some((pattern) => pattern.test(seen)) || boxOf(seen) !== undefined;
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
