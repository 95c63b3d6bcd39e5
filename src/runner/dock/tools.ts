// The tools that agents get. Calls arrive over MCP or as marked lines, and end here either way.
import * as z from 'zod';
import { type Caller, dock, handBack, type Ruling } from '../../core/dock';
import { problemOf } from '../../core/errors';
import type { Lesson, Role } from '../../core/state';
import { correctionText, patternText } from '../../report/progress';
import { learn } from '../lessons';
import type { Session } from '../session';

export type AgentCaller = Caller & { by: Role };

export interface Answer {
  text: string;
  isError: boolean;
}

export interface Tool {
  name: string;
  description: string;
  roles: Role[];
  schema: z.ZodObject;
  /** Never throws. */
  call: (session: Session, caller: AgentCaller, input: unknown) => Answer;
}

/** One attempt cannot flood progress.md, or the prompts that follow. */
const MAX_LESSONS_PER_ATTEMPT = 2000;

const words = (description: string): z.ZodString =>
  z.string().max(10_000).regex(/\S/, 'it must not be blank').describe(description);

function tool<Schema extends z.ZodObject>(
  definition: Omit<Tool, 'call' | 'schema'> & { schema: Schema },
  run: (session: Session, caller: AgentCaller, input: z.infer<Schema>) => Answer,
): Tool {
  const call: Tool['call'] = (session, caller, input) => {
    const parsed = definition.schema.safeParse(input);
    if (!parsed.success) return refusal(`Call again with these arguments mended:\n${z.prettifyError(parsed.error)}`);
    try {
      return run(session, caller, parsed.data);
    } catch (error) {
      return refusal(`It could not be saved. ${problemOf(error).problem}`);
    }
  };
  return { ...definition, call };
}

function refusal(text: string): Answer {
  return { text: `Nothing was recorded. ${text}`, isError: true };
}

function follow(session: Session, ruling: Ruling, text: string): Answer {
  if ('refusal' in ruling) return refusal(ruling.refusal);
  session.record(ruling.event);
  return { text, isError: false };
}

function teach(session: Session, caller: AgentCaller, lesson: Pick<Lesson, 'kind' | 'text'>): Answer {
  const given = session.state.lessons.filter(({ task, attempt }) => task === caller.task && attempt === caller.attempt);
  if (given.length >= MAX_LESSONS_PER_ATTEMPT) return refusal('This attempt has recorded enough lessons.');
  const isNew = learn(session, { ...caller, ...lesson });
  return { text: isNew ? 'Recorded for later tasks.' : 'That is recorded already.', isError: false };
}

const TOOLS: Tool[] = [
  tool(
    {
      name: 'ralph_loop_dock',
      description:
        'A reviewer gives its one verdict on the task here. Any role that cannot go on without a person calls it with approved: false and feedback that starts with "BLOCKED:".',
      roles: ['builder', 'reviewer'],
      schema: z.object({
        approved: z.boolean().describe('True only if every exit criterion is met and nothing that blocks is open.'),
        feedback: z
          .string()
          .nullish()
          .describe('Needed for a rejection: each fault, where it is, and what would mend it.'),
      }),
    },
    (session, caller, input) => follow(session, dock(session.state, caller, input), 'Recorded. End your turn now.'),
  ),
  tool(
    {
      name: 'ralph_loop_learn',
      description:
        'Records a mistake that a later task could repeat, and what works in its place. Every later builder is told.',
      roles: ['builder', 'reviewer'],
      schema: z.object({
        wrong: words('What was tried or assumed.'),
        right: words('What works.'),
        reason: z.string().max(10_000).describe('Why.'),
      }),
    },
    (session, caller, input) => teach(session, caller, { kind: 'correction', text: correctionText(input) }),
  ),
  tool(
    {
      name: 'ralph_loop_pattern',
      description: 'Records a convention of this codebase that later tasks should follow.',
      roles: ['builder'],
      schema: z.object({ pattern: words('The convention, in one line.') }),
    },
    (session, caller, { pattern }) => teach(session, caller, { kind: 'pattern', text: patternText(pattern) }),
  ),
  tool(
    {
      name: 'ralph_loop_handback',
      description:
        'Leaves this task, or one of its subtasks, to a person, because only a person can do it. It stays unticked.',
      roles: ['builder'],
      schema: z.object({
        task: z.union([z.string(), z.number()]).describe('The id of the task or subtask, such as "3.2".'),
        reason: words('What the person has to do, and why you cannot.'),
      }),
    },
    (session, caller, { task, reason }) =>
      follow(
        session,
        handBack(session.state, caller, { task: String(task), reason }),
        'Recorded. Go on with the rest of the task.',
      ),
  ),
];

export function toolsFor(role: Role): Tool[] {
  return TOOLS.filter(({ roles }) => roles.includes(role));
}
