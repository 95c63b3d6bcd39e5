// How a run ends, and what the person is told.
import { isRed } from '../checks';
import type { CheckResult } from '../evidence';
import { checksFeedback } from '../feedback';
import type { Block, Run, State, TaskState } from '../state';
import {
  changeOf,
  isOpen,
  isTickedByHand,
  labelOf,
  countedTasks,
  worktreeTasks,
  type StartedTask,
  tasksInScope,
} from '../tasks';
import { end, type Step } from './step';

const MAX_LISTED = 10;
const COMMAND_NOT_FOUND = 127;

export function endStopped({ stop, settings }: Run): Step {
  return stop === 'minutes'
    ? end(
        'limit',
        `The run reached its limit of ${settings.maxMinutes ?? 0} minutes.`,
        'Run again to go on, or raise --max-minutes.',
      )
    : end('stopped', 'The run was stopped.', '"ralph-loop run" goes on from where it was.');
}

export function endAtLimit(state: State, limit: string, flag: string): Step {
  return end(
    'limit',
    `The run reached its limit of ${limit}. ${stillOpen(state)}`,
    `Run again to go on, or raise ${flag}.`,
  );
}

export function endOnRedStart(red: CheckResult[]): Step {
  return end(
    'blocked',
    `The checks are red before the next task has begun, so no agent was started.\n\n${checksFeedback(red)}`,
    red.every(({ exitCode }) => exitCode === COMMAND_NOT_FOUND)
      ? 'Install the program that is missing, or correct the check, and run again. --allow-red would leave the tasks unverified.'
      : 'Mend them, or run again with --allow-red to go on with these checks known to be red.',
  );
}

/** Tells of every blocked task, since several workers may be. */
export function endBlocked(state: State, task: StartedTask, block: Block): Step {
  const others = worktreeTasks(state).filter(({ key, work }) => key !== task.key && work.block);
  const reasons = [task, ...others].map((each) => {
    const { kind, reason } = each.work.block ?? block;
    const inWorktrees =
      each.work.worktree && changeOf(each.work)?.fileCount ? ' Its change is not in your working tree.' : '';
    return `Task ${labelOf(each)} ${kind === 'question' ? 'needs an answer' : 'is blocked'}.${inWorktrees} ${reason}`;
  });
  const which = others.length > 0 ? ' Name each task with --task.' : '';
  return end('blocked', reasons.join('\n\n'), wayOn(task, block) + which);
}

function wayOn({ work }: StartedTask, { kind }: Block): string {
  if (kind === 'question')
    return 'Answer with "ralph-loop reject --feedback TEXT" and run again, or pass over the task with "ralph-loop skip".';
  if (work.attempts.at(-1)?.failure?.kind === 'builder')
    return 'Mend what makes the agent fail, and run again. "ralph-loop doctor" checks it, and "ralph-loop skip" passes over the task.';
  return 'Read "ralph-loop diff". Then "ralph-loop approve", "ralph-loop reject --feedback TEXT" or "ralph-loop skip", and run again.';
}

export function endWithNothingLeft(state: State, run: Run): Step {
  const passedOver = tasksInScope(state);
  if (passedOver.length > 0) {
    const steps = [
      passedOver.some(({ skipped }) => !skipped)
        ? 'Do what was handed back, and tick it, and any parent, in the task file.'
        : [],
      passedOver.some(({ skipped }) => skipped) ? '"ralph-loop run --task ID" takes up a skipped task.' : [],
    ];
    return end(
      'blocked',
      `These are left for a person:\n${passedOver.flatMap(leftFor).join('\n')}`,
      steps.flat().join(' '),
    );
  }
  const tasks = countedTasks(state);
  if (tasks.some(isOpen)) {
    return end('idle', `What was asked for is done. ${stillOpen(state)}`, '"ralph-loop run" goes on with the rest.');
  }
  // DONE speaks of the files as they are now, whoever ticked the boxes.
  if (!run.hasChecked) return { type: 'check', purpose: 'baseline', task: null, final: true };
  const red = state.lastChecks?.results.filter(isRed) ?? [];
  if (red.length === 0) return end('complete', `Every task is ticked${caveats(tasks)}.`, null, true);
  const commands = red.map(({ command }) => `"${command}"`).join(', ');
  return end(
    'complete',
    `Every task is ticked${caveats(tasks)}, but a check is red: ${commands}.`,
    'Mend it, and run again.',
  );
}

function leftFor(task: TaskState): string[] {
  if (task.skipped) return [`- Skipped: ${labelOf(task)}`];
  return (task.work?.tick?.handbacks ?? []).map(
    ({ name, title, reason }) => `- Handed back: ${name} "${title}": ${reason}`,
  );
}

function caveats(tasks: TaskState[]): string {
  const byHand = tasks.filter(isTickedByHand).length;
  const unverified = tasks.filter(({ work }) => work?.tick?.verified === false).length;
  const parts = [unverified > 0 ? `${unverified} unverified` : [], byHand > 0 ? `${byHand} by hand` : []].flat();
  return parts.length > 0 ? ` (${parts.join(', ')})` : '';
}

function stillOpen(state: State): string {
  const names = countedTasks(state)
    .filter(isOpen)
    .map(({ unit }) => unit.name);
  const more = names.length > MAX_LISTED ? ` and ${names.length - MAX_LISTED} more` : '';
  return `Still open: ${names.slice(0, MAX_LISTED).join(', ')}${more}.`;
}
