import { messageOf, UserError } from '../core/errors';
import { readText } from '../text/decode';

const MAX_GOAL_CHARS = 20_000;

/** The goal of a Scout loop, from the command line or a file. Undefined where neither is given. */
export function goalOf(given: string | undefined, file: string | undefined): string | undefined {
  const refuse = (problem: string): UserError =>
    new UserError('bad-argument', {
      problem,
      nextSteps: ['Say in a sentence or two what should be better: ralph-loop scout "Make the import faster"'],
    });
  if (given !== undefined && file !== undefined) throw refuse('A goal and --goal-file were both given.');
  let goal = given;
  try {
    if (file !== undefined) goal = readText(file === '-' ? 0 : file);
  } catch (error) {
    throw refuse(`Cannot read the goal: ${messageOf(error)}`);
  }
  if (goal?.trim() === '') throw refuse('The goal is blank.');
  if ((goal?.length ?? 0) > MAX_GOAL_CHARS) throw refuse(`The goal is over ${MAX_GOAL_CHARS} characters.`);
  return goal?.trim();
}
