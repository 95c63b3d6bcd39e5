import type { RunnerState } from '../../core/commands/effect';
import type { Command } from '../../core/commands/table';
import { UserError } from '../../core/errors';
import { taskNamed } from '../../core/tasks';
import { currentOf } from '../../store/current-state';
import type { Session } from '../session';
import { recordTaskList } from '../steps/read-tasks';

/** The person names a task as `status` shows it. A live run may not have read the task file since it was renumbered. */
export function withJournalsName(session: Session, command: Command, runner: RunnerState): Command {
  if (runner === 'none' || !('task' in command) || command.task === undefined || !session.isOnItsBranch) return command;
  const { state, taskList } = currentOf(session.location, session.state, true);
  const meant = taskNamed(state, command.task);
  const known = meant && session.state.tasks[meant.key];
  if (known && taskNamed(session.state, known.unit.name) === known) return { ...command, task: known.unit.name };
  if (meant && taskList && runner === 'idle') {
    recordTaskList(session, taskList);
    return command;
  }
  throw new UserError(meant ? 'not-now' : 'bad-argument', {
    problem: meant
      ? `Task ${command.task} is new, and the run has not read it yet.`
      : `There is no task ${command.task}.`,
    nextSteps: [meant ? 'Try again after its present step.' : { type: 'status' }],
  });
}
