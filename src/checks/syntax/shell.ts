// Parses just enough of the shell's grammar to see which programs a command line runs.
import { singleQuoted } from '../../text/shell-quote';

export interface SimpleCommand {
  /** The command's words, without their quotes. */
  words: string[];
  /** The operator that follows the command, or '' for the last command. */
  then: string;
}

const TOKEN = /&&|\|\||[;|\n()]|(?:"[^"]*"|'[^']*'|\\.|[<>]&|[^\s;|&()])+|&/g;
const OPERATOR = /^(?:&&|\|\||[;|&\n()])$/;
/** These words only launch the real program. */
const PREFIX = /^(?:\w+=.*|env|cross-env|exec|time|npx|bunx|c8|nyc|--no-install|--yes|-y|--)$/;

export function commandsOf(line: string): SimpleCommand[] {
  const commands: SimpleCommand[] = [];
  let words: string[] = [];
  for (const token of line.replace(/\\\r?\n/g, ' ').match(TOKEN) ?? []) {
    if (OPERATOR.test(token)) {
      const last = commands.at(-1);
      if (words.length > 0) commands.push({ words, then: token });
      else if (last?.then === ')') last.then = token;
      words = [];
    } else {
      words.push(token.replace(/"([^"]*)"|'([^']*)'|\\(['" ])/g, '$1$2$3'));
    }
  }
  return words.length > 0 ? [...commands, { words, then: '' }] : commands;
}

/** The program and its arguments, without variables and launchers in front. */
export function invocationOf(words: string[]): string[] {
  const start = words.findIndex((word) => !PREFIX.test(word));
  return start === -1 ? [] : words.slice(start);
}

export function quote(word: string, windows: boolean): string {
  if (/^[\w@+./-]+$/.test(word) || (windows && /^[\w.\\-]+$/.test(word))) return word;
  if (!windows) return singleQuoted(word);
  // cmd.exe expands %NAME% even inside quotes.
  return `"${word.replaceAll('"', '""').replaceAll('%', '"^%"')}"`;
}
