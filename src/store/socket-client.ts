// The caller's side of a live runner's private socket: one line of JSON each way.
import net from 'node:net';
import type { Command } from '../core/commands/table';
import type { Problem } from '../core/errors';
import type { NextStep } from '../core/next-step';

export interface Reply {
  message: string;
  nextSteps: NextStep[];
}

export type Response = Reply | { problem: Problem };

/** A runner that is working on a command sends a blank this often. */
export const SIGN_OF_LIFE_MS = 1000;
const MAX_SILENCE_MS = 8000;

/** Resolves to null if no runner listens, as when it is just starting or ending, and to 'silent' if it is suspended. */
export function sendCommand(socket: string, command: Command): Promise<Response | 'silent' | null> {
  return new Promise((resolve) => {
    let text = '';
    const connection = net.connect(socket, () => connection.write(`${JSON.stringify(command)}\n`));
    connection.setTimeout(MAX_SILENCE_MS, () => {
      resolve('silent');
      connection.destroy();
    });
    connection.setEncoding('utf8');
    connection.on('data', (chunk: string) => (text += chunk));
    connection.on('error', () => undefined);
    connection.on('close', () => resolve(text.endsWith('\n') ? parseResponse(text) : null));
  });
}

/** Calls `onGone` once the runner has ended, even by a crash, without polling. Returns the way to stop watching. */
export function watchRunner(socket: string, onGone: () => void): () => void {
  const connection = net.connect(socket);
  connection.on('error', () => undefined);
  connection.on('close', onGone);
  connection.resume();
  return () => connection.off('close', onGone).destroy();
}

/** A runner of version 0.1, which may still be live after an update, sends one sentence in place of `nextSteps`. */
function parseResponse(text: string): Response {
  const response = JSON.parse(text) as Partial<Reply> & { problem?: Omit<Problem, 'nextSteps'> & { nextStep: string } };
  const { problem } = response;
  return problem
    ? { problem: { nextSteps: [problem.nextStep], ...problem } }
    : { message: '', nextSteps: [], ...response };
}
