import { expectsRed, failingChecks, isRed, isVerified } from '../checks';
import type { EventOf, TaskEvent } from '../events';
import type { State, Time, Work } from '../state';
import { latestKeptWork, taskAt } from '../tasks';
import { extendDefaultLimit, forgetChecks, supersede, updateRun } from './run';
import { closeWork, markForWithdrawal, updateAttempt, updateScout, updateTask, updateWork } from './update';
import { land, redoInWorkingTree, updateWorktree } from './worktree';

export function applyToTask(state: State, event: TaskEvent & { at: Time }): State {
  const { task: key, at } = event;
  switch (event.type) {
    case 'task-started':
      return {
        ...updateTask(state, key, (task) => ({ work: newWork(event, task.unit.parts) })),
        history: event.side ? state.history : [...state.history, key],
      };
    case 'task-resumed': {
      const place = state.history.lastIndexOf(key);
      return { ...state, history: [...state.history.filter((_, index) => index !== place), key] };
    }
    case 'task-blocked':
      return endAttempt(
        updateWork(state, key, ({ worktree }) => ({
          block: event.block,
          worktree: worktree && { ...worktree, wasBlocked: true },
        })),
        key,
        at,
      );
    case 'file-disowned':
      return updateAttempt(
        updateWork(state, key, ({ disowned }) => ({ disowned: [...disowned, event.path] })),
        key,
        () => ({ change: null }),
      );
    case 'tick-started':
      return { ...state, intent: { type: 'tick', task: key, at, boxes: event.boxes, left: event.left } };
    case 'task-ticked':
      return supersede({ ...tick(state, event), intent: null });
    case 'undo-started':
      return { ...state, intent: { type: 'undo', task: key, from: event.from, to: event.to, skip: event.skip } };
    case 'task-undone':
      return supersede({ ...undo(state, event), intent: null });
    case 'task-skipped':
      return supersede(updateTask(endAttempt(state, key, at), key, (task) => ({ ...closeWork(task), skipped: true })));
    case 'reopen-started':
      return { ...state, intent: { type: 'reopen', task: key, feedback: event.feedback } };
    case 'task-reopened':
      return supersede({ ...reopen(state, key), intent: null });
    case 'worktree-prepared':
      return updateWorktree(state, key, { isPrepared: true });
    case 'landing-started':
      return { ...state, intent: { type: 'land', task: key, from: event.from, to: event.to } };
    case 'task-landed':
      return land(state, event);
    case 'task-recalled':
      return redoInWorkingTree(state, event);
  }
}

function newWork({ at, branch, text, side: worktree }: EventOf<'task-started'>, parts: Work['parts']): Work {
  const nothingYet = { checkpointRun: null, attempts: [], failures: [], disowned: [], block: null, tick: null };
  const place = {
    worktree: worktree ? { ...worktree, isPrepared: false, wasBlocked: false, checking: null } : null,
    landing: null,
  };
  return { startedAt: at, branch, text, parts, ...nothingYet, ...place, undone: false };
}

function endAttempt(state: State, key: number, at: Time): State {
  if (!taskAt(state, key).work?.attempts.length) return state;
  return updateAttempt(state, key, ({ endedAt }) => ({ endedAt: endedAt ?? at, approval: null }));
}

function tick(before: State, { task: key, at, commit }: EventOf<'task-ticked'>): State {
  const task = taskAt(before, key);
  const attempt = task.work?.attempts.at(-1);
  const checks = attempt ? attempt.checkRuns.at(-1) : task.work?.checkpointRun;
  if (before.intent?.type !== 'tick' || !checks) throw new Error(`The journal ticks task ${key} without its evidence.`);
  const { boxes, left } = before.intent;
  const forced = failingChecks(checks).length > 0;
  const evidence = { verified: isVerified(checks), forced, editedSince: attempt?.stillChanging === 'other' };
  let state = updateWork(endAttempt(before, key, at), key, () => ({
    block: null,
    tick: { at, ...evidence, boxes, left, handbacks: attempt?.handbacks ?? [], commit },
  }));
  state = updateTask(state, key, ({ unit }) => ({
    unit: { ...unit, parts: left },
    reopenedWith: null,
    redoReason: null,
  }));
  if (expectsRed(state, task)) {
    const red = checks.results.filter(isRed).map(({ command, output }): [string, string] => [command, output]);
    state = { ...state, expectedRed: { ...state.expectedRed, ...Object.fromEntries(red) } };
  }
  // The next task must not be blamed for what this one left red.
  if (forced) return recheck(state);
  return evidence.editedSince ? updateRun(state, () => ({ hasChecked: false })) : state;
}

function recheck(state: State): State {
  const unapproved = updateScout(forgetChecks(state), () => ({ isApproved: false }));
  return updateRun(unapproved, () => ({ baseline: null }));
}

function undo(before: State, { task: key, at }: EventOf<'task-undone'>): State {
  const skipped = before.intent?.type === 'undo' && before.intent.skip;
  const state = endAttempt(before, key, at);
  const undone = latestKeptWork(taskAt(state, key));
  const attempts = new Set(undone?.attempts.map(({ number }) => number));
  const cleared = updateTask(state, key, (task) => ({
    work: null,
    past: closeWork(task).past.map((work) => (work === undone ? { ...work, undone: true } : work)),
    skipped,
    unit: undone?.tick ? { ...task.unit, parts: undone.parts } : task.unit,
  }));
  const withdrawn = markForWithdrawal(cleared, (lesson) => lesson.task === key && attempts.has(lesson.attempt));
  return undone?.worktree ? withdrawn : recheck({ ...withdrawn, history: state.history.slice(0, -1) });
}

function reopen(before: State, key: number): State {
  const reopenedWith = before.intent?.type === 'reopen' ? before.intent.feedback : null;
  const state = updateTask(before, key, (task) => ({ ...closeWork(task), skipped: false, reopenedWith }));
  return extendDefaultLimit(state);
}
