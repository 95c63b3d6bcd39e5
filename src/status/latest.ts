// Single parts of a live run's status, for those who tell of each event and cannot afford the whole spec each time.
import type { RoleName, State, TaskKey } from '../core/state';
import { taskAt } from '../core/tasks';
import { type AgentStatus, agentStatusOf, type VerdictStatus } from './agent';
import { checkRunStatusOf, type CheckStatus } from './checks';
import { type Context, contextOf } from './context';
import { isAwaited, type Request, requestsOf } from './requests';
import { type TaskStatus, taskStatusOf } from './task';

const live = (state: State): Context => contextOf(state, { isLive: true, now: state.now });

export function liveTaskStatus(state: State, key: TaskKey): TaskStatus {
  return taskStatusOf(taskAt(state, key), live(state));
}

/** What the run is waiting for now: a review, or a choice of candidates. */
export function liveRequest(state: State): Request | undefined {
  const context = live(state);
  if (!context.isLive || state.run?.stop) return undefined;
  return requestsOf(context).find(isAwaited);
}

/** In these three, a key of null means the spec as a whole. */
export function latestAgent(state: State, key: TaskKey | null): AgentStatus | undefined {
  const agent = (key === null ? state.agents : taskAt(state, key).work?.attempts.at(-1)?.agents)?.at(-1);
  return agent && agentStatusOf(agent, live(state));
}

export function latestChecks(state: State, key: TaskKey | null): CheckStatus[] {
  const run = key === null ? state.lastChecks : taskAt(state, key).work?.attempts.at(-1)?.checkRuns.at(-1);
  return run ? checkRunStatusOf(run).checks : [];
}

export function latestVerdict(state: State, key: TaskKey | null, by: RoleName): VerdictStatus | undefined {
  if (key !== null) return liveTaskStatus(state, key).attempts.at(-1)?.verdicts.at(-1);
  return (by !== 'person' && latestAgent(state, null)?.verdict) || undefined;
}
