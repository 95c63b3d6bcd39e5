// What the runner itself tells the next builder about a failed attempt. The person reads the same words.
import type { Change, CheckResult, Flag } from './evidence';
import type { AgentEnd } from './state';

export const EMPTY_FEEDBACK =
  'The attempt changed no file. With no reviewer to confirm that the work is already there, it cannot be accepted.';

export const VANISHED =
  'Its change is no longer in the files. It was stashed, reset or deleted after the builder had made it.';

export const REWORDED_FEEDBACK =
  "The task's text was changed after the builder had been given it, so no verdict covers the text as it is now. The files were kept. Compare them with the new text, and do what is still missing.";

export function builderFeedback({ message }: AgentEnd): string {
  return `The builder did not finish, and its files were kept. ${message}`;
}

export function checksFeedback(red: readonly CheckResult[], noun = 'check'): string {
  return red.map((result) => `The ${noun} \`${result.command}\` ${outcomeOf(result)}.${outputOf(result)}`).join('\n\n');
}

function outcomeOf({ status, exitCode }: CheckResult): string {
  if (status === 'timeout') return 'timed out';
  return exitCode === null ? 'did not run to its end' : `failed with exit code ${exitCode}`;
}

function outputOf({ output }: CheckResult): string {
  return output.trim() ? ` Its output:\n${output.trimEnd()}` : ' It printed nothing.';
}

export function flagsFeedback(flags: readonly Flag[], { base }: Change): string {
  return [
    'The change weakens the tests or checks, or destroys existing work:',
    ...flags.map(({ message }) => `- ${message}`),
    '',
    `Put that back. \`git show ${base}:PATH\` prints a file as it was before this task.`,
    'If the task cannot be done without it, keep it and say why: a person will then decide.',
  ].join('\n');
}
