// What a live run is doing: in the main tree, and in each worktree.
import { runningScoutAgent } from '../../../core/scout/candidates';
import type { AgentRun, AnyRole } from '../../../core/state';
import { agentOn, runningAgent, worktreeTasks, type StartedTask, unfinishedTask } from '../../../core/tasks';
import { feedOf } from '../../specs/activity';
import type { TrackedSpec } from '../../specs/tracked-spec';
import type { WorkerView } from '../view-types';
import { checkingOf } from './steps';

export function workersOf(spec: TrackedSpec): WorkerView[] {
  if (!spec.isLive) return [];
  return [...inMainTree(spec), ...worktreeTasks(spec.state).map((task) => inWorktree(spec, task))];
}

function inMainTree(spec: TrackedSpec): WorkerView[] {
  const { state, status, checking } = spec;
  const running = runningAgent(state);
  const agent = running?.agent ?? runningScoutAgent(state);
  if (agent) return [{ ...ofAgent(spec, agent, running?.task.unit.name ?? ''), task: running?.task.key }];
  if (!status.step) return [];
  const task = unfinishedTask(state);
  const merged = task?.work.landing ? ` with task ${task.unit.name} merged` : '';
  const label = `Running ${checking.get('main')?.join(', ') || 'the checks'}${merged}`;
  return [{ label, tone: 'live', since: status.step.since }];
}

function inWorktree(spec: TrackedSpec, task: StartedTask): WorkerView {
  const { key, unit, work } = task;
  const agent = agentOn(task)?.agent;
  if (agent) return { ...ofAgent(spec, agent, unit.name), task: key };
  const since = checkingOf(spec, work)?.since;
  if (since) return { label: `Checking task ${unit.name}`, tone: 'live', since, task: key };
  if (work.block) return { label: `Task ${unit.name} is blocked`, tone: 'failed', task: key };
  const attempt = work.attempts.at(-1);
  const isApproved = attempt?.endedAt === null && (attempt.approval ?? attempt.review)?.approved;
  if (isApproved) return { label: `Task ${unit.name} waits to be merged`, tone: 'neutral', task: key };
  const isPreparing = !work.worktree?.isPrepared && spec.status.state === 'running';
  return isPreparing
    ? { label: `Preparing a worktree for task ${unit.name}`, tone: 'live', task: key }
    : { label: `Task ${unit.name} waits for its next step`, tone: 'neutral', task: key };
}

function ofAgent(spec: TrackedSpec, agent: AgentRun<AnyRole>, task: string): WorkerView {
  const labels: Record<AnyRole, string> = {
    builder: `Building task ${task}`,
    reviewer: `Reviewing task ${task}`,
    scout: 'Scouting',
    planner: 'Planning the next iteration',
    critic: 'Auditing the work against the goal',
  };
  return { label: labels[agent.role], tone: 'live', since: agent.startedAt, feed: feedOf(spec, agent) };
}
