// Everything that the command line prints goes through here, so that no text of an agent's can steer the terminal or
// pass for the closing marker.

import { withoutDoneMarker } from '../../text/done-marker';
import { printable } from '../../text/sanitise';
import { writeOutput } from './stdout';

const CODES = {
  plain: null,
  bold: [1, 22],
  dim: [2, 22],
  red: [31, 39],
  green: [32, 39],
  yellow: [33, 39],
  cyan: [36, 39],
} as const;

export type Style = keyof typeof CODES;

/** Text, or text with its style. */
export type Span = string | [Style, string];

function render(stream: NodeJS.WriteStream, spans: Span[]): string {
  const hasColour = stream.isTTY && !process.env.NO_COLOR && process.env.TERM !== 'dumb';
  const text = spans.map((span) => {
    const [style, content] = typeof span === 'string' ? (['plain', span] as const) : span;
    const codes = hasColour ? CODES[style] : null;
    return codes ? `\x1b[${codes[0]}m${printable(content)}\x1b[${codes[1]}m` : printable(content);
  });
  return `${withoutDoneMarker(text.join(''))}\n`;
}

let label = '';

export function print(...spans: Span[]): void {
  const text = render(process.stdout, spans);
  const start = label && render(process.stdout, [['dim', label]]).slice(0, -1);
  writeOutput(start ? text.replace(/^(?=.)/gm, () => start) : text);
}

/** Starts each line that `write` prints with the task's name, where several tasks print in turn. */
export function labelled(task: string | undefined, write: () => void): void {
  label = task === undefined ? '' : `[${task}] `;
  try {
    write();
  } finally {
    label = '';
  }
}

export function printError(...spans: Span[]): void {
  process.stderr.write(render(process.stderr, spans));
}

/** One line. The escape keeps the closing marker out of the raw output, and parses to the same text. */
export function printJson(value: object): void {
  writeOutput(`${JSON.stringify(value).replace(/<(?=\/?promise>)/gi, '\\u003c')}\n`);
}

export function printEvent(type: string, fields: object): void {
  printJson({ type, at: new Date().toISOString(), ...fields });
}

export function indented(text: string, indent: string): string {
  return indent + text.replaceAll('\n', `\n${indent}`);
}
