// Reads git's unified diffs, which may be cut anywhere.

export interface ParsedLine {
  /** A file's header is one `file` line and then `meta` lines. A `note` is "\ No newline at end of file". */
  kind: 'file' | 'meta' | 'hunk' | 'added' | 'removed' | 'same' | 'note';
  /** The whole line, with its sign. */
  text: string;
  /** The line's number in the new file, or in the old one if it was removed. It is 0 for a header or a note. */
  number: number;
}

export function parseDiff(text: string): ParsedLine[] {
  return text.replace(/\n$/, '').split('\n').map(diffLineParser());
}

/** Returns a function that takes the lines of one diff in order, for a diff that is too large to hold. */
export function diffLineParser(): (text: string) => ParsedLine {
  let next: { old: number; new: number } | null = null;
  return (text) => {
    const hunk = /^@@ -(\d+)\S* \+(\d+)\S* @@/.exec(text);
    if (hunk) {
      next = { old: Number(hunk[1]), new: Number(hunk[2]) };
      return { kind: 'hunk', text, number: next.new };
    }
    if (text.startsWith('diff ')) {
      next = null;
      return { kind: 'file', text, number: 0 };
    }
    if (!next) return { kind: 'meta', text, number: 0 };
    if (text.startsWith('+')) return { kind: 'added', text, number: next.new++ };
    if (text.startsWith('-')) return { kind: 'removed', text, number: next.old++ };
    if (!text.startsWith(' ')) return { kind: 'note', text, number: 0 };
    next.old++;
    return { kind: 'same', text, number: next.new++ };
  };
}
