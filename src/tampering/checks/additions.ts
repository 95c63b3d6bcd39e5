// Decides whether an edited command or script still does all that it did before.
import { commandsOf, type SimpleCommand } from '../../checks/syntax/shell';
import { withoutFormatting } from '../source-text';

const EARLY_EXIT = /\b(?:exit|return)\b(?! [1-9])|\bset \+ e\b/;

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

/** A command that lists paths may gain more. Giving paths to a command that had none would make it run fewer tests. */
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
  if (withoutFormatting(missing.join('\n')) === withoutFormatting(lines.join('\n'))) return true;
  const isShell = /\.(?:ba)?sh$/.test(file) || /^#!.*sh\b/.test(before);
  // Without `set -e`, a shell script exits as its last line does.
  const lastLineDecides = isShell && !/^(?:set|#!\S+(?: \w+)?) -\w*e/m.test(after);
  for (const line of lines) {
    const [old] = missing;
    if (
      old !== undefined &&
      (withoutFormatting(old) === withoutFormatting(line) || (isShell && extendsCommand(old, line)))
    )
      missing.shift();
    else if (EARLY_EXIT.test(withoutFormatting(line)) || (old === undefined && lastLineDecides)) return false;
  }
  return missing.length === 0;
}
