// The rows of the tree: specs and their tasks.
import path from 'node:path';
import type { Attempt, TaskState } from '../../../core/state';
import { usageOf } from '../../../status/spec';
import {
  attemptsOf,
  changeOf,
  isAwaitingReview,
  isOpen,
  isTickedByHand,
  taskStatusOf,
  worksOf,
} from '../../../core/tasks';
import { actionsOf, controlsOf, questionOf, specStateOf } from '../../specs/standing';
import type { TrackedSpec } from '../../specs/tracked-spec';
import type { Mark, SpecView, TaskView } from '../view-types';
import { attemptViewOf } from './steps';
import { msBetween } from '../../../text/format';
import { costOf, counted, durationOf, joined, nameOf, SPEC_STATES, TASK_STATES, taskTitleOf } from '../../words';

const QUESTIONS = { choice: 'Choice needed', consent: 'Consent needed', question: 'Answer needed' };

/** `all` are the specs that it is shown among. */
export function specViewOf(spec: TrackedSpec, all: readonly TrackedSpec[]): SpecView {
  const { name, root } = spec.location;
  const { tasks } = spec.status;
  const hasOtherRoots = all.some(({ location }) => location.root !== root);
  const hasNamesake = all.some(
    (other) => other !== spec && other.location.name === name && other.location.root === root,
  );
  return {
    id: spec.id,
    name: nameOf(spec),
    place: joined([hasOtherRoots && path.basename(root), hasNamesake && path.posix.dirname(spec.location.path)]),
    state: specStateOf(spec),
    stateLabel: stateLabelOf(spec),
    hasQuestion: questionOf(spec) !== null,
    done: tasks.filter(({ state }) => state === 'done').length,
    total: tasks.length,
    controls: controlsOf(spec),
  };
}

function stateLabelOf(spec: TrackedSpec): string {
  const state = specStateOf(spec);
  const { run, scout } = spec.state;
  if (spec.isLive && run?.stop) return 'Stopping';
  const question = questionOf(spec);
  if (question) return QUESTIONS[question.kind];
  if (state === 'complete' && scout?.chosen?.length === 0) return 'Nothing changed';
  return state === 'running' && run?.pause === 'asked' ? 'Pausing' : SPEC_STATES[state];
}

/** In the order of the file, but for those that wait for the person, which come first. */
export function taskViewsOf(spec: TrackedSpec): TaskView[] {
  const views = spec.state.order.flatMap((key) => spec.state.tasks[key] ?? []).map((task) => taskViewOf(spec, task));
  const rankOf = ({ state }: TaskView): number =>
    state === 'awaiting-review' || state === 'blocked' ? 0 : state === 'handed-back' ? 1 : 2;
  return views.sort((a, b) => rankOf(a) - rankOf(b));
}

export function taskViewOf(spec: TrackedSpec, task: TaskState): TaskView {
  const state = taskStatusOf(task, spec.isLive);
  const attempts = attemptsOf(task);
  const workedMs = attempts.reduce((sum, attempt) => sum + workedMsOf(attempt), 0);
  return {
    key: task.key,
    name: task.unit.name,
    title: taskTitleOf(spec.state, task),
    state,
    stateLabel: TASK_STATES[state],
    marks: marksOf(task),
    facts: joined([
      isOpen(task) && task.work?.worktree && `worktree ${task.work.worktree.slot}`,
      task.unit.optional && isOpen(task) && 'optional',
      attempts.length > 0 && counted(attempts.length, 'attempt'),
      workedMs > 0 && durationOf(workedMs),
      costOf(usageOf([task])),
    ]),
    actions: actionsOf(spec, task),
    attempts: worksOf(task).flatMap((work) => work.attempts.map((attempt) => attemptViewOf(spec, work, attempt))),
  };
}

/** The time of agents and checks. A night in which the task waited for its review is not part of it. */
function workedMsOf({ agents, checkRuns }: Attempt): number {
  const spans = [
    ...agents.map(({ startedAt, end }) => msBetween(startedAt, end?.at ?? startedAt)),
    ...checkRuns.map(({ startedAt, endedAt }) => msBetween(startedAt, endedAt)),
  ];
  return spans.reduce((sum, span) => sum + span, 0);
}

function marksOf(task: TaskState): Mark[] {
  const { work } = task;
  const tick = work?.tick;
  const change = work && changeOf(work);
  const isJudged = work && (tick || isAwaitingReview(work));
  const marks: [unknown, string, string][] = [
    [tick?.forced, 'forced', 'It was approved although a check was red.'],
    [tick && !tick.verified, 'unverified', 'No green run of the checks stands behind its tick.'],
    [change?.flags.length, 'flagged', 'Its change weakens what judges it, or destroys what was there.'],
    [change?.fileCount === 0 && isJudged && !task.unit.checkpoint, 'unchanged', 'It changed no file.'],
    [tick?.editedSince, 'edited since', 'Other files changed after its checks had run.'],
    [isTickedByHand(task), 'by hand', 'Ralph Loop did not tick it, and has no evidence for it.'],
  ];
  return marks.filter(([applies]) => applies).map(([, label, meaning]) => ({ label, meaning }));
}
