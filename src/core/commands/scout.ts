// What a person's verdict means where a Scout loop has asked them something.
import type { Command } from './table';
import { refuseFeedback } from '../dock';
import { UserError } from '../errors';
import type { NewEvent } from '../events';
import { type ScoutQuestion, urgentPositions } from '../scout/candidates';
import type { Scout } from '../scout/state';

type Verdict = Extract<Command, { type: 'approve' | 'reject' }>;

export function answerScout(scout: Scout, question: ScoutQuestion, command: Verdict): NewEvent {
  if (command.type === 'reject') {
    const problem = refuseFeedback(false, command.feedback);
    if (problem) throw new UserError('bad-argument', { problem, nextStep: 'Give it with --feedback.' });
    return { type: 'scout-sent-back', feedback: command.feedback };
  }
  const { candidates, verify } = command;
  if (question.kind === 'choice' && verify === undefined) return choose(scout, candidates);
  if (question.kind === 'consent' && !candidates && (verify ?? question.command) === question.command)
    return { type: 'consent-given', command: question.command };
  throw new UserError('not-now', {
    problem:
      question.kind === 'question'
        ? 'The run needs an answer, not an approval.'
        : `The run asks ${question.kind === 'choice' ? 'which candidates to work on' : `about this command: ${question.command}`}`,
    nextStep: '"ralph-loop status" shows what it asks. An answer goes with "ralph-loop reject --feedback TEXT".',
  });
}

function choose(scout: Scout, given: number[] | undefined): NewEvent {
  const count = scout.candidates.length;
  const unknown = given?.find((position) => position < 1 || position > count);
  if (unknown !== undefined) {
    throw new UserError('bad-argument', {
      problem: `There is no candidate ${unknown}.`,
      nextStep: `Give positions from 1 to ${count}, in the order in which you want them done.`,
    });
  }
  const positions = given ? [...new Set(given)] : urgentPositions(scout);
  return { type: 'candidates-chosen', positions, by: 'person', isOrdered: given !== undefined };
}
