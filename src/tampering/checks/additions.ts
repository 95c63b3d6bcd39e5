// Tells a command or script that only does more from one that does something else.
import { commandsOf, type SimpleCommand } from '../../checks/syntax/shell';
import { essenceOf } from '../source-text';

const WAY_OUT = /\b(?:exit|return)\b(?! [1-9])|\bset \+ e\b/;

/** Whether every command still runs and can still fail the line, with at most more files or more commands. */
export function extendsCommand(before: string, after: string): boolean {
  const missing = commandsOf(before);
  const commands = commandsOf(after);
  for (const command of commands) {
    const [old] = missing;
    const kept = old !== undefined && extendsWords(old, command);
    if (kept) missing.shift();
    // Any other operator lets a failure pass.
    const operators = kept && old.then !== '' ? [old.then] : ['&&', ''];
    if (!operators.includes(command.then) || (!kept && command.words[0] === 'exit')) return false;
  }
  return missing.length === 0;
}

/** More paths may join those that a command already has. A first path would narrow it. */
function extendsWords(old: SimpleCommand, { words }: SimpleCommand): boolean {
  const isPath = (word = ''): boolean => /^[^-].*[./]|\//.test(word) && !word.startsWith('-');
  let next = 0;
  for (const word of words) {
    if (word === old.words[next]) next++;
    else if (next === 0 || !isPath(word) || !(isPath(old.words[next]) || (next > 1 && isPath(old.words[next - 1]))))
      return false;
  }
  return next === old.words.length;
}

/** Whether a script file keeps its lines, in order, and gains no way to succeed without them. */
export function extendsScript(file: string, before: string, after: string): boolean {
  const linesOf = (text: string): string[] =>
    text
      .split('\n')
      .map((line) => line.trim())
      .filter((line) => !/^(?:$|#|\/\/)/.test(line));
  const [missing, lines] = [linesOf(before), linesOf(after)];
  if (essenceOf(missing.join('\n')) === essenceOf(lines.join('\n'))) return true;
  const isShell = /\.(?:ba)?sh$/.test(file) || /^#!.*sh\b/.test(before);
  // Without `set -e`, a shell script exits as its last line does.
  const lastLineDecides = isShell && !/^(?:set|#!\S+(?: \w+)?) -\w*e/m.test(after);
  for (const line of lines) {
    const [old] = missing;
    if (old !== undefined && (essenceOf(old) === essenceOf(line) || (isShell && extendsCommand(old, line))))
      missing.shift();
    else if (WAY_OUT.test(essenceOf(line)) || (old === undefined && lastLineDecides)) return false;
  }
  return missing.length === 0;
}
