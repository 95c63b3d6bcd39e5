// A run's flags last only for that run, so every hint on how to go on repeats them.
import type { Invocation, State } from '../core/state';
import { singleQuoted } from '../text/shell-quote';

/** `options` are those of the command line, by their names in camel case. */
export function invocationOf(spec: string | null, options: Record<string, unknown>): Invocation {
  const flags = Object.entries(options).flatMap(([name, given]) => {
    const flag = `--${name.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`)}`;
    const values = [given].flat().filter((value) => value !== undefined) as (string | number | true)[];
    return values.map((value) => (value === true ? [flag] : [flag, String(value)]));
  });
  return { spec, flags };
}

/** The hint with the latest run's whole command in it. */
export function withCommand(hint: string, { run, scout }: State): string {
  const { spec = null, flags = [] } = run?.invocation ?? {};
  const args = [scout ? [] : (spec ?? []), flags].flat(2);
  const command = ['ralph-loop', scout ? 'scout' : 'run', ...args.map(quoted)].join(' ');
  const spelled = hint.replace(/"ralph-loop (?:run|scout)"/g, () => `"${command}"`);
  return args.length > 0 && spelled === hint && /\brun again\b/i.test(hint)
    ? `${hint}\nTo run again: ${command}`
    : spelled;
}

function quoted(word: string): string {
  return /^[\p{L}\p{N}_./:@=,+-]+$/u.test(word) ? word : singleQuoted(word);
}
