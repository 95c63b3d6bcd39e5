// What is settled before a run's first step, for a real run and for a dry one.
import { expectsRed, redWindow } from '../core/checks';
import { UserError } from '../core/errors';
import type { NewEvent } from '../core/events';
import { applyTaskList } from '../core/fold/task-list';
import type { NextStep } from '../core/next-step';
import type { Settings } from '../core/settings';
import type { State, TaskKey } from '../core/state';
import { changeOf, findTask, isUnfinished, labelOf, type StartedTask } from '../core/tasks';
import { readSpec } from '../spec/parse';
import type { SpecLocation } from '../spec/types';
import { suggestsSections } from '../spec/units';
import { declaresSubtasks } from '../spec/units/independence';
import { isPlaceholder } from '../spec/write/new-spec';
import { readTaskList, type TaskList } from '../store/task-list';
import { shellWord } from '../text/shell-quote';
import { isForeignSummary, KEPT_SUMMARY, reportPath } from './checkouts/files';
import type { Flags, Setup } from './setup';

export interface Start {
  taskList: TaskList;
  event: Omit<Extract<NewEvent, { type: 'run-started' }>, 'tree' | 'head'>;
}

/** Throws if the spec or the flags cannot be used. */
export function prepareStart(location: SpecLocation, state: State, setup: Setup, flags: Flags): Start {
  if (location.path.startsWith('../')) {
    throw new UserError('bad-spec', {
      problem: `${location.path} is outside the repository ${location.root}.`,
      nextSteps: ['Run the command in the repository that holds the spec, or move the spec into this one.'],
    });
  }
  const settings = settingsFor(location, state, setup, flags);
  const taskList = readTaskList(location, state, settings);
  const { order } = applyTaskList(state, taskList.event);
  if (state.run && settings.granularity !== state.run.settings.granularity)
    refuseToDrop(state, order, state.run.settings);
  const keyOf = (flag: string, name: string | undefined): TaskKey | null =>
    name === undefined ? null : (order[indexOf(taskList, flag, name)] ?? null);
  for (const name of settings.expectRed ?? [])
    if (findTask(taskList.spec.tasks, name)) indexOf(taskList, '"expectRed"', name);
  const scope = { only: keyOf('--task', flags.task), until: keyOf('--until', flags.until) };
  return { taskList, event: { type: 'run-started', settings, ...scope, invocation: flags.invocation } };
}

function settingsFor(location: SpecLocation, state: State, { settings, config }: Setup, flags: Flags): Settings {
  if (state.scout) return { ...settings, granularity: 'task', jobs: 1, expectRed: null };
  if (flags.granularity ?? config.granularity) return settings;
  if (state.run && tasksWithChanges(state).length > 0)
    return { ...settings, granularity: state.run.settings.granularity };
  return settings.jobs > 1 && declaresSubtasks(readSpec(location)) ? { ...settings, granularity: 'subtask' } : settings;
}

function tasksWithChanges(state: State): StartedTask[] {
  return state.tasks.filter(
    (task): task is StartedTask =>
      isUnfinished(state, task) && Boolean(task.work.worktree ?? changeOf(task.work)?.fileCount),
  );
}

/** At another granularity an unfinished task may no longer exist, and then no one would judge its change. */
function refuseToDrop(state: State, order: TaskKey[], { granularity }: Settings): void {
  const dropped = tasksWithChanges(state).find(({ key }) => !order.includes(key));
  if (!dropped) return;
  throw new UserError('not-now', {
    problem: `Task ${labelOf(dropped)} is unfinished, and is no task at this granularity.`,
    nextSteps: [`Finish it with --granularity ${granularity}, or skip it.`, { type: 'skip', task: dropped.unit.name }],
  });
}

function indexOf({ spec, units }: TaskList, flag: string, name: string): number {
  const unit = findTask(units, name);
  if (unit) return units.indexOf(unit);
  const refuse = (problem: string, nextStep: NextStep): UserError =>
    new UserError('bad-argument', { problem: `${flag}: ${problem}`, nextSteps: [nextStep] });
  const box = findTask(spec.tasks, name);
  const holder = box && units.find(({ boxes }) => boxes.some(({ line }) => line === box.line));
  if (holder)
    throw refuse(`${name} is a part of task ${holder.name}.`, `Name ${holder.name}, or use --granularity subtask.`);
  if (box) {
    const below = units.findLastIndex(({ line }) => isBelow(spec, line, box.line));
    if (flag === '--until' && below >= 0) return below;
    throw refuse(
      `${name} has subtasks, and each is a task of its own in this run.`,
      'Name one of them, or use --granularity task.',
    );
  }
  const sharing = spec.tasks.filter(({ id }) => id === name).map((task) => task.name);
  if (sharing.length > 0)
    throw refuse(`several tasks have the id ${name}.`, `Name one by its position: ${sharing.join(', ')}.`);
  throw refuse(`${spec.location.path} has no task ${name}.`, { type: 'tasks' });
}

function isBelow(spec: TaskList['spec'], line: number, ancestor: number): boolean {
  const parent = spec.tasks.find((task) => task.line === line)?.parentLine ?? null;
  return parent !== null && (parent === ancestor || isBelow(spec, parent, ancestor));
}

/** The flags that say how work is judged or paid for. A later run that lacks one may not mean to. */
const LASTING_FLAG = /^--(?:mode|check|commit|reviewer|max-.*)$/;

function droppedFlags({ run, pastRuns }: State): string[] {
  const last = pastRuns.at(-1);
  if (!last || last.end?.outcome === 'complete' || last.end?.outcome === 'idle') return [];
  const given = new Set(run?.invocation.flags.map(([flag]) => flag));
  return last.invocation.flags
    .filter(([flag = '']) => LASTING_FLAG.test(flag) && !given.has(flag))
    .map((words) => words.map(shellWord).join(' '));
}

/** What the person should know before they walk away. `state` has the run started. */
export function advice(state: State, { spec, units }: TaskList, setup: Setup): string[] {
  const { builder, reviewer } = setup;
  const settings = state.run?.settings ?? setup.settings;
  const agents = reviewer && reviewer.name !== builder.name ? [builder, reviewer] : [builder];
  const window = redWindow(state).filter(({ unit }) => unit.parts.length > 0);
  const namesOf = (tasks: typeof window): string => tasks.map(({ unit }) => unit.name).join(', ');
  const failing = window.filter((task) => expectsRed(state, task));
  const following = window.filter((task) => !expectsRed(state, task));
  const unenforced = (title: string, what: string): string =>
    `${title} reports no ${what}, so --max-${what} cannot be enforced for it. Use --max-minutes or --max-iterations.`;
  const dropped = droppedFlags(state);
  const unwritten = spec.tasks.find(({ status, title }) => status === 'open' && isPlaceholder(title));
  return [
    unwritten !== undefined &&
      `Task ${unwritten.name} is still a placeholder. Stop the run, and write the tasks first.`,
    dropped.length > 0 && `This run does not have these flags of the last, unfinished run: ${dropped.join(' ')}`,
    isForeignSummary(spec.location) &&
      `${reportPath(spec.location, 'summary')} is not a report of Ralph Loop's. It will be moved to ${KEPT_SUMMARY}.`,
    ...spec.warnings.slice(0, 20).map(({ line, message }) => `${spec.location.path}:${line}: ${message}`),
    spec.warnings.length > 20 && `"ralph-loop tasks" shows ${spec.warnings.length - 20} more warnings.`,
    failing.length > 0 && `Tests are expected to fail after task ${namesOf(failing)}.`,
    following.length > 0 && `Tests that an earlier task left failing may stay red during task ${namesOf(following)}.`,
    settings.granularity !== setup.settings.granularity &&
      !state.scout &&
      `This run uses --granularity ${settings.granularity}, ${tasksWithChanges(state).length > 0 ? 'as its unfinished work did' : 'since that is what runs side by side'}.`,
    setup.settings.jobs > 1 &&
      !units.some(({ independence, parts }) => independence && parts.length > 0) &&
      'No open task is declared independent at this granularity, so --jobs has no effect, and the tasks run in order.',
    settings.granularity === 'task' &&
      suggestsSections(spec) &&
      'This list has many short tasks under headings. --granularity section would save most of the agent runs.',
    ...agents.flatMap(({ title, reportsCost, reportsTokens }) => [
      settings.maxCost !== null && !reportsCost && unenforced(title, 'cost'),
      settings.maxTokens !== null && !reportsTokens && unenforced(title, 'tokens'),
    ]),
  ].filter((line) => line !== false);
}
