// Running a builder or a reviewer.
import { builderPrompt } from '../../roles/builder';
import { reviewerPrompt } from '../../roles/reviewer';
import type { Tree } from '../../core/evidence';
import type { AgentEnd, Role, TaskKey } from '../../core/state';
import { agentOn, taskAt } from '../../core/tasks';
import { lostFromStage, readStaged } from '../../git/staged';
import { builderBriefing, reviewerBriefing } from '../agents/prompt-sources';
import type { AgentLauncher, Job } from '../agents/launcher';
import { taskTools } from '../dock/task-tools';
import type { Session } from '../session';
import { restoreProtectedFiles, recordHeartbeat, HEARTBEAT_MS, backUpProtectedFiles } from '../agents/protected-files';

export async function build(session: Session, launcher: AgentLauncher, key: TaskKey): Promise<void> {
  await session.requireBranchOf(key);
  const briefing = builderBriefing(session.location, session.state, key);
  const keepStaged = async (): Promise<string | null> => {
    if (briefing.isSideBySide) return null;
    launcher.staged = await readStaged(session.main.files.repository, launcher.staged);
    return launcher.staged.tree && session.refs.keep(launcher.staged.tree);
  };
  const before = await keepStaged();
  await runAgent(session, launcher, {
    role: 'builder',
    key,
    prompt: (lineCode) => builderPrompt({ ...briefing, lineCode }),
  });
  const after = await keepStaged();
  const lost = before && after ? await lostFromStage(session.main.files.repository, before, after) : [];
  if (before && lost.length > 0) {
    session.notice(
      `What was staged in ${lost.slice(0, 5).join(', ')} was unstaged while the builder ran. ` +
        `"git restore --staged --source=${before} -- PATH" stages it again.`,
    );
  }
}

export async function review(session: Session, launcher: AgentLauncher, key: TaskKey): Promise<void> {
  const briefing = await reviewerBriefing(session.location, session.state, key);
  await runAgent(session, launcher, {
    role: 'reviewer',
    key,
    prompt: (lineCode) => reviewerPrompt({ ...briefing, lineCode }),
  });
}

async function runAgent(
  session: Session,
  launcher: AgentLauncher,
  { role, key, prompt }: { role: Role; key: TaskKey; prompt: Job['prompt'] },
): Promise<void> {
  const checkout = await session.checkoutOf(key);
  const attempt = session.latestAttempt(key);
  const at = { task: key, attempt: attempt.number };
  const tree = role === 'builder' ? await checkout.snapshot() : attempt.tree;
  const pulse = setInterval(() => recordHeartbeat(session, checkout), HEARTBEAT_MS);
  const running = launcher.run({
    ...at,
    role,
    checkout,
    prompt,
    tools: taskTools(session, { ...at, by: role }),
    announce: (start) => {
      backUpProtectedFiles(session, checkout);
      session.record({ type: 'agent-started', ...at, role, ...start, tree });
    },
  });
  await closeAgent(session, key, await running.finally(() => clearInterval(pulse)));
}

/** `endTree` gives the files that count as those that a builder left. */
export async function closeAgent(
  session: Session,
  key: TaskKey,
  end: Omit<AgentEnd, 'tree'>,
  endTree: (now: Tree) => Tree | Promise<Tree> = (now) => now,
): Promise<void> {
  const running = agentOn(taskAt(session.state, key));
  if (!running) throw new Error('No agent was running.');
  const { attempt, agent } = running;
  const checkout = await session.checkoutOf(key);
  restoreProtectedFiles(session, checkout);
  const tree = agent.role === 'builder' ? await endTree(await checkout.snapshot()) : null;
  session.record({ type: 'agent-ended', task: key, attempt: attempt.number, role: agent.role, ...end, tree });
}
