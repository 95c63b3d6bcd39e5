import stripAnsi from 'strip-ansi';

/**
 * Returns text that cannot steer the terminal or the page that shows it. Every kind of line break becomes a line feed.
 * Escape sequences, control characters other than tab, and the marks that reverse the direction of text are removed.
 */
export function printable(text: string): string {
  return stripAnsi(text)
    .replace(/\r\n?|[\v\f\u0085\u2028\u2029]/g, '\n')
    .replace(/[^\P{Cc}\n\t]|[\u202a-\u202e\u2066-\u2069]/gu, '');
}
