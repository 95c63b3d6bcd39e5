// Which agents are running: those that were started and have not been seen to end.
import type { AgentRun, State, TaskKey, TaskState } from './state';

export interface RunningAgent {
  /** Null for an agent that works on the spec as a whole. */
  task: TaskState | null;
  agent: AgentRun;
}

/** The agent that runs on this task or, with null, on the spec as a whole. */
export function agentOn(state: State, key: TaskKey | null): AgentRun | undefined {
  const agents = key === null ? state.agents : state.tasks[key]?.work?.attempts.at(-1)?.agents;
  const agent = agents?.at(-1);
  return agent?.end ? undefined : agent;
}

/** The agent that runs in the working tree. */
export function mainAgent(state: State): RunningAgent | undefined {
  const onSpec = agentOn(state, null);
  if (onSpec) return { task: null, agent: onSpec };
  const task = state.tasks[state.history.at(-1) ?? -1];
  const agent = task && agentOn(state, task.key);
  return agent && !agent.inWorktree ? { task, agent } : undefined;
}

/** The agent in the working tree, then those in worktrees. */
export function runningAgents(state: State): RunningAgent[] {
  const inWorktrees = state.tasks.flatMap((task) => {
    const agent = task.work?.worktree && agentOn(state, task.key);
    return agent ? { task, agent } : [];
  });
  return [mainAgent(state) ?? [], inWorktrees].flat();
}
