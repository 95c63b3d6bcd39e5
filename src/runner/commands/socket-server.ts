// The live runner's private socket. Only its user can reach it.
import { once } from 'node:events';
import fs from 'node:fs';
import net from 'node:net';
import * as z from 'zod';
import type { Command } from '../../core/commands/table';
import { problemOf, UserError } from '../../core/errors';
import { LineSplitter } from '../../process/lines';
import type { Reply } from '../../store/socket-client';

const target = { task: z.string().optional(), attempt: z.int().optional() };

const CommandMessage: z.ZodType<Command> = z.discriminatedUnion('type', [
  z.object({
    type: z.literal('approve'),
    force: z.boolean(),
    candidates: z.array(z.int()).optional(),
    verify: z.string().optional(),
    ...target,
  }),
  z.object({ type: z.literal('reject'), feedback: z.string(), remember: z.boolean(), ...target }),
  z.object({ type: z.literal('skip'), keep: z.boolean(), ...target }),
  z.object({ type: z.literal('undo'), ...target }),
  z.object({ type: z.literal('mine'), path: z.string(), ...target }),
  z.object({ type: z.literal('reopen'), task: z.string(), feedback: z.string() }),
  z.object({ type: z.literal('note'), text: z.string() }),
  z.object({ type: z.literal('mode'), mode: z.enum(['auto', 'manual']) }),
  z.object({ type: z.literal('pause') }),
  z.object({ type: z.literal('resume') }),
  z.object({ type: z.literal('stop') }),
]);

export interface ControlServer {
  /** Takes no more commands. Replies that are due still go out. */
  close: () => void;
  /** Tells those who watch for the runner's end, after the replies that are due. */
  hangUp: () => void;
}

export async function serveCommands(
  socket: string,
  handle: (command: Command) => Promise<string>,
): Promise<ControlServer> {
  const connections = new Set<net.Socket>();
  const server = net.createServer((connection) => {
    connections.add(connection);
    const lines = new LineSplitter(
      (line) => void answer(line, handle).then((reply) => connection.end(`${JSON.stringify(reply)}\n`)),
    );
    connection.on('data', (chunk: Buffer) => lines.push(chunk));
    connection.on('error', () => undefined).on('close', () => connections.delete(connection));
  });
  // The lock is ours, so a socket that is there was left by a dead runner.
  if (process.platform !== 'win32') fs.rmSync(socket, { force: true });
  await once(server.listen(socket), 'listening');
  return {
    close: () => server.close(),
    hangUp: () => setImmediate(() => connections.forEach((connection) => connection.end().unref())),
  };
}

async function answer(line: string, handle: (command: Command) => Promise<string>): Promise<Reply> {
  try {
    const command = CommandMessage.safeParse(JSON.parse(line));
    if (command.success) return { message: await handle(command.data) };
    throw new UserError('bad-argument', {
      problem: 'The live run does not know this command.',
      nextStep: 'It may be of another version of Ralph Loop. Stop it, and run again.',
    });
  } catch (error) {
    return { problem: problemOf(error) };
  }
}
