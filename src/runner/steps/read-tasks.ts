import { changeOf, isUnfinished, labelOf, type StartedTask } from '../../core/tasks';
import { readTaskList, type TaskList } from '../../store/task-list';
import { listOf } from '../../text/format';
import type { Session } from '../session';

export function readTasks(session: Session): void {
  session.requireBranchOf(null);
  recordTaskList(session, readTaskList(session.location, session.state));
}

/** Says what becomes of the work on a task that has left the file. */
export function recordTaskList(session: Session, { event }: TaskList): void {
  const before = session.state;
  session.record(event);
  if (!event.units) return;
  const unfinished = before.tasks.filter((task): task is StartedTask => isUnfinished(before, task));
  for (const task of unfinished.filter(({ key }) => before.order.includes(key) && !session.state.order.includes(key))) {
    const change = changeOf(task.work);
    if (!change?.fileCount || change.flags.some(({ kind }) => kind === 'spec-edited')) continue;
    const files = listOf(
      change.files.map(({ path }) => path),
      5,
    );
    session.notice(
      [
        `Task ${labelOf(task)} is no longer in ${session.location.path}, so it is not ticked, and no other task gets its work or verdicts.`,
        `Its change to ${files} ${task.work.worktree ? 'is not merged' : 'stays in your working tree'}.`,
        ...change.flags.slice(0, 3).map(({ message }) => `It is flagged: ${message}`),
        `"git diff ${change.base} ${change.tree}" prints it.`,
      ].join(' '),
    );
  }
}
