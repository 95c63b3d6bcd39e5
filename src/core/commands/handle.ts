// What a person's command means in the present state.
import type { Command, Target } from './table';
import { dock } from '../dock';
import { UserError } from '../errors';
import type { NewEvent } from '../events';
import { runningScoutAgent, scoutQuestionOf } from '../scout/candidates';
import { answerScout } from './scout';
import type { State, TaskKey, TaskState } from '../state';
import {
  attemptsOf,
  changeOf,
  findTask,
  isAwaitingReview,
  isOpen,
  isUnfinished,
  labelOf,
  runningAgent,
  runningAgents,
  worktreeTasks,
  type StartedTask,
  taskAt,
  unfinishedTask,
} from '../tasks';

export interface Order {
  events: NewEvent[];
  /** The task that the command is about. */
  task?: TaskKey;
  /** After the events, the task's change is to be taken back, which needs a look at the files. */
  undo?: { skip: boolean };
}

/** `idle`: a run is live, and does nothing in the main tree. `busy`: it is in the middle of a step there. */
export type Runner = 'none' | 'idle' | 'busy';

/** Throws a UserError if the command cannot be followed now. */
export function handleCommand(state: State, command: Command, runner: Runner): Order {
  switch (command.type) {
    case 'approve':
    case 'reject':
      return giveVerdict(state, command, runner);
    case 'skip':
      return skip(state, command, runner);
    case 'undo':
      return undo(state, command, runner);
    case 'reopen':
      return reopen(state, command);
    case 'mine':
      return disown(state, command, runner);
    case 'note':
      if (!command.text.trim()) throw refuse('The note is empty.', 'Give its text with --feedback.', 'bad-argument');
      return { events: [{ type: 'note-added', text: command.text }] };
    case 'mode':
    case 'pause':
    case 'resume':
    case 'stop':
      if (runner === 'none') throw refuse('No run is live.', '"ralph-loop run" starts one, or goes on with the last.');
      return { events: steer(state, command) };
  }
}

function refuse(problem: string, nextStep: string, code: 'not-now' | 'bad-argument' = 'not-now'): UserError {
  return new UserError(code, { problem, nextStep });
}

const SEE_STATUS = '"ralph-loop status" shows where the run stands.';
const HOLD_FIRST = 'Use "ralph-loop pause" and wait until it holds, or "ralph-loop stop". Then try again.';

function steer({ run }: State, command: Extract<Command, { type: 'mode' | 'pause' | 'resume' | 'stop' }>): NewEvent[] {
  switch (command.type) {
    case 'mode':
      return [{ type: 'mode-changed', mode: command.mode }];
    case 'pause':
      return run?.pause ? [] : [{ type: 'pause-requested' }];
    case 'resume':
      return run?.pause || typeof run?.rateLimit?.wait === 'object' ? [{ type: 'resumed' }] : [];
    case 'stop':
      return run?.stop ? [] : [{ type: 'stop-requested', by: 'person' }];
  }
}

function named(state: State, name: string): TaskState {
  const keys = [...state.order, ...state.history];
  const found = findTask(
    keys.map((key) => ({ key, name: taskAt(state, key).unit.name })),
    name,
  );
  if (!found) throw refuse(`There is no task ${name}.`, '"ralph-loop status" lists the tasks.', 'bad-argument');
  return taskAt(state, found.key);
}

function needsPerson(state: State, task: TaskState): task is StartedTask {
  return isUnfinished(state, task) && (task.work.block !== null || isAwaitingReview(task.work));
}

/** The task that is awaiting review or blocked, and the events that make it the latest. */
function waitingTask(state: State, target: Target, runner: Runner): { task: StartedTask; events: NewEvent[] } {
  const candidates =
    target.task === undefined
      ? [...worktreeTasks(state).reverse(), ...state.history.map((key) => taskAt(state, key))]
      : [named(state, target.task)];
  const task = candidates.findLast((each) => needsPerson(state, each));
  if (!task) {
    const subject = target.task === undefined ? 'No task is' : `Task ${target.task} is not`;
    throw refuse(`${subject} awaiting review or blocked.`, SEE_STATUS);
  }
  const inWorktrees = candidates.filter((each) => each.work?.worktree && needsPerson(state, each));
  if (task.work.worktree && inWorktrees.length > 1) {
    const names = inWorktrees.map(({ unit }) => unit.name).reverse();
    throw refuse(`Tasks ${names.join(', ')} are all blocked.`, 'Say which one you mean with --task.', 'bad-argument');
  }
  refuseIfStale(task, target);
  if (task.work.worktree || state.history.at(-1) === task.key) return { task, events: [] };
  if (runner !== 'none')
    throw refuse(`The live run is working on another task than ${labelOf(task)}.`, 'Wait for its end, or stop it.');
  return { task, events: [{ type: 'task-resumed', task: task.key }] };
}

function refuseIfStale(task: TaskState, { attempt }: Target): void {
  const latest = attemptsOf(task).length;
  if (attempt === undefined || attempt === latest) return;
  throw refuse(
    `Task ${labelOf(task)} is at attempt ${latest}, not ${attempt}.`,
    'Read "ralph-loop diff" again before you decide.',
  );
}

function refuseIfBusy(state: State, runner: Runner): void {
  if (runner !== 'busy' && !state.intent) return;
  const doing =
    (runningAgent(state) ?? runningScoutAgent(state)) ? 'An agent is running' : 'The run is in the middle of a step';
  throw refuse(`${doing}.`, HOLD_FIRST);
}

function giveVerdict(state: State, command: Extract<Command, { type: 'approve' | 'reject' }>, runner: Runner): Order {
  const question = command.task === undefined ? scoutQuestionOf(state) : null;
  if (state.scout && question) return { events: [answerScout(state.scout, question, command)] };
  if (command.type === 'approve' && (command.candidates ?? command.verify) !== undefined)
    throw refuse('No Scout loop is asking for that.', SEE_STATUS);
  const input =
    command.type === 'approve'
      ? { approved: true, force: command.force }
      : { approved: false, feedback: command.feedback };
  const { task, events } = waitingTask(state, command, runner);
  if (state.intent?.task === task.key) refuseIfBusy(state, runner);
  const inTheWay = task.work.worktree && input.approved && runner === 'none' ? unfinishedTask(state) : undefined;
  if (inTheWay) {
    throw refuse(
      `The change of task ${labelOf(task)} cannot come into the working tree while ${labelOf(inTheWay)} is unfinished there.`,
      'Finish or skip that one first.',
    );
  }
  const ruling = dock(state, { by: 'person', task: task.key, attempt: attemptsOf(task).length }, input);
  if ('refusal' in ruling)
    throw refuse(ruling.refusal, input.approved ? SEE_STATUS : 'Give it with "ralph-loop reject --feedback TEXT".');
  return { task: task.key, events: [...events, ruling.event] };
}

function skip(state: State, command: Extract<Command, { type: 'skip' }>, runner: Runner): Order {
  const chosen = command.task === undefined ? undefined : named(state, command.task);
  if (chosen && !isOpen(chosen)) throw refuse(`Task ${labelOf(chosen)} is done.`, '"ralph-loop reopen" unticks it.');
  if (chosen) refuseIfStale(chosen, command);
  if (chosen && !chosen.work)
    return { task: chosen.key, events: chosen.skipped ? [] : [{ type: 'task-skipped', task: chosen.key }] };
  // A task that was stopped halfway can be skipped by name.
  const isAtRest =
    chosen !== undefined &&
    isUnfinished(state, chosen) &&
    (chosen.work.worktree ? runner === 'none' : state.history.at(-1) === chosen.key);
  const { task, events } = isAtRest ? { task: chosen, events: [] } : waitingTask(state, command, runner);
  refuseIfStale(task, command);
  refuseIfBusy(state, runner);
  if (command.keep && task.work.worktree) {
    throw refuse(
      `The change of task ${labelOf(task)} is in a worktree, so your working tree has no files of it to keep.`,
      'Skip it without --keep, or bring it in with "ralph-loop approve".',
    );
  }
  if (command.keep) return { task: task.key, events: [...events, { type: 'task-skipped', task: task.key }] };
  return { task: task.key, events, undo: { skip: true } };
}

function undo(state: State, target: Target, runner: Runner): Order {
  refuseIfBusy(state, runner);
  if (runningAgents(state).length > 0) throw refuse('An agent is running.', HOLD_FIRST);
  const inWorktrees = runner === 'none' ? worktreeTasks(state).map(({ key }) => key) : [];
  const meant = target.task === undefined ? undefined : named(state, target.task).key;
  const key = inWorktrees.find((each) => each === meant) ?? state.history.at(-1) ?? inWorktrees.at(-1);
  if (key === undefined) throw refuse('There is no task to take back.', SEE_STATUS);
  const task = taskAt(state, key);
  if (task.work?.worktree && !inWorktrees.includes(key))
    throw refuse(`Task ${labelOf(task)} is in a worktree.`, HOLD_FIRST);
  if (meant !== undefined && meant !== key) {
    throw refuse(
      `Only the latest task can be taken back, and that is ${labelOf(task)}.`,
      'Undo that one first, or use "ralph-loop reopen".',
    );
  }
  refuseIfStale(task, target);
  return { task: key, events: [], undo: { skip: false } };
}

function reopen(state: State, { task: name, feedback }: Extract<Command, { type: 'reopen' }>): Order {
  const task = named(state, name);
  if (!feedback.trim())
    throw refuse('Reopening needs feedback that says what is wrong.', 'Give it with --feedback.', 'bad-argument');
  if (isOpen(task) && !task.work?.tick) throw refuse(`Task ${labelOf(task)} is not finished.`, SEE_STATUS);
  if (state.intent) throw refuse('Another change to the task file is under way.', 'Try again in a moment.');
  return { task: task.key, events: [{ type: 'reopen-started', task: task.key, feedback }] };
}

function disown(state: State, command: Extract<Command, { type: 'mine' }>, runner: Runner): Order {
  // A task that was stopped or cut off halfway has a change too.
  const stopped = runner === 'none' && command.task === undefined ? unfinishedTask(state) : undefined;
  const { task, events } = stopped ? { task: stopped, events: [] } : waitingTask(state, command, runner);
  refuseIfBusy(state, runner);
  const file = changeOf(task.work)?.files.find(({ path }) => path === command.path);
  if (!file)
    throw refuse(
      `${command.path} is not in the change of task ${labelOf(task)}.`,
      '"ralph-loop diff" shows its files.',
      'bad-argument',
    );
  const paths = [file.path, file.from ?? []].flat();
  return {
    task: task.key,
    events: [...events, ...paths.map((path): NewEvent => ({ type: 'file-disowned', task: task.key, path }))],
  };
}
