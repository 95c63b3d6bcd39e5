// Next steps and errors, as the terminal and `--json` give them.
import type { Problem } from '../../core/errors';
import type { State } from '../../core/state';
import { nextStepText, type WordedStep, wordNextSteps } from '../../status/next-steps';
import { print, printError, printEvent, type Span } from './print';

export function printNextSteps(steps: readonly WordedStep[], write: (...spans: Span[]) => void = print): void {
  for (const { text, command } of steps)
    write(...(command === null ? [text] : [`${text}: `, ['cyan', command] as Span]));
}

/** `nextStep` is for scripts that show one text, and `nextSteps` for those that act on a step. */
export function nextStepFields(steps: WordedStep[]): { nextStep: string | null; nextSteps: WordedStep[] } {
  return { nextStep: nextStepText(steps), nextSteps: steps };
}

/** `state` is that of the spec that the command was about, where it got so far. */
export function printProblem({ code, problem, nextSteps }: Problem, json: boolean, state?: State): void {
  const steps = wordNextSteps(nextSteps, state);
  if (json) printEvent('error', { code, problem, nextStep: nextStepText(steps) ?? '', nextSteps: steps });
  printError(['red', problem]);
  printNextSteps(steps, printError);
}
