import stripAnsi from 'strip-ansi';

/** All control characters but tab and line feed, and the marks that reverse the direction of text. */
const CONTROLS = /[^\P{Cc}\t\n]|[\u202a-\u202e\u2066-\u2069]/gu;

/** Text that cannot move the cursor, retitle the window or otherwise steer the terminal that shows it. */
export function plainText(text: string): string {
  return stripAnsi(text).replace(CONTROLS, '');
}
