// The commands by which a person judges and steers. Each goes to the live runner, or else takes the lock itself.
import fs from 'node:fs';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Command } from '../../core/commands/table';
import { messageOf, UserError } from '../../core/errors';
import type { Mode } from '../../core/settings';
import { sendCommand } from '../../store/socket-client';
import { readState } from '../../store/journal-reader';
import { liveHolder } from '../../store/lock';
import { locateStore, specStoreOf, type Store } from '../../store/paths';
import { targetSpec } from '../../store/target-spec';
import type { SpecLocation } from '../../spec/types';
import { withCommand } from '../invocation';
import { ActivityPrinter } from '../output/activity';
import { print, printEvent } from '../output/print';
import { withStopSignal } from '../signals';

export interface SteerOptions {
  name: Command['type'];
  json?: boolean;
  task?: string;
  attempt?: number;
  force?: boolean;
  candidates?: number[];
  verify?: string;
  keep?: boolean;
  remember?: boolean;
  feedback?: string;
  feedbackFile?: string;
  file?: string;
  mode?: Mode;
}

/** A runner holds the lock for a while before and after it listens. */
const PATIENCE_MS = 60_000;
const RETRY_MS = 50;

const OPEN_TO_AGENTS: Command['type'][] = ['pause', 'resume', 'stop'];

export async function steer(argument: string | undefined, options: SteerOptions): Promise<void> {
  if (process.env.RALPH_LOOP_ROLE && !OPEN_TO_AGENTS.includes(options.name)) {
    throw new UserError('not-now', {
      problem: `"${options.name}" is for the person, and this is the ${process.env.RALPH_LOOP_ROLE} of a run.`,
      nextStep: 'Use the ralph_loop tools, and leave the decision to the person.',
    });
  }
  const store = locateStore(process.cwd());
  // First, since text that lacks its flag would be taken for a spec's name.
  const command = commandOf(store, options);
  const location = targetSpec(store, process.cwd(), argument);
  const reply = await deliver(store, location, command, options.json ?? false);
  const message = withCommand(reply, readState(specStoreOf(store, location.path).journal));
  if (options.json) printEvent('ok', { message });
  else print(message);
}

async function deliver(store: Store, location: SpecLocation, command: Command, quiet: boolean): Promise<string> {
  for (let waitedMs = 0; waitedMs < PATIENCE_MS; waitedMs += RETRY_MS) {
    const holder = liveHolder(store);
    if (!holder?.socket || holder.spec !== location.path) break;
    const reply = await sendCommand(holder.socket, command);
    if (reply && 'message' in reply) return reply.message;
    if (reply) throw new UserError(reply.problem.code, reply.problem);
    await sleep(RETRY_MS);
  }
  const { commandWithoutRun } = await import('../../runner/commands/without-run');
  const activity = new ActivityPrinter();
  return withStopSignal((signal) =>
    commandWithoutRun(store, location, command, {
      signal,
      onActivity: quiet ? undefined : (each) => activity.show(each),
    }),
  );
}

function commandOf({ root }: Store, options: SteerOptions): Command {
  const { name: type, task, attempt } = options;
  switch (type) {
    case 'approve':
      return {
        type,
        task,
        attempt,
        force: options.force ?? false,
        candidates: options.candidates,
        verify: options.verify,
      };
    case 'reject':
      return { type, task, attempt, feedback: textOf(options), remember: options.remember ?? false };
    case 'skip':
      return { type, task, attempt, keep: options.keep ?? false };
    case 'undo':
      return { type, task, attempt };
    case 'mine':
      return {
        type,
        task,
        attempt,
        path: path.relative(root, path.resolve(options.file ?? '')).replaceAll(path.sep, '/'),
      };
    case 'reopen':
      return { type, task: task ?? '', feedback: textOf(options) };
    case 'note':
      return { type, text: textOf(options) };
    case 'mode':
      return { type, mode: options.mode ?? 'auto' };
    case 'pause':
    case 'resume':
    case 'stop':
      return { type };
  }
}

function textOf({ name, feedback, feedbackFile }: SteerOptions): string {
  const refuse = (problem: string): UserError =>
    new UserError('bad-argument', { problem, nextStep: 'Give the text with --feedback TEXT.' });
  let text = feedback;
  try {
    if (feedbackFile !== undefined) text = fs.readFileSync(feedbackFile === '-' ? 0 : feedbackFile, 'utf8');
  } catch (error) {
    throw refuse(`Cannot read the feedback: ${messageOf(error)}`);
  }
  if (!text?.trim()) throw refuse(`"${name}" needs feedback that is not blank.`);
  return text;
}
