import path from 'node:path';
import { describePermissions } from '../../agents/permissions';
import { EXIT, isUserError } from '../../core/errors';
import type { LoopEvent } from '../../core/events';
import type { RunEnd, State } from '../../core/state';
import { isOpen, countedTasks, taskAt } from '../../core/tasks';
import { nextTask } from '../../core/decide';
import { type Output, scoutOutputs } from '../../status/scout-outputs';
import { checksFor } from '../../runner/choose-checks';
import { knownScouts, latestScout, scoutFor } from '../../store/scout-loops';
import { locateStore, type Store } from '../../store/paths';
import { availableAgents, type Flags, type Setup, setUp } from '../../runner/setup';
import { reportFile, reportPath } from '../../runner/checkouts/files';
import { type Preview, previewRun } from '../../runner/dry-run';
import { type RunOptions, type RunResult, runSpec } from '../../runner/run';
import { resolveSpec } from '../../spec/find';
import type { SpecLocation } from '../../spec/types';
import { ask, canAsk } from '../ask';
import { goalOf } from '../goal';
import { invocationOf, withCommand } from '../invocation';
import { ActivityPrinter } from '../output/activity';
import { announceTask, narrate } from '../output/narrate';
import { print, printError, printEvent, printJson } from '../output/print';
import { printOutputs } from '../output/scout';
import { duration, plural, spending } from '../output/words';
import { ReviewPrompt } from '../review-prompt';
import { withStopSignal } from '../signals';

export type RunFlags = Omit<Flags, 'checks'> & { check?: string[]; dryRun?: boolean; json?: boolean };

const EXIT_CODES: Record<RunEnd['outcome'], number> = {
  complete: EXIT.done,
  idle: EXIT.done,
  blocked: EXIT.personNeeded,
  limit: EXIT.limit,
  stopped: EXIT.stopped,
  failed: EXIT.failed,
};

/** Resolves to the exit code. */
export function run(spec: string | undefined, flags: RunFlags): Promise<number> {
  const store = locateStore(process.cwd());
  try {
    const location = resolveSpec(store.root, process.cwd(), spec);
    return runAt(store, location, flags, spec === undefined || spec === location.name ? spec : location.path);
  } catch (error) {
    const scouted = knownScouts(store).find((each) => spec === each.name || spec === each.path);
    if (!scouted) throw error;
    return runAt(store, scouted, flags);
  }
}

/** With no goal, the latest Scout loop goes on. */
export function scout(
  given: string | undefined,
  { goalFile, ...flags }: RunFlags & { goalFile?: string },
): Promise<number> {
  const goal = goalOf(given, goalFile);
  const store = locateStore(process.cwd());
  return runAt(store, goal === undefined ? latestScout(store) : scoutFor(store, goal), { ...flags, goal });
}

async function runAt(
  store: Store,
  location: SpecLocation,
  { dryRun, json = false, goal, ...options }: RunFlags,
  named?: string,
): Promise<number> {
  const { check: checks, ...given } = options;
  const flags = await withAgent(
    store,
    { ...given, checks, goal, invocation: invocationOf(named ?? null, options) },
    json,
  );
  if (dryRun) {
    const preview = await previewRun(store, location, flags);
    if (json) printEvent('dry-run', preview);
    else printPreview(preview);
    return EXIT.done;
  }
  const result = await withStopSignal((signal) =>
    runSpec(store, location, flags, { signal, ...(json ? jsonOutput() : textOutput(location)) }),
  );
  const { summaryProblem, state } = result;
  const end = { ...result.end, nextStep: result.end.nextStep && withCommand(result.end.nextStep, state) };
  const exitCode = EXIT_CODES[end.outcome];
  if (summaryProblem) printError(['yellow', `! summary.html could not be written. ${summaryProblem}`]);
  const outputs = scoutOutputs(
    state.run?.end ? { ...state, run: { ...state.run, end: { ...state.run.end, ...end } } } : state,
    false,
  );
  if (json && outputs.length > 0) printEvent('scout-report', { report: reportPath(location, 'scout'), outputs });
  if (json) printEvent('run-ended', { ...end, exitCode });
  else printEnd(location, { ...result, end }, outputs);
  // In a terminal, a Scout loop's last output has just said the same.
  if (exitCode !== EXIT.done && (json || outputs.length === 0 || !process.stdout.isTTY || !process.stderr.isTTY))
    printError([end.outcome === 'failed' ? 'red' : 'yellow', end.reason], `\n${end.nextStep ?? ''}`);
  return exitCode;
}

/** Where several agents are installed and someone is there to ask, they pick. */
async function withAgent(store: Store, flags: Flags, json: boolean): Promise<Flags> {
  if (json || !canAsk()) return flags;
  try {
    setUp(store.root, flags);
    return flags;
  } catch (error) {
    if (!isUserError(error) || error.code !== 'agent-choice') throw error;
    const names = availableAgents(store.root);
    const answer = (
      await ask(`Which agent? ${names.map((name, index) => `[${index + 1}] ${name}`).join(', ')}: `)
    )?.trim();
    const agent = names.find((name, index) => answer === name || answer === String(index + 1));
    if (agent === undefined) throw error;
    return { ...flags, agent };
  }
}

function jsonOutput(): Omit<RunOptions, 'signal'> {
  const activity = new ActivityPrinter((each) => printEvent('activity', each));
  const onEvent = (event: LoopEvent, state: State): void => {
    activity.flush();
    // The last event waits until the reports are written.
    if (event.type === 'run-ended') return;
    printJson('task' in event && event.task !== null ? { ...event, task: taskAt(state, event.task).unit.name } : event);
  };
  return { onStart: () => undefined, onEvent, onActivity: (each) => activity.show(each) };
}

function textOutput(location: SpecLocation): Omit<RunOptions, 'signal'> {
  const activity = new ActivityPrinter();
  let prompt: ReviewPrompt | undefined;
  return {
    onStart: ({ setup, state, command }) => {
      printStart(location, setup, state);
      prompt = new ReviewPrompt(location.root, command);
    },
    onEvent: (event, state) => {
      activity.flush();
      if (event.type === 'run-ended' || event.type === 'verdict') prompt?.close();
      narrate(event, state);
      const resumed = event.type === 'run-started' ? nextTask(state) : undefined;
      if (resumed?.work && resumed.key === state.history.at(-1)) announceTask(state, resumed.key);
      // Before that, the events are those of clearing up after an earlier run.
      if (state.run && !state.run.end && (event.type === 'run-started' || state.run.baseline)) prompt?.follow(state);
    },
    onActivity: (each) => activity.show(each),
  };
}

function printStart(location: SpecLocation, { settings, builder, reviewer, permissions }: Setup, state: State): void {
  const tasks = countedTasks(state);
  const jobs = state.run?.settings.jobs ?? 1;
  const scope = state.scout
    ? `Scout loop, at most ${plural(state.run?.maxIterations ?? 0, 'iteration')}`
    : `${tasks.filter(isOpen).length} of ${plural(tasks.length, 'task')} open`;
  const named = (title: string, model: string | null): string => (model ? `${title} (${model})` : title);
  const checks = checksFor(location.root, state, { touched: [], final: true }).map(({ command }) => command);
  print(
    ['bold', `Ralph Loop: ${location.name}`],
    ['dim', `  ${[scope, `${settings.mode} mode`, jobs > 1 ? `${jobs} jobs` : []].flat().join(', ')}`],
  );
  if (state.scout) print(`Goal: ${state.scout.goal}`);
  print([
    'dim',
    `Builder: ${named(builder.title, settings.model)}. Reviewer: ${reviewer ? named(reviewer.title, settings.reviewerModel) : 'none'}.`,
  ]);
  print(['dim', checksLine(checks)]);
  if (state.pastRuns.length === 0) print(['dim', describePermissions(permissions)]);
}

function checksLine(checks: string[]): string {
  return checks.length > 0
    ? `Checks: ${checks.join('; ')}`
    : 'Checks: none. A task that no check judges is shown as unverified.';
}

function printEnd(location: SpecLocation, { end, state, summaryProblem }: RunResult, outputs: Output[]): void {
  const { run: ended } = state;
  const facts = ended
    ? [
        plural(ended.iterations, 'iteration'),
        duration(Date.parse(state.now) - Date.parse(ended.startedAt)),
        spending(ended.usage) ?? 'cost unknown',
      ]
    : [];
  printOutputs(outputs);
  print();
  print([
    'dim',
    `${facts.join(', ')}.${summaryProblem ? '' : ` Report: ${path.relative(process.cwd(), reportFile(location, state.scout ? 'scout' : 'summary'))}`}`,
  ]);
  if (EXIT_CODES[end.outcome] !== EXIT.done) return;
  if (!state.scout) print([end.done ? 'green' : 'yellow', end.reason], end.nextStep ? ` ${end.nextStep}` : '');
  // The one place that prints it, and so not through `print`.
  if (end.done) process.stdout.write('<promise>DONE</promise>\n');
}

function printPreview({ spec, agent, reviewer, mode, permissions, checks, tasks, notices, prompt }: Preview): void {
  print(['bold', `Dry run of ${spec}`], ['dim', `  ${mode} mode`]);
  print(`Builder: ${agent}. Reviewer: ${reviewer ?? 'none'}.\n${permissions}\n${checksLine(checks)}`);
  for (const notice of notices) print(['yellow', `! ${notice}`]);
  if (tasks.length > 0 || prompt === null)
    print(`\n${tasks.length > 0 ? `${plural(tasks.length, 'task')} to do:` : 'No task to do.'}`);
  for (const { name, title, stage } of tasks)
    print(`  ${name}  ${title}`, ['dim', stage === null ? '' : `  (side by side, stage ${stage})`]);
  if (prompt !== null) print(['bold', '\nThe first prompt:\n\n'], prompt.trimEnd());
}
