// The one door for verdicts. A reviewer's tool call, the panel's buttons and `ralph-loop approve` all come through here.
import type { NewEvent } from './events';
import type { Attempt, Role, State, TaskKey, TaskState, Verdict, Work } from './state';
import { agentOn, findTask, isAwaitingReview, taskAt } from './tasks';

export interface Caller {
  by: Verdict['by'];
  task: TaskKey;
  attempt: number;
}

/** A refusal says how to call again, and records nothing. */
export type DockResult = { event: NewEvent } | { refusal: string };

export const MAX_FEEDBACK_CHARS = 100_000;

export function dock(
  state: State,
  caller: Caller,
  input: { approved: boolean; feedback?: string | null; force?: boolean },
): DockResult {
  const { approved, force = false } = input;
  const feedback = input.feedback ?? '';
  const task = taskAt(state, caller.task);
  const { work } = task;
  const attempt = work?.attempts.at(-1);
  if (!work || work.tick || attempt?.number !== caller.attempt)
    return { refusal: `Attempt ${caller.attempt} is over.` };
  const refusal =
    caller.by === 'person'
      ? (refusePerson(work, attempt) ?? refuseFeedback(approved, feedback))
      : (refuseAgent(task, caller.by, { approved, feedback }) ?? refuseVerdict(approved, feedback));
  return refusal ? { refusal } : { event: { type: 'verdict', ...caller, approved, feedback, force } };
}

export function isQuestion(feedback: string): boolean {
  return feedback.trimStart().startsWith('BLOCKED:');
}

/** What is wrong with an agent's verdict, whoever gives it and whatever it is about. */
export function refuseVerdict(approved: boolean, feedback: string): string | null {
  if (isQuestion(feedback) && approved)
    return 'An approval cannot be BLOCKED. Call again with approved: false, or without that word.';
  if (feedback.trim() === 'BLOCKED:') return 'Call again with your question after "BLOCKED:".';
  return refuseFeedback(approved, feedback);
}

export function refuseFeedback(approved: boolean, feedback: string): string | null {
  if (feedback.length > MAX_FEEDBACK_CHARS) return `The feedback is over ${MAX_FEEDBACK_CHARS} characters. Shorten it.`;
  return approved || feedback.trim() ? null : 'A rejection needs feedback that says what is wrong, and where.';
}

function refusePerson(work: Work, attempt: Attempt): string | null {
  if (attempt.approval) return 'This attempt is already approved.';
  return work.block || isAwaitingReview(work) ? null : 'This attempt is neither awaiting review nor blocked.';
}

function refuseAgent(
  task: TaskState,
  role: Role,
  { approved, feedback }: { approved: boolean; feedback: string },
): string | null {
  const running = agentOn(task);
  if (running?.agent.role !== role || !running.task.work) return `This ${role}'s turn is over.`;
  const { attempt } = running;
  if (attempt.review) return 'A verdict was already given, and it stands. Do nothing more.';
  if (role !== 'reviewer' && (approved || !isQuestion(feedback))) {
    return (
      'Only the reviewer gives a verdict. If your work is done, just end your turn. If you cannot go on without a ' +
      'person, call again with approved: false and feedback that starts with "BLOCKED:".'
    );
  }
  if (approved && !feedback.trim() && attempt.change?.fileCount === 0 && !isAllHandedBack(running.task.work, attempt)) {
    return (
      'The builder changed nothing. To approve, call again with feedback that names the files in which the work ' +
      'already stands. Otherwise reject.'
    );
  }
  return null;
}

/** A builder leaves its task, or one of its subtasks, to a person. */
export function handBack(
  state: State,
  caller: Caller,
  { task: name, reason }: { task: string; reason: string },
): DockResult {
  const { unit, work } = taskAt(state, caller.task);
  const parts = [...(work?.parts ?? []), unit];
  const part = findTask(parts, name);
  if (!part) {
    const names = [...new Set(parts.map((each) => each.name))].join(', ');
    return { refusal: `"${name}" is not this task or one of its open subtasks. Call again with one of: ${names}.` };
  }
  if (!reason.trim())
    return { refusal: 'Call again with a reason that tells the person what to do, and why you cannot.' };
  const handback = { name: part.name, title: part.title, reason };
  return { event: { type: 'handed-back', task: caller.task, attempt: caller.attempt, handback } };
}

/** Nothing would be ticked, so there is no work whose absence needs explaining. */
export function isAllHandedBack({ parts }: Work, { handbacks }: Attempt): boolean {
  const isHandedBack = ({ name }: { name: string }): boolean => handbacks.some((handback) => handback.name === name);
  const [own, ...subtasks] = parts;
  return own !== undefined && (isHandedBack(own) || (subtasks.length > 0 && subtasks.every(isHandedBack)));
}
