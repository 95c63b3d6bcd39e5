// The tools of a builder and of a reviewer.
import * as z from 'zod';
import { type Caller, dock, handBack } from '../../core/dock';
import type { Lesson, Role } from '../../core/state';
import { correctionText, patternText } from '../../memory/progress';
import { learn } from '../lessons';
import type { Session } from '../session';
import { type Answer, DOCK, follow, refusal, type Tool, tool, words } from './tool';

/** One attempt cannot flood progress.md, or the prompts that follow. */
const MAX_LESSONS_PER_ATTEMPT = 2000;

const LEARN = {
  name: 'ralph_loop_learn',
  description:
    'Records a mistake that a later task could repeat, and what works in its place. Every later builder is told.',
  schema: z.object({
    wrong: words('What was tried or assumed.'),
    right: words('What works.'),
    reason: z.string().max(10_000).describe('Why.'),
  }),
};

const PATTERN = {
  name: 'ralph_loop_pattern',
  description: 'Records a convention of this codebase that later tasks should follow.',
  schema: z.object({ pattern: words('The convention, in one line.') }),
};

const HANDBACK = {
  name: 'ralph_loop_handback',
  description:
    'Leaves this task, or one of its subtasks, to a person, because only a person can do it. It stays unticked.',
  schema: z.object({
    task: z.union([z.string(), z.number()]).describe('The id of the task or subtask, such as "3.2".'),
    reason: words('What the person has to do, and why you cannot.'),
  }),
};

export function taskTools(session: Session, caller: Caller & { by: Role }): Tool[] {
  const common = [
    tool(DOCK, (input) => follow(session, dock(session.state, caller, input))),
    tool(LEARN, (input) => teach(session, caller, { kind: 'correction', text: correctionText(input) })),
  ];
  if (caller.by === 'reviewer') return common;
  const goOn = { text: 'Recorded. Go on with the rest of the task.', isError: false };
  return [
    ...common,
    tool(PATTERN, ({ pattern }) => teach(session, caller, { kind: 'pattern', text: patternText(pattern) })),
    tool(HANDBACK, ({ task, reason }) =>
      follow(session, handBack(session.state, caller, { task: String(task), reason }), goOn),
    ),
  ];
}

function teach(session: Session, caller: Caller, lesson: Pick<Lesson, 'kind' | 'text'>): Answer {
  const given = session.state.lessons.filter(({ task, attempt }) => task === caller.task && attempt === caller.attempt);
  if (given.length >= MAX_LESSONS_PER_ATTEMPT) return refusal('This attempt has recorded enough lessons.');
  const isNew = learn(session, { ...caller, ...lesson });
  return { text: isNew ? 'Recorded for later tasks.' : 'That is recorded already.', isError: false };
}
