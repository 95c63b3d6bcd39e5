// Where a spec stands, as `status --json` gives it.
import { runningScoutAgent, scoutQuestionOf } from '../core/scout/candidates';
import type { AgentRun, AnyRole, State, TaskState, Time } from '../core/state';
import {
  agentOn,
  attemptsOf,
  isAwaitingReview,
  isOpen,
  isTickedByHand,
  labelOf,
  countedTasks,
  runningAgent,
  worktreeTasks,
  type TaskStatus,
  taskStatusOf,
  unfinishedTask,
} from '../core/tasks';
import { sumUsage, tokensOf, type Usage } from '../core/usage';

export type RunStatus =
  | 'idle'
  | 'running'
  | 'awaiting-review'
  | 'rate-limited'
  | 'paused'
  | 'blocked'
  | 'limit'
  | 'stopped'
  | 'interrupted'
  | 'complete';

export interface Status {
  state: RunStatus;
  reason: string | null;
  nextStep: string | null;
  /** What a live run is doing in the main tree. */
  step: LiveStep | null;
  /** The tasks that are in worktrees, and what is being done there. */
  workers: { task: string; step: LiveStep | null }[];
  /** The end of the wait for a rate limit. */
  waitingUntil: Time | null;
  iterations: number;
  costUsd: number | null;
  /** Some agents reported no cost, so `costUsd` is only the least that it can be. */
  isCostPartial: boolean;
  tokens: number | null;
  /** By role. A Scout loop has its three more. */
  usage: { builder: Usage; reviewer: Usage } & Partial<Record<AnyRole, Usage>>;
  tasks: TaskSummary[];
}

export interface LiveStep {
  kind: AnyRole | 'checks';
  since: Time;
}

export interface TaskSummary {
  id: string | null;
  name: string;
  title: string;
  state: TaskStatus;
  attempts: number;
  verified: boolean;
  forced: boolean;
  tickedByHand: boolean;
  editedSince: boolean;
  costUsd: number | null;
  tokens: number | null;
}

/** `live` says whether a runner is working on this spec now. */
export function statusOf(state: State, live: boolean): Status {
  const wait = live ? state.run?.rateLimit?.wait : undefined;
  const usage = {
    builder: usageOf(state.tasks, 'builder'),
    reviewer: usageOf(state.tasks, 'reviewer'),
    ...scoutUsageOf(state),
  };
  const total = sumUsage(Object.values(usage));
  return {
    ...(live && state.run && !state.run.end ? liveStanding(state) : restingStanding(state)),
    step: live ? stepOf(runningAgent(state)?.agent ?? runningScoutAgent(state), state.run?.checkingSince) : null,
    workers: worktreeTasks(state).map((task) => ({
      task: task.unit.name,
      step: live ? stepOf(agentOn(task)?.agent, task.work.worktree?.checkingSince) : null,
    })),
    waitingUntil: typeof wait === 'object' ? wait.until : null,
    iterations: [...state.pastRuns, state.run].reduce((sum, run) => sum + (run?.iterations ?? 0), 0),
    costUsd: total.costUsd,
    isCostPartial: total.costUsd !== null && total.hasUnknownCost === true,
    tokens: tokensOf(total),
    usage,
    tasks: countedTasks(state).map((task) => summaryOf(task, live)),
  };
}

export function summaryOf(task: TaskState, live: boolean): TaskSummary {
  const tick = task.work?.tick;
  const usage = usageOf([task]);
  return {
    id: task.unit.id,
    name: task.unit.name,
    title: task.unit.title,
    state: taskStatusOf(task, live),
    attempts: attemptsOf(task).length,
    verified: tick?.verified ?? false,
    forced: tick?.forced ?? false,
    tickedByHand: isTickedByHand(task),
    editedSince: tick?.editedSince ?? false,
    costUsd: usage.costUsd,
    tokens: tokensOf(usage),
  };
}

/** What the agents of these tasks spent, in one role or in all. */
export function usageOf(tasks: readonly TaskState[], role?: string): Usage {
  const agents = tasks.flatMap(attemptsOf).flatMap((attempt) => attempt.agents);
  return sumUsage(agents.flatMap((agent) => (agent.end && agent.role === (role ?? agent.role) ? agent.end.usage : [])));
}

function scoutUsageOf({ scout }: State): Record<string, Usage> {
  const spentBy = (role: AnyRole): Usage =>
    sumUsage(scout?.agents.flatMap((agent) => (agent.end && agent.role === role ? agent.end.usage : [])) ?? []);
  return scout ? { scout: spentBy('scout'), planner: spentBy('planner'), critic: spentBy('critic') } : {};
}

type Standing = Pick<Status, 'state' | 'reason' | 'nextStep'>;

const plain = (state: RunStatus): Standing => ({ state, reason: null, nextStep: null });

function liveStanding(state: State): Standing {
  const task = unfinishedTask(state);
  const limit = state.run?.rateLimit;
  if (task && isAwaitingReview(task.work) && !task.work.attempts.at(-1)?.approval) {
    return {
      state: 'awaiting-review',
      reason: `Task ${labelOf(task)} awaits your review.`,
      nextStep: 'Read "ralph-loop diff", then run "ralph-loop approve" or "ralph-loop reject --feedback TEXT".',
    };
  }
  if (scoutQuestionOf(state)?.kind === 'choice') {
    return {
      state: 'awaiting-review',
      reason: "The Scout's candidates await your choice.",
      nextStep:
        '"ralph-loop approve" takes the HIGH and blocking ones. With "--candidates 3,1" it takes those, in that order.',
    };
  }
  if (state.run?.pause === 'holding') return { ...plain('paused'), nextStep: 'Go on with "ralph-loop resume".' };
  if (limit && typeof limit.wait === 'object') {
    return { state: 'rate-limited', reason: limit.message, nextStep: '"ralph-loop resume" tries again at once.' };
  }
  return plain('running');
}

function restingStanding(state: State): Standing {
  const { run } = state;
  const tasks = countedTasks(state);
  const isTicked = tasks.length > 0 && !tasks.some(isOpen);
  const isFinished = isTicked && (!state.scout || (state.scout.isApproved && run?.end?.done === true));
  if (!run || run.superseded) return plain(isFinished ? 'complete' : 'idle');
  if (!run.end) {
    return {
      state: 'interrupted',
      reason: 'The runner ended without finishing.',
      nextStep: '"ralph-loop run" goes on from where it was.',
    };
  }
  const { outcome, reason, nextStep } = run.end;
  if (outcome === 'failed') return { state: 'interrupted', reason, nextStep };
  if (isFinished) return plain('complete');
  return outcome === 'complete' || outcome === 'idle' ? plain('idle') : { state: outcome, reason, nextStep };
}

function stepOf(agent: AgentRun<AnyRole> | undefined, checkingSince: Time | null | undefined): LiveStep | null {
  if (agent) return { kind: agent.role, since: agent.startedAt };
  return checkingSince ? { kind: 'checks', since: checkingSince } : null;
}
