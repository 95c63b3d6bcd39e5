// Checks a command that comes from another process: from the command line to a live runner, or from the panel.
import * as z from 'zod';
import { type Command, type CommandDeclaration, COMMANDS, type OptionValues } from '../core/commands/table';

const VALUES: { [Kind in keyof OptionValues]: z.ZodType<OptionValues[Kind]> } = {
  switch: z.boolean(),
  word: z.string(),
  text: z.string(),
  path: z.string(),
  count: z.int(),
  positions: z.array(z.int()),
  mode: z.enum(['auto', 'manual']),
};

export const CommandSchema = z.union(
  Object.entries<CommandDeclaration>(COMMANDS).map(([type, { options }]) => {
    const fields = Object.entries(options).map(([name, { kind, isRequired }]): [string, z.ZodType] => [
      name,
      isRequired ? VALUES[kind] : VALUES[kind].optional(),
    ]);
    return z.object({ type: z.literal(type), ...Object.fromEntries(fields) });
  }),
) as z.ZodType<Command>;
