// Starting a task, and starting an attempt at it.
import type { Step } from '../../core/decide';
import { hasEditedTaskFile } from '../../core/ownership';
import type { TaskKey } from '../../core/state';
import { attemptsOf, isWorkable, taskAt } from '../../core/tasks';
import { currentBranch } from '../../git/repository';
import { readTaskList, requireFittingText, unitIn } from '../../store/task-list';
import type { Session } from '../session';

export async function startTask(
  session: Session,
  { task: key, slot }: Extract<Step, { type: 'start-task' }>,
): Promise<void> {
  session.requireBranchOf(null);
  const branch = currentBranch(session.store);
  const place =
    slot === undefined ? {} : { side: { slot, tree: session.state.freshTree ?? (await session.main.snapshot()) } };
  // The person may have skipped it meanwhile.
  if (isWorkable(taskAt(session.state, key)))
    session.record({ type: 'task-started', task: key, branch, text: textOf(session, key), ...place });
}

export async function startAttempt(session: Session, key: TaskKey): Promise<void> {
  session.requireBranchOf(key);
  const task = session.startedTask(key);
  const attempt = attemptsOf(task).length + 1;
  // The builder's step scans the files next. The targets at 20,000 files have no room for a second scan.
  const tree = await (await session.checkoutOf(key)).lastSnapshot();
  session.record({ type: 'attempt-started', task: key, attempt, tree, text: textOf(session, key) });
}

function textOf({ location, state }: Session, key: TaskKey): string {
  const { work, unit } = taskAt(state, key);
  if (state.scout?.plan) return `${unit.title}\n\nTarget: ${state.scout.plan.target}`;
  if (work && hasEditedTaskFile(work, location.path)) return work.text;
  const listed = unitIn(readTaskList(location, state), state, key);
  if (listed) requireFittingText(location, listed);
  return listed?.text ?? work?.text ?? unit.title;
}
