// One call of `run`, from taking the lock to writing the summary.
import type { Command } from '../core/commands/table';
import { decideBeforeRun } from '../core/decide';
import { problemOf, UserError } from '../core/errors';
import type { RunEnd, State } from '../core/state';
import { whyNoCommit } from '../git/commit';
import { headTree } from '../git/repository';
import { system } from '../process/systems/current';
import type { SpecLocation } from '../spec/types';
import type { Store } from '../store/paths';
import type { Reply } from '../store/socket-client';
import { count } from '../text/format';
import { type ControlServer, serveCommands } from './commands/socket-server';
import { Loop } from './loop';
import { Notifier } from './notify';
import { openSession } from './open-session';
import { prune } from './prune';
import type { Listener, Session } from './session';
import { type Flags, type Setup, setUp } from './setup';
import { advice, prepareStart } from './start';
import { perform } from './steps';
import { writeChecklist } from './steps/scout';
import { writeReports } from './write-reports';

export interface RunOptions extends Listener {
  /** Stops the run. */
  signal: AbortSignal;
  /** The run has started, and takes commands from now on. Nothing reaches the listener before this. */
  onStart: (run: { setup: Setup; state: State; command: (command: Command) => Promise<Reply> }) => void;
}

export interface RunResult {
  end: RunEnd;
  state: State;
  /** Why summary.html could not be written. */
  summaryProblem: string | null;
}

/** Throws only if the run was refused. After that every failure is a `RunEnd`. */
export async function runSpec(
  store: Store,
  location: SpecLocation,
  flags: Flags,
  options: RunOptions,
): Promise<RunResult> {
  const setup = setUp(store.root, flags);
  const socket = system.privateSocket(store.folder);
  const { session, leftovers, release } = await openSession(store, location, socket);
  let server: ControlServer | undefined;
  try {
    const loop = new Loop(session, setup);
    const earlier: Parameters<NonNullable<Listener['onEvent']>>[] = [];
    const stopCollecting = session.listen({ onEvent: (...heard) => earlier.push(heard) });
    if (leftovers > 0)
      session.notice(`Ended ${count(leftovers, 'process', 'processes')} that an earlier run had left behind.`);
    await begin(session, setup, flags);
    server = await serveCommands(socket, (command) => loop.command(command));
    stopCollecting();

    options.onStart({ setup, state: session.state, command: (command) => loop.command(command) });
    for (const heard of earlier) options.onEvent?.(...heard);
    session.listen(options);
    const notifier = new Notifier(session, setup.config.notify);
    if (options.signal.aborted) loop.stop('person');
    options.signal.addEventListener('abort', () => loop.stop('person'));

    const end = await loop.run();
    server.close();
    const summaryProblem = await writeReports(location, session.state).then(
      () => null,
      (error: unknown) => problemOf(error).problem,
    );
    await notifier.finish(end);
    return { end, state: session.state, summaryProblem };
  } finally {
    server?.close();
    release();
    server?.hangUp();
  }
}

async function begin(session: Session, setup: Setup, flags: Flags): Promise<void> {
  const { repository } = session.main.files;
  // Marks that a dead run's agent made must be gone before the file is read.
  for (let step = decideBeforeRun(session.state); step; step = decideBeforeRun(session.state))
    await perform(session, step);
  const obstacle = setup.settings.commit ? await whyNoCommit(repository) : null;
  if (obstacle) throw new UserError('not-now', obstacle);
  if (flags.goal !== undefined && !session.state.scout) session.record({ type: 'scout-opened', goal: flags.goal });
  writeChecklist(session);
  const { taskList, event } = prepareStart(session.location, session.state, setup, flags);
  await prune(session.store, session.spec);
  const [tree, head] = await Promise.all([session.main.snapshot(), headTree(repository)]);
  await session.refs.keep(head);
  session.record(taskList.event);
  session.record({ ...event, tree, head });
  for (const text of advice(session.state, taskList, setup)) session.notice(text);
}
