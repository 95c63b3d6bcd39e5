// An agent whose runner died. It may have kept working, and so may the person.
import { agentOn, mainAgent } from '../../core/agents';
import type { Tree } from '../../core/evidence';
import { authorAfterCrash } from '../../core/ownership';
import { INTERRUPTED, type TaskKey } from '../../core/state';
import { replaceEntries } from '../../git/replace-entries';
import { currentBranch } from '../../git/repository';
import { statInTree } from '../../git/snapshots';
import { type Difference, differences } from '../../git/trees';
import { roleNamed } from '../../roles';
import { listOf } from '../../text/format';
import { afterBuilder } from '../agents/effects';
import { lastHeartbeatMs, restoreProtectedFiles } from '../agents/protected-files';
import type { Session } from '../session';
import { recordAgentEnd } from './run-agent';

const MAX_NAMED = 20;

export async function recoverAgent(session: Session, key: TaskKey | null): Promise<void> {
  const agent = agentOn(session.state, key);
  const builder = agent && roleNamed(agent.role).mayWrite ? agent : undefined;
  // On another branch, all that differs between the two would pass for the builder's work.
  if (agent && !agent.inWorktree && key !== null) session.requireBranchOf(key);
  const checkout = await session.checkoutOf(key);
  const heartbeatMs = lastHeartbeatMs(session, checkout) ?? Infinity;
  const hasCleaned = restoreProtectedFiles(session, checkout);
  // What has changed since the crash may be anyone's, so it is not held against a read-only agent.
  if (!builder) {
    recordAgentEnd(session, key, INTERRUPTED);
    return;
  }
  const { tree: now, effects } = await afterBuilder(session, checkout, builder);
  const tree = builder.inWorktree ? now : await withoutPersonsEdits(session, [builder.tree, now], heartbeatMs);
  recordAgentEnd(session, key, { ...INTERRUPTED, tree, effects: { ...effects, ...(hasCleaned && { hasCleaned }) } });
}

/** Gives the files as the builder left them, and names those whose author is not known. */
async function withoutPersonsEdits(session: Session, [start, now]: [Tree, Tree], heartbeatMs: number): Promise<Tree> {
  const { main, location, settings } = session;
  const changed = (await differences(main.root, start, now)).filter(
    ({ path }) => !main.files.isRunnersFile(path) && path !== location.path,
  );
  const writtenBy = (author: ReturnType<typeof authorAfterCrash>): Difference[] =>
    changed.filter(({ path }) => {
      const afterMs = (statInTree(main.root, path)?.mtimeMs ?? 0) - heartbeatMs;
      return authorAfterCrash(afterMs, settings.timeouts.agent * 1000) === author;
    });
  session.editedAfterCrash = writtenBy('unknown').map(({ path }) => path);
  if (session.editedAfterCrash.length > 0) {
    session.notice(
      `These files changed after the runner had died, and count as its builder's: ${listOf(session.editedAfterCrash, MAX_NAMED)}. ` +
        '"ralph-loop mine --file PATH" takes one out of the task\'s change.',
    );
  }
  const earlier = new Map(writtenBy('person').map(({ path, before }) => [path, before]));
  return session.refs.keep(await replaceEntries(main.files.repository, now, earlier));
}

/** Ends an agent that was cut off on another branch, without looking at the files of this one. */
export function abandonAgent(session: Session): void {
  const { task, agent } = mainAgent(session.state) ?? {};
  if (!task || !agent || task.work?.branch === currentBranch(session.store)) return;
  recordAgentEnd(session, task.key, { ...INTERRUPTED, tree: roleNamed(agent.role).mayWrite ? agent.tree : null });
}
