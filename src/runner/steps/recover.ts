// An agent that outlived its runner. It may have gone on working, and so may the person.
import type { Tree } from '../../core/evidence';
import { INTERRUPTED, type TaskKey } from '../../core/state';
import { agentOn, runningAgent, taskAt } from '../../core/tasks';
import { replaceEntries } from '../../git/replace-entries';
import { currentBranch } from '../../git/repository';
import { statInTree } from '../../git/snapshots';
import { type Difference, differences } from '../../git/trees';
import type { Session } from '../session';
import { closeAgent } from './run-agent';
import { lastAliveMs, HEARTBEAT_MS } from '../agents/protected-files';

const MAX_NAMED = 20;

export async function recoverAgent(session: Session, key: TaskKey): Promise<void> {
  const agent = agentOn(taskAt(session.state, key))?.agent;
  if (agent?.role !== 'builder' || agent.inWorktree) return closeAgent(session, key, INTERRUPTED);
  // On another branch, all that differs between the two would pass for the builder's work.
  await session.requireBranchOf(key);
  const aliveMs = lastAliveMs(session, session.main) ?? Infinity;
  await closeAgent(session, key, INTERRUPTED, (now) => sortOut(session, [agent.tree, now], aliveMs));
}

/** What was written after any builder would have timed out is the person's. What came sooner is doubtful, and is named. */
async function sortOut(session: Session, [start, now]: [Tree, Tree], aliveMs: number): Promise<Tree> {
  const { main, location, settings } = session;
  const lateness = ({ path }: Difference): number => (statInTree(main.root, path)?.mtimeMs ?? 0) - aliveMs;
  const late = (await differences(main.root, start, now)).filter(
    (each) => lateness(each) > 2 * HEARTBEAT_MS && !main.files.isReport(each.path) && each.path !== location.path,
  );
  const persons = late.filter((each) => lateness(each) > settings.timeouts.agent * 1000);
  session.editedAfterCrash = late.filter((each) => !persons.includes(each)).map(({ path }) => path);
  if (session.editedAfterCrash.length > 0) {
    const more =
      session.editedAfterCrash.length > MAX_NAMED ? ` and ${session.editedAfterCrash.length - MAX_NAMED} more` : '';
    session.notice(
      `These files changed after the runner had died, and count as its builder's: ${session.editedAfterCrash.slice(0, MAX_NAMED).join(', ')}${more}. ` +
        '"ralph-loop mine --file PATH" takes one out of the task\'s change.',
    );
  }
  const earlier = new Map(persons.map(({ path, before }) => [path, before]));
  return session.refs.keep(await replaceEntries(main.files.repository, now, earlier));
}

/** Lets go of a builder that was cut off on another branch, without looking at the files of this one. */
export async function abandonAgent(session: Session): Promise<void> {
  const running = runningAgent(session.state);
  if (!running || running.task.work?.branch === (await currentBranch(session.main.files.repository))) return;
  const { task, attempt, agent } = running;
  const tree = agent.role === 'builder' ? agent.tree : null;
  session.record({
    type: 'agent-ended',
    task: task.key,
    attempt: attempt.number,
    role: agent.role,
    ...INTERRUPTED,
    tree,
  });
}
