// What a tool is. Calls arrive over MCP or as marked lines, and end in `call` either way.
import * as z from 'zod';
import type { DockResult } from '../../core/dock';
import { problemOf } from '../../core/errors';
import type { Session } from '../session';

export interface Answer {
  text: string;
  isError: boolean;
  /** The agent has done what it was started for. */
  isFinal?: boolean;
}

/** It is made for one agent process, and knows who that is. */
export interface Tool {
  name: string;
  description: string;
  schema: z.ZodObject;
  /** Never throws. */
  call: (input: unknown) => Answer;
}

export function tool<Schema extends z.ZodObject>(
  definition: { name: string; description: string; schema: Schema },
  run: (input: z.infer<Schema>) => Answer,
): Tool {
  const call: Tool['call'] = (input) => {
    const parsed = definition.schema.safeParse(input);
    if (!parsed.success) return refusal(`Call again with these arguments mended:\n${z.prettifyError(parsed.error)}`);
    try {
      return run(parsed.data);
    } catch (error) {
      return refusal(`It could not be saved. ${problemOf(error).problem}`);
    }
  };
  return { ...definition, call };
}

export function words(description: string, maxChars = 10_000): z.ZodString {
  return z.string().max(maxChars).regex(/\S/, 'it must not be blank').describe(description);
}

export function refusal(text: string): Answer {
  return { text: `Nothing was recorded. ${text}`, isError: true };
}

const END_TURN: Answer = { text: 'Recorded. End your turn now.', isError: false, isFinal: true };

export function follow(session: Session, ruling: DockResult, answer: Answer = END_TURN): Answer {
  if ('refusal' in ruling) return refusal(ruling.refusal);
  session.record(ruling.event);
  return answer;
}

/** Every role has it. */
export const DOCK = {
  name: 'ralph_loop_dock',
  description:
    'A reviewer or a Critic gives its one verdict here. Any role that cannot go on without a person calls it with approved: false and feedback that starts with "BLOCKED:".',
  schema: z.object({
    approved: z.boolean().describe('True only if every exit criterion is met and nothing that blocks is open.'),
    feedback: z.string().nullish().describe('Needed for a rejection: each fault, where it is, and what would mend it.'),
  }),
};
