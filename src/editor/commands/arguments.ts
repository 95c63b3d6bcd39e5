import { type Command, type CommandDeclaration, COMMANDS } from '../../core/commands/table';

/** A command as the command line takes it. Its text, which may be long, goes on standard input. */
export function argumentsOf(command: Command): { flags: string[]; input: string } {
  const { options }: CommandDeclaration = COMMANDS[command.type];
  const values: Record<string, string | number | boolean | number[] | undefined> = command;
  let input = '';
  const flags = Object.entries(options).flatMap(([name, { kind, flag }]) => {
    const [value, bare = ''] = [values[name], ...flag.split(' ')];
    if (value === undefined || value === false) return [];
    if (kind === 'text') input = String(value);
    return kind === 'text' ? '--feedback-file=-' : value === true ? bare : `${bare}=${String(value)}`;
  });
  return { flags, input };
}
