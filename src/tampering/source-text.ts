// Reads program text without parsing it: enough to tell code from comments and strings, and to find where a block ends.

export interface Source {
  /** The file's text, with spaces in place of comments. */
  text: string;
  /** The same text with strings blanked too, except for their first character. Offsets are the same in both. */
  code: string;
  /** Maps the offset at which a string starts to the offset at which it ends. */
  strings: Map<number, number>;
}

export interface TextRange {
  from: number;
  to: number;
}

/** These are the sources of regular expressions. They must have no capturing groups. */
export interface Syntax {
  comments: string[];
  strings: string[];
}

const raw = String.raw;
export const SLASH_COMMENTS = [raw`//.*`, raw`/\*[^]*?\*/`];
export const DOUBLE_QUOTED = raw`"(?:\\[^]|[^"\\\n])*"`;
export const SINGLE_QUOTED = raw`'(?:\\[^]|[^'\\\n])*'`;
export const TRIPLE_QUOTED = raw`"""[^]*?"""`;

export const JAVASCRIPT_SYNTAX: Syntax = {
  comments: SLASH_COMMENTS,
  strings: [
    DOUBLE_QUOTED,
    raw`(?<!\w)${SINGLE_QUOTED}`,
    '`(?:\\\\[^]|[^`\\\\])*`',
    // A slash starts a regular expression only where a value may start.
    raw`/(?<=(?:[(,=:[!&|?;]|=>|return)\s{0,40}/)(?:\\.|\[(?:\\.|[^\]\\\n])*\]|[^/\\\n[])+/`,
  ],
};

export function readSource(content: string, { comments, strings }: Syntax): Source {
  const found = new Map<number, number>();
  const blank = (part: string): string => part.replace(/[^\n]+/g, (run) => ' '.repeat(run.length));
  const normal = content.replace(/^\ufeff/, '').replaceAll('\r\n', '\n');
  const source = { text: '', code: '', strings: found };
  let done = 0;
  for (const match of normal.matchAll(new RegExp(`(${comments.join('|')})|${strings.join('|')}`, 'gm'))) {
    const [part, comment] = match;
    const plain = normal.slice(done, match.index);
    done = match.index + part.length;
    source.text += plain + (comment === undefined ? part : blank(part));
    source.code += plain + (comment === undefined ? part.charAt(0) + blank(part.slice(1)) : blank(part));
    if (comment === undefined) found.set(match.index, done);
  }
  source.text += normal.slice(done);
  source.code += normal.slice(done);
  return source;
}

/** What is between the quotes of the string that starts here, or null where none does. */
export function stringAt({ text, strings }: Source, offset: number): string | null {
  const end = strings.get(offset);
  return end === undefined ? null : text.slice(offset + 1, end - 1);
}

/** Matches at exactly this offset. The pattern must be sticky. */
export function matchAt(pattern: RegExp, code: string, offset: number): RegExpExecArray | null {
  pattern.lastIndex = offset;
  return pattern.exec(code);
}

/** The offset after the bracket that closes the one at `open`. */
export function closeOf(code: string, open: number): number {
  const brackets = /[([{]|([)\]}])/g;
  brackets.lastIndex = open;
  let depth = 0;
  for (let match = brackets.exec(code); match; match = brackets.exec(code)) {
    depth += match[1] ? -1 : 1;
    if (depth === 0) return brackets.lastIndex;
  }
  return blockEnd(code, open);
}

/** The end of the line at this offset together with what is indented under it and the line that closes it. */
export function blockEnd(code: string, offset: number): number {
  const lines = /^([ \t]*)(\S.*)/gm;
  lines.lastIndex = code.lastIndexOf('\n', offset) + 1;
  const indent = lines.exec(code)?.[1]?.length ?? 0;
  let end = Math.max(lines.lastIndex, offset);
  for (let line = lines.exec(code); line; line = lines.exec(code)) {
    const [, space = '', rest = ''] = line;
    if (space.length < indent || (space.length === indent && !/^(?:[{})\]]|end\b)/.test(rest))) break;
    end = lines.lastIndex;
  }
  return end;
}

/** Removes what a formatter changes, so that two layouts of the same code compare equal. */
export function withoutFormatting(text: string): string {
  return (text.match(/[\p{L}\p{N}_]+|[^\s,;()'"`\\]/gu) ?? []).join(' ');
}
