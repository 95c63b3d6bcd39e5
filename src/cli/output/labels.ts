// How the terminal draws a label, and a task's cautions.
import type { Label, Tone } from '../../status/labels';
import type { TaskStatus } from '../../status/task';
import { print, type Span, type Style } from './print';

const LOOKS: Record<Tone, [Style, string]> = {
  passed: ['green', '✓'],
  warning: ['yellow', '!'],
  failed: ['red', '✗'],
  live: ['cyan', '●'],
  waiting: ['yellow', '?'],
  neutral: ['dim', '○'],
};

export function styleOf({ tone }: Label): Style {
  return LOOKS[tone][0];
}

/** The label's sign and this text, in the label's colour. */
export function signed({ tone, text: own }: Label, text = own): Span {
  const [style, sign] = LOOKS[tone];
  return [style, `${sign} ${text}`];
}

export function printCautions({ cautions }: TaskStatus, indent: string): void {
  for (const { message } of cautions) print(indent, ['yellow', message]);
}
