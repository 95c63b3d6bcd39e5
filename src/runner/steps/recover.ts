// What follows an agent, whether it ended under this runner or outlived another.
import { type AgentEnd, INTERRUPTED } from '../../core/state';
import { runningAgent } from '../../core/tasks';
import type { Session } from '../session';
import { lowerGuard } from './guard';

export async function closeAgent(session: Session, end: Omit<AgentEnd, 'tree'>): Promise<void> {
  const running = runningAgent(session.state);
  if (!running) throw new Error('No agent was running.');
  const { task, attempt, agent } = running;
  lowerGuard(session);
  session.filesMayHaveChanged();
  const tree = agent.role === 'builder' ? await session.tree() : null;
  session.record({ type: 'agent-ended', task: task.key, attempt: attempt.number, role: agent.role, ...end, tree });
}

export async function recoverAgent(session: Session): Promise<void> {
  const running = runningAgent(session.state);
  // On another branch, all that differs between the two would pass for the builder's work.
  if (running?.agent.role === 'builder') await session.requireBranchOf(running.task.key);
  await closeAgent(session, INTERRUPTED);
}
