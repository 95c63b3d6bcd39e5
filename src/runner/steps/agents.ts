// Running a builder or a reviewer.
import { builderPrompt } from '../../agents/prompts/builder';
import { reviewerPrompt } from '../../agents/prompts/reviewer';
import type { Tree } from '../../core/evidence';
import type { AgentEnd, Role, TaskKey } from '../../core/state';
import { agentOn, taskAt } from '../../core/tasks';
import { lostFromStage, readStaged } from '../../workspace/git/staged';
import { builderBriefing, reviewerBriefing } from '../briefing';
import type { Crew, Job } from '../crew';
import { taskTools } from '../dock/task-tools';
import type { Session } from '../session';
import { lowerGuard, markAlive, PULSE_MS, raiseGuard } from './guard';

export async function build(session: Session, crew: Crew, key: TaskKey): Promise<void> {
  await session.requireBranchOf(key);
  const briefing = builderBriefing(session.location, session.state, key);
  const keepStaged = async (): Promise<string | null> => {
    if (briefing.isSideBySide) return null;
    crew.staged = await readStaged(session.main.files.repository, crew.staged);
    return crew.staged.tree && session.keeper.keep(crew.staged.tree);
  };
  const before = await keepStaged();
  await runAgent(session, crew, {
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

export async function review(session: Session, crew: Crew, key: TaskKey): Promise<void> {
  const briefing = await reviewerBriefing(session.location, session.state, key);
  await runAgent(session, crew, {
    role: 'reviewer',
    key,
    prompt: (lineCode) => reviewerPrompt({ ...briefing, lineCode }),
  });
}

async function runAgent(
  session: Session,
  crew: Crew,
  { role, key, prompt }: { role: Role; key: TaskKey; prompt: Job['prompt'] },
): Promise<void> {
  const site = await session.siteOf(key);
  const attempt = session.latestAttempt(key);
  const at = { task: key, attempt: attempt.number };
  const tree = role === 'builder' ? await site.tree() : attempt.tree;
  const pulse = setInterval(() => markAlive(session, site), PULSE_MS);
  const running = crew.run({
    ...at,
    role,
    site,
    prompt,
    tools: taskTools(session, { ...at, by: role }),
    announce: (start) => {
      raiseGuard(session, site);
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
  const site = await session.siteOf(key);
  lowerGuard(session, site);
  site.filesMayHaveChanged();
  const tree = agent.role === 'builder' ? await endTree(await site.tree()) : null;
  session.record({ type: 'agent-ended', task: key, attempt: attempt.number, role: agent.role, ...end, tree });
}
