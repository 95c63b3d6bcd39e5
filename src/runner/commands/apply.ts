// Following a person's command. It is the same whether a run is live or the command took the lock for itself.
import type { Command } from '../../core/commands/table';
import { UserError } from '../../core/errors';
import type { LoopEvent, NewEvent } from '../../core/events';
import { handleCommand, type Runner } from '../../core/commands/handle';
import type { State, TaskKey } from '../../core/state';
import { attemptsOf, changeOf, labelOf, runningAgent, latestKeptWork, taskAt } from '../../core/tasks';
import { patternText } from '../../memory/progress';
import { learn } from '../lessons';
import type { Session } from '../session';
import { startUndo } from '../steps/undo';

/** What to tell the person, once the events have brought it about. Null is "not yet". It throws if it cannot be. */
export type Outcome = (event: LoopEvent, state: State) => string | null;

/** Records what the command means. Gives the reply, or the way to find it in the events that follow. */
export async function applyCommand(session: Session, command: Command, runner: Runner): Promise<string | Outcome> {
  const { events, task: key, undo } = handleCommand(session.state, command, runner);
  for (const event of events) session.record(event);
  const goOn = runner === 'none' ? ` "ralph-loop ${session.state.scout ? 'scout' : 'run'}" goes on.` : '';
  if (key === undefined) return replyToScout(events[0])?.concat(goOn) ?? replyToSteering(command, events.length > 0);
  const task = taskAt(session.state, key);
  const label = `Task ${labelOf(task)}`;
  if (undo) {
    const work = latestKeptWork(task);
    const count = (work && changeOf(work)?.fileCount) ?? 0;
    const saved = await startUndo(session, key, undo.skip);
    const reply = [
      `${label} is ${undo.skip ? 'skipped' : 'undone'}.`,
      count > 0
        ? `Its change to ${count} ${count === 1 ? 'file' : 'files'} is taken back; "git restore --source=${saved} -- PATH" brings a file back.`
        : 'It had changed no file.',
      work?.tick?.commit ? 'Its commit stays, and the undo is an uncommitted change.' : '',
    ];
    return ({ type }) => (type === 'task-undone' ? reply.join(' ').trim() : null);
  }
  switch (command.type) {
    case 'approve':
      return approvalOutcome(key, goOn);
    case 'reject':
      if (command.remember) {
        learn(session, {
          kind: 'pattern',
          text: patternText(command.feedback),
          task: key,
          attempt: attemptsOf(task).length,
          by: 'person',
        });
      }
      return `${label} goes back to a builder with your feedback.${goOn}`;
    case 'reopen':
      if (runningAgent(session.state) || runner === 'busy') return `${label} will be reopened after the present step.`;
      return ({ type }) => (type === 'task-reopened' ? `${label} is open again, with its files kept.${goOn}` : null);
    case 'mine':
      return ({ type }) =>
        type === 'change-measured' ? `${command.path} is no longer part of the task's change.` : null;
    default:
      return `${label} is skipped${attemptsOf(task).length > 0 ? ', with its files kept' : ''}.${goOn}`;
  }
}

function approvalOutcome(key: TaskKey, goOn: string): Outcome {
  return (event, state) => {
    const task = taskAt(state, key);
    if (!('task' in event) || event.task !== key) return null;
    if (event.type === 'task-recalled')
      return `Task ${labelOf(task)} was not ticked, and will be done again in your working tree. ${event.reason}${goOn}`;
    if (event.type === 'approval-refused') {
      throw new UserError('person-needed', {
        problem: `Task ${labelOf(task)} was not ticked. ${event.reason}`,
        nextStep:
          'Mend that and approve again, or reject it. "ralph-loop approve --force" ticks it in spite of red checks, as unverified.',
      });
    }
    if (event.type !== 'task-ticked') return null;
    const { verified, commit } = task.work?.tick ?? {};
    const isEmpty = task.work && changeOf(task.work)?.fileCount === 0;
    const facts = [
      verified ? [] : 'as unverified',
      isEmpty ? 'although it changed no file' : [],
      commit ? `in commit ${commit.slice(0, 8)}` : [],
    ];
    return `${[`Task ${labelOf(task)} is ticked`, ...facts.flat()].join(', ')}.${goOn}`;
  };
}

function replyToScout(event: NewEvent | undefined): string | undefined {
  if (event?.type === 'consent-given') return 'The verification may run.';
  if (event?.type === 'scout-sent-back') return 'Your words go to the next agent.';
  if (event?.type !== 'candidates-chosen') return undefined;
  return `The candidates to work on: ${event.positions.join(', ') || 'none'}.`;
}

function replyToSteering(command: Command, hasEffect: boolean): string | Outcome {
  switch (command.type) {
    case 'stop':
      return ({ type }) => (type === 'run-ended' ? 'The run is stopped.' : null);
    case 'pause':
      return 'The run holds after the current attempt. "ralph-loop resume" goes on.';
    case 'resume':
      return hasEffect ? 'The run goes on.' : 'The run was not paused.';
    case 'mode':
      return `The run is now in ${command.mode} mode.`;
    default:
      return 'The next builder gets your note.';
  }
}

/** Resolves with the reply once an event gives it. A run that ends first rejects it, with its own reason. */
export function awaitOutcome(session: Session, outcome: Outcome): Promise<string> {
  return new Promise((resolve, reject) => {
    const stop = session.listen({
      onEvent: (event, state) => {
        try {
          const reply = outcome(event, state);
          if (reply === null && event.type === 'run-ended') {
            throw new UserError('person-needed', {
              problem: `The run ended first. ${event.reason}`,
              nextStep: event.nextStep ?? '',
            });
          }
          if (reply === null) return;
          resolve(reply);
        } catch (error) {
          reject(error instanceof Error ? error : new Error(String(error)));
        }
        stop();
      },
    });
  });
}
