// A person's command where no run is live. It takes the lock and runs the same `decide` as a run would.
import type { Command } from '../../core/commands/table';
import { decideWithoutRun, leftOver, type Step } from '../../core/decide';
import { problemOf, UserError } from '../../core/errors';
import type { State } from '../../core/state';
import { worktreeTasks, unfinishedTask } from '../../core/tasks';
import type { SpecLocation } from '../../spec/types';
import { readTaskList } from '../../store/task-list';
import type { Store } from '../../store/paths';
import { openSession } from '../open-session';
import { awaitOutcome, applyCommand } from './apply';
import { writeReports } from '../write-reports';
import type { Listener, Session } from '../session';
import { perform } from '../steps';
import { abandonAgent } from '../steps/recover';

export async function commandWithoutRun(
  store: Store,
  location: SpecLocation,
  command: Command,
  { signal, ...listener }: Listener & { signal: AbortSignal },
): Promise<string> {
  const { session, leftovers, release } = await openSession(store, location, null);
  signal.addEventListener('abort', () => session.stopper.abort());
  try {
    const notices: string[] = [];
    session.listen({ onEvent: (event) => event.type === 'notice' && notices.push(event.text) });
    const withNotices = (reply: string): string => [...notices, reply].join('\n');
    if (command.type === 'stop') return withNotices(await clearUp(session, leftovers));
    if (command.type === 'skip' && command.keep) await abandonAgent(session);
    await performAll(session, leftOver);
    refreshTaskList(session);
    dropApproval(session);
    await performAll(session, decideWithoutRun);
    if (
      session.editedAfterCrash.length > 0 &&
      (command.type === 'undo' || (command.type === 'skip' && !command.keep))
    ) {
      throw new UserError('person-needed', {
        problem: withNotices('Nothing was taken back.'),
        nextStep: 'Give the command again to take them back with the rest.',
      });
    }

    session.listen(listener);
    const order = await applyCommand(session, command, 'none');
    const reply = typeof order === 'string' ? Promise.resolve(order) : awaitOutcome(session, order);
    // A refusal is thrown further down, once the steps have ended.
    reply.catch(() => undefined);
    await performAll(session, decideWithoutRun);
    if (session.state.run) await writeReports(location, session.state);
    return withNotices(await reply);
  } finally {
    release();
  }
}

async function performAll(session: Session, next: (state: State) => Step | null): Promise<void> {
  for (let step = next(session.state); step; step = next(session.state)) {
    await perform(session, step);
    if (!session.stopper.signal.aborted) continue;
    dropApproval(session);
    throw new UserError('stopped', { problem: 'The command was stopped.', nextStep: 'Give it again to finish it.' });
  }
}

async function clearUp(session: Session, leftovers: number): Promise<string> {
  await performAll(session, (state) => {
    const step = leftOver(state);
    return step?.type === 'recover-agent' || step?.type === 'measure' ? step : null;
  });
  if (leftovers === 0) return 'No run is live.';
  return `No run is live. ${leftovers === 1 ? 'One process' : `${leftovers} processes`} that a dead run had left had to be ended.`;
}

function refreshTaskList(session: Session): void {
  try {
    const { event } = readTaskList(session.location, session.state);
    if (event.units) session.record(event);
  } catch (error) {
    // Undoing the task that broke the task file has to work.
    if (problemOf(error).code !== 'bad-spec') throw error;
  }
}

/** An approval that was cut short gives way to whatever the person says now. */
function dropApproval(session: Session): void {
  const { state } = session;
  for (const task of state.intent ? [] : [unfinishedTask(state), ...worktreeTasks(state)]) {
    const attempt = task?.work.attempts.at(-1);
    if (task && attempt?.approval)
      session.record({
        type: 'approval-refused',
        task: task.key,
        attempt: attempt.number,
        reason: 'It was cut short.',
      });
  }
}
