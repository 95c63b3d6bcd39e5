import type { EventOf, LoopEvent } from '../events';
import { CONTINUE } from '../next-step';
import { DEFAULT_SCOUT_ITERATIONS, DEFAULT_SETTINGS, type Settings } from '../settings';
import type { Run, State } from '../state';
import { isUnfinished, isWorkable, tasksInScope } from '../tasks';
import { NO_USAGE } from '../usage';
import { updateAttempt, updateScout, updateTask, updateWork } from './update';

export function updateRun(state: State, change: (run: Run) => Partial<Run>): State {
  return state.run ? { ...state, run: { ...state.run, ...change(state.run) } } : state;
}

/** Notes that the person has acted on a run that is over. */
export function supersede(state: State): State {
  return updateRun(state, (run) => ({ superseded: run.end !== null }));
}

/** Work that starts over gets a full set of attempts, unless the person has set a limit of their own. */
export function extendDefaultLimit(state: State): State {
  return updateRun(state, ({ settings, maxIterations }) => ({
    maxIterations: maxIterations + (settings.maxIterations === null ? settings.maxAttempts : 0),
  }));
}

/** The files may now differ from those that were checked, so DONE needs another run of the checks. */
export function forgetChecks(state: State): State {
  return updateRun(
    updateScout(state, () => ({ isChecked: false })),
    () => ({ hasChecked: false }),
  );
}

export function startRun(before: State, event: EventOf<'run-started'>): State {
  const { at, settings, only, until, tree, head, invocation = { spec: null, flags: [] } } = event;
  const run: Run = {
    startedAt: at,
    // A journal may be older than a setting.
    settings: { ...DEFAULT_SETTINGS, ...settings },
    invocation,
    only,
    until,
    iterations: 0,
    maxIterations: 0,
    usage: NO_USAGE,
    baseline: null,
    checking: null,
    hasChecked: false,
    keptChecks: [],
    pause: null,
    stop: null,
    rateLimit: null,
    waits: [],
    fatal: null,
    end: null,
    superseded: false,
  };
  const pastRuns = before.run ? [...before.pastRuns, before.run] : before.pastRuns;
  let state: State = { ...before, run, pastRuns, origin: before.origin ?? { tree, head } };
  if (only !== null) state = updateTask(state, only, () => ({ skipped: false }));
  const checksOf = (each?: Settings): string => JSON.stringify([each?.checks, each?.finalChecks]);
  const hasOtherChecks = checksOf(settings) !== checksOf(before.run?.settings);
  for (const task of state.tasks) {
    if (!isUnfinished(state, task) || state.intent?.task === task.key) continue;
    if (task.work.attempts.length > 0) {
      state = updateAttempt(state, task.key, ({ checkRuns, outdatedChecks }) => ({
        filesCompared: false,
        outdatedChecks: hasOtherChecks ? checkRuns.length : outdatedChecks,
      }));
    }
    if (only !== null && only !== task.key) continue;
    state = updateWork(state, task.key, ({ attempts, checkpointRun, worktree }) => ({
      worktree: worktree && { ...worktree, isPrepared: false, checking: null },
      block: null,
      failures: [],
      checkpointRun: attempts.length > 0 ? checkpointRun : null,
    }));
  }
  state = updateScout({ ...state, halt: null, silentAgents: 0 }, () => ({ isChecked: false }));
  const open = tasksInScope(state).filter(isWorkable).length;
  const byDefault = state.scout ? DEFAULT_SCOUT_ITERATIONS : Math.max(open, 1) * settings.maxAttempts;
  return updateRun(state, () => ({ maxIterations: settings.maxIterations ?? byDefault }));
}

type SimpleType =
  | 'baseline-skipped'
  | 'mode-changed'
  | 'pause-requested'
  | 'paused'
  | 'resumed'
  | 'stop-requested'
  | 'wait-started'
  | 'wait-ended'
  | 'run-ended';

export function applyToRun(run: Run, event: Extract<LoopEvent, { type: SimpleType }>): Partial<Run> {
  switch (event.type) {
    case 'baseline-skipped':
      return { baseline: 'not-needed' };
    case 'mode-changed': {
      // A run that continues this one keeps the mode that the person chose last.
      const flags = [...run.invocation.flags.filter(([flag]) => flag !== '--mode'), ['--mode', event.mode]];
      return { settings: { ...run.settings, mode: event.mode }, invocation: { ...run.invocation, flags } };
    }
    case 'pause-requested':
      return { pause: 'asked' };
    case 'paused':
      return { pause: 'holding' };
    case 'resumed':
      return { pause: null, ...endWait(run, event.at) };
    case 'stop-requested':
      return { stop: run.stop ?? event.by };
    case 'wait-started':
      return { rateLimit: run.rateLimit && { ...run.rateLimit, wait: { from: event.at, until: event.until } } };
    case 'wait-ended':
      return endWait(run, event.at);
    case 'run-ended': {
      const { outcome, reason, nextStep, done, at } = event;
      const nextSteps = event.nextSteps ?? (nextStep === null ? [] : [nextStep, CONTINUE]);
      return {
        ...endWait(run, at),
        checking: null,
        hasChecked: done || run.hasChecked,
        end: { outcome, reason, nextSteps, done, at },
      };
    }
  }
}

function endWait({ rateLimit, waits }: Run, at: string): Partial<Run> {
  if (typeof rateLimit?.wait !== 'object') return {};
  const { from, until } = rateLimit.wait;
  // A laptop that slept past the end of the wait has not waited longer for it.
  const waitedMs = Math.max(0, Math.min(Date.parse(at), Date.parse(until)) - Date.parse(from));
  return {
    rateLimit: { ...rateLimit, waitedMs: rateLimit.waitedMs + waitedMs, wait: 'over' },
    waits: [...waits, { from, to: at, task: rateLimit.task }],
  };
}
