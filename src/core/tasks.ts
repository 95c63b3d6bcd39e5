// Questions about tasks that the fold, `decide` and the views all ask.
import type { Change } from './evidence';
import type { AgentRun, Attempt, State, TaskKey, TaskState, Work } from './state';

export type TaskStatus = 'open' | 'running' | 'awaiting-review' | 'blocked' | 'skipped' | 'handed-back' | 'done';

export function taskAt(state: State, key: TaskKey): TaskState {
  const task = state.tasks[key];
  if (!task) throw new Error(`The journal names task ${key}, which it never introduced.`);
  return task;
}

/** The tasks of the file that count: optional ones only if they were asked for, started or finished. */
export function countedTasks(state: State): TaskState[] {
  const { run } = state;
  return state.order
    .map((key) => taskAt(state, key))
    .filter(
      (task) =>
        !task.unit.optional ||
        !isOpen(task) ||
        task.work !== null ||
        task.reopenedWith !== null ||
        run?.settings.optional ||
        run?.only === task.key,
    );
}

export function isOpen(task: TaskState): boolean {
  return task.unit.parts.length > 0;
}

/** Open, and neither skipped nor left to a person. */
export function isWorkable(task: TaskState): boolean {
  return isOpen(task) && !task.skipped && !task.work?.tick;
}

/** The open tasks that this run was asked to do. */
export function tasksInScope(state: State): TaskState[] {
  const tasks = countedTasks(state).filter(isOpen);
  const { only, until } = state.run ?? { only: null, until: null };
  if (only !== null) return tasks.filter(({ key }) => key === only);
  if (until === null) return tasks;
  const included = new Set(state.order.slice(0, state.order.indexOf(until) + 1));
  return tasks.filter(({ key }) => included.has(key));
}

export type StartedTask = TaskState & { work: Work };

/** Started, and neither ticked nor set aside. */
export function isUnfinished(state: State, task: TaskState): task is StartedTask {
  if (!task.work || !isWorkable(task)) return false;
  const attempt = task.work.attempts.at(-1);
  // A builder must not get rid of its task by deleting it from the file.
  const isSuspect = attempt !== undefined && (attempt.change?.flags.some(({ kind }) => kind === 'spec-edited') ?? true);
  return isSuspect || state.order.includes(task.key);
}

/** The task that was worked on last in the main tree, if it is unfinished. `--task` can leave older ones unfinished too. */
export function unfinishedTask(state: State): StartedTask | undefined {
  const key = state.history.at(-1);
  const task = key === undefined ? undefined : taskAt(state, key);
  return task && isUnfinished(state, task) && !task.work.worktree ? task : undefined;
}

/** The unfinished tasks whose files are in worktrees. */
export function worktreeTasks(state: State): StartedTask[] {
  return state.tasks.filter((task): task is StartedTask => Boolean(task.work?.worktree) && isUnfinished(state, task));
}

/** It is in a worktree or has come from one, so what is said of it has to carry its name. */
export function ranBesideOthers({ work }: TaskState): boolean {
  return Boolean(work?.worktree ?? work?.landing);
}

/** Finds a task by what commands call it. A position may be given with or without its `#`. */
export function findTask<Task extends { name: string }>(tasks: readonly Task[], name: string): Task | undefined {
  const wanted = name.trim().replace(/\.$/, '');
  return tasks.find((task) => task.name === wanted) ?? tasks.find((task) => task.name === `#${wanted}`);
}

/** All the work on a task, oldest first. */
export function worksOf(task: TaskState): Work[] {
  return task.work ? [...task.past, task.work] : task.past;
}

export function attemptsOf(task: TaskState): Attempt[] {
  return worksOf(task).flatMap((work) => work.attempts);
}

/** The latest work on a task that has not been undone. */
export function latestKeptWork(task: TaskState): Work | undefined {
  return worksOf(task).findLast((work) => !work.undone);
}

/** The latest measure of what this work changed. */
export function changeOf(work: Work): Change | null {
  return work.attempts.findLast(({ change }) => change)?.change ?? null;
}

/** A builder or a reviewer that was started and has not been seen to end. */
export interface Running {
  task: TaskState;
  attempt: Attempt;
  agent: AgentRun;
}

export function agentOn(task: TaskState | undefined): Running | undefined {
  const attempt = task?.work?.attempts.at(-1);
  const agent = attempt?.agents.at(-1);
  return task && attempt && agent && !agent.end ? { task, attempt, agent } : undefined;
}

/** The one in the main tree. */
export function runningAgent(state: State): Running | undefined {
  const running = agentOn(state.tasks[state.history.at(-1) ?? -1]);
  return running?.agent.inWorktree ? undefined : running;
}

/** Those in worktrees too. */
export function runningAgents(state: State): Running[] {
  const inWorktrees = state.tasks.filter(({ work }) => work?.worktree).map(agentOn);
  return [runningAgent(state), ...inWorktrees].filter((running) => running !== undefined);
}

export function isAwaitingReview(work: Work): boolean {
  const attempt = work.attempts.at(-1);
  return attempt !== undefined && attempt.awaitingSince !== null && attempt.endedAt === null;
}

/** `live` says whether a runner is working on this spec now. */
export function taskStatusOf(task: TaskState, live: boolean): TaskStatus {
  const { work } = task;
  if (!isOpen(task)) return 'done';
  if (task.skipped) return 'skipped';
  if (!work) return 'open';
  if (work.tick) return 'handed-back';
  if (work.block) return 'blocked';
  if (isAwaitingReview(work)) return 'awaiting-review';
  return live ? 'running' : 'open';
}

export function isTickedByHand(task: TaskState): boolean {
  return !isOpen(task) && !task.work?.tick;
}

export function labelOf({ unit }: TaskState): string {
  return `${unit.name} "${unit.title}"`;
}
