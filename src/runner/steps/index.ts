// Performs the steps that `decide` chooses. No rule of the loop lives here.
import type { Step } from '../../core/decide';
import type { Intent, TaskKey } from '../../core/state';
import { attemptsOf, isWorkable, taskAt } from '../../core/tasks';
import { currentBranch } from '../../workspace/git/repository';
import { unitIn } from '../briefing';
import { readPlan } from '../client/plan';
import { withdrawLessons } from '../lessons';
import type { Session } from '../session';
import { check } from './check';
import { measure, observe } from './measure';
import { recoverAgent } from './recover';
import { finishTick, startTick } from './tick';
import { finishReopen, finishUndo } from './undo';

/** What only a live run can do. */
export interface LiveSteps {
  build: (task: TaskKey) => Promise<void>;
  review: (task: TaskKey) => Promise<void>;
  wait: (until: string | null) => Promise<void>;
}

export async function perform(session: Session, step: Step, live?: LiveSteps): Promise<void> {
  switch (step.type) {
    case 'record':
      return session.record(step.event);
    case 'read-plan':
      return session.record(readPlan(session.location, session.state).event);
    case 'start-task':
      return startTask(session, step.task);
    case 'start-attempt':
      return startAttempt(session, step.task);
    case 'measure':
      return measure(session, step.task);
    case 'check':
      return check(session, step);
    case 'observe':
      return observe(session, step.task);
    case 'start-tick':
      return startTick(session, step.task);
    case 'carry-out':
      return carryOut(session, step.intent);
    case 'recover-agent':
      return recoverAgent(session);
    case 'withdraw-lessons':
      return withdrawLessons(session);
    case 'build':
    case 'review':
    case 'wait':
      if (!live) throw new Error(`Only a live run can ${step.type}.`);
      return step.type === 'wait' ? live.wait(step.until) : live[step.type](step.task);
  }
}

async function carryOut(session: Session, intent: Intent): Promise<void> {
  if (intent.type === 'tick') await finishTick(session, intent);
  else if (intent.type === 'undo') await finishUndo(session, intent);
  else finishReopen(session, intent.task);
}

function textOf({ location, state }: Session, key: TaskKey): string {
  const { work, unit } = taskAt(state, key);
  // A builder that reworded its own task is still held to what the person wrote.
  const wasTampered = work?.attempts
    .at(-1)
    ?.change?.flags.some(({ kind, path }) => kind === 'spec-edited' && path === location.path);
  return (wasTampered ? undefined : unitIn(readPlan(location, state), state, key)?.text) ?? work?.text ?? unit.title;
}

async function startTask(session: Session, key: TaskKey): Promise<void> {
  const branch = await currentBranch(session.files.repository);
  // The person may have skipped it meanwhile.
  if (isWorkable(taskAt(session.state, key)))
    session.record({ type: 'task-started', task: key, branch, text: textOf(session, key) });
}

async function startAttempt(session: Session, key: TaskKey): Promise<void> {
  await session.requireBranchOf(key);
  const tree = await session.tree();
  const attempt = attemptsOf(taskAt(session.state, key)).length + 1;
  session.record({ type: 'attempt-started', task: key, attempt, tree, text: textOf(session, key) });
}
