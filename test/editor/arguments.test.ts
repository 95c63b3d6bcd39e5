// The flags that the editor builds for a command go through the real command line, to a runner that only listens.
import { execFile } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { promisify } from 'node:util';
import { expect, onTestFinished, test } from 'vitest';
import { type Command, type CommandDeclaration, COMMANDS, type OptionValues } from '../../src/core/commands/table';
import { argumentsOf } from '../../src/editor/commands/arguments';
import { serveCommands } from '../../src/runner/commands/socket-server';
import { takeLock } from '../../src/store/lock';
import { locateStore } from '../../src/store/paths';
import { bareEnvironment } from './support/home.mjs';
import { Project, specFile, tasksOf } from './support/project.mjs';

const CLI = path.resolve(import.meta.dirname, '../../dist/cli.js');

/** The strings begin with dashes, which a careless command line would take for flags. */
const VALUES: OptionValues = {
  switch: true,
  word: '--a "word" = $HOME',
  text: '--Two lines,\nwith "quotes" and 한글',
  path: '-src/a b.ts',
  count: 2,
  positions: [3, 1],
  mode: 'manual',
};

async function received(command: Command): Promise<Command[]> {
  const home = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), 'arguments-')));
  const env = bareEnvironment(home);
  const { root } = new Project({ home, env }, 'shop', { files: { [specFile('cart')]: tasksOf('One') } });
  const socket = path.join(home, 'socket');
  const commands: Command[] = [];
  const server = await serveCommands(socket, async (each) => {
    commands.push(each);
    return { message: 'Done.', nextSteps: [] };
  });
  onTestFinished(() => {
    server.close();
    fs.rmSync(home, { recursive: true });
  });
  takeLock(locateStore(root), { spec: specFile('cart'), socket });

  const { flags, input } = argumentsOf(command);
  const args = [CLI, command.type, path.join(root, specFile('cart')), ...flags, '--json'];
  const call = promisify(execFile)(process.execPath, args, { cwd: root, env });
  call.child.stdin!.end(input);
  await call;
  return commands;
}

test.each(Object.entries<CommandDeclaration>(COMMANDS))('%s arrives with every option', async (type, { options }) => {
  const values = Object.entries(options).map(([name, { kind }]) => [name, VALUES[kind]]);
  const command = { type, ...Object.fromEntries(values) } as Command;

  expect(await received(command)).toEqual([command]);
});

test('an option that is off or left out gives no flag', async () => {
  expect(await received({ type: 'approve', force: false, task: undefined })).toEqual([
    { type: 'approve', force: false },
  ]);
});
