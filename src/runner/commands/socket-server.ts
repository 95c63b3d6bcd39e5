// The live runner's private socket. Only its user can reach it.
import { once } from 'node:events';
import fs from 'node:fs';
import net from 'node:net';
import type { Command } from '../../core/commands/table';
import { problemOf, UserError } from '../../core/errors';
import { LineSplitter } from '../../process/lines';
import { CommandSchema } from '../../store/command-schema';
import { type Reply, type Response, SIGN_OF_LIFE_MS } from '../../store/socket-client';

export interface ControlServer {
  /** Takes no more commands. Replies that are due still go out. */
  close: () => void;
  /** Tells those who watch for the runner's end, after the replies that are due. */
  hangUp: () => void;
}

export async function serveCommands(
  socket: string,
  handle: (command: Command) => Promise<Reply>,
): Promise<ControlServer> {
  const connections = new Set<net.Socket>();
  const server = net.createServer((connection) => {
    connections.add(connection);
    const lines = new LineSplitter((line) => void serve(connection, () => answer(line, handle)));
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

async function serve(connection: net.Socket, respond: () => Promise<Response>): Promise<void> {
  // A command that arrived while the runner was suspended has been reported as not carried out, and its sender is gone.
  if (await new Promise((resolve) => connection.write(' ', resolve))) return;
  const timer = setInterval(() => connection.write(' '), SIGN_OF_LIFE_MS);
  const response = await respond();
  clearInterval(timer);
  connection.end(`${JSON.stringify(response)}\n`);
}

async function answer(line: string, handle: (command: Command) => Promise<Reply>): Promise<Response> {
  try {
    const command = CommandSchema.safeParse(JSON.parse(line));
    if (command.success) return await handle(command.data);
    throw new UserError('bad-argument', {
      problem: 'The live run does not know this command.',
      nextSteps: ['It may be of another version of Ralph Loop. Stop it, and run again.'],
    });
  } catch (error) {
    return { problem: problemOf(error) };
  }
}
