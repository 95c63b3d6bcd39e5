// A run's events, as readable lines.
import { isRed } from '../../core/checks';
import { isQuestion } from '../../core/dock';
import type { EventOf, LoopEvent } from '../../core/events';
import type { CheckResult } from '../../core/evidence';
import type { State } from '../../core/state';
import { summaryOf } from '../../status/spec';
import { isOpen, countedTasks, ranBesideOthers, taskAt } from '../../core/tasks';
import { failureExcerpt } from '../../text/failure-excerpt';
import { indented, labelled, print, type Span } from './print';
import { narrateScout } from './scout';
import { caveatsOf, clock, duration, plural, spending } from './words';

const MAX_FILES = 8;

export function narrate(event: LoopEvent, state: State): void {
  const task = 'task' in event && event.task !== null ? taskAt(state, event.task) : undefined;
  const isLabelled = task && (ranBesideOthers(task) || event.type === 'task-recalled');
  labelled(isLabelled ? task.unit.name : undefined, () => tell(event, state));
}

function tell(event: LoopEvent, state: State): void {
  switch (event.type) {
    case 'task-started':
    case 'task-resumed':
      return announceTask(state, event.task);
    case 'agent-started':
      return print(
        '  ',
        ['cyan', event.role === 'builder' ? `Builder, attempt ${event.attempt}` : reviewerTitle(state, event.task)],
        ['dim', `  ${clock(event.at)}`],
      );
    case 'agent-ended':
    case 'scout-agent-ended':
      return reportAgent(event);
    case 'change-measured':
      return reportChange(event, state);
    case 'checks-started':
      return event.commands.length > 0
        ? print(event.task === null || event.purpose === 'baseline' ? '' : '  ', ['cyan', 'Checks'])
        : undefined;
    case 'checks-ended':
      return reportChecks(event, state);
    case 'verdict':
    case 'scout-verdict':
      return reportVerdict(event);
    case 'learned':
      return print('    ', ['dim', `Learned: ${event.text}`]);
    case 'lessons-withdrawn':
      return print('  ', ['dim', 'The lessons of that work are withdrawn from progress.md.']);
    case 'handed-back':
      return print('    ', [
        'yellow',
        `Left to you: ${event.handback.name} ${event.handback.title}. ${event.handback.reason}`,
      ]);
    case 'tree-observed':
      return event.moved ? print('  ', ['yellow', 'Files have changed since the checks ran.']) : undefined;
    case 'attempt-failed':
      return print(
        '  ',
        ['red', `✗ Attempt ${event.attempt} failed.`],
        event.failure.kind === 'empty' ? ' It changed no file.' : '',
      );
    case 'task-ticked':
      return reportTick(event, state);
    case 'task-undone':
    case 'task-skipped':
    case 'task-reopened':
      return print([
        'yellow',
        `Task ${taskAt(state, event.task).unit.name} was ${taskAt(state, event.task).skipped ? 'skipped' : event.type.slice('task-'.length)}.`,
      ]);
    case 'worktree-prepared':
      return print('  ', ['dim', 'Its worktree is ready.']);
    case 'task-landed':
      return print('  ', ['cyan', 'Merged into your working tree']);
    case 'task-recalled':
      return print(
        '  ',
        ['yellow', 'It will be done in your working tree. '],
        taskAt(state, event.task).redoReason ?? '',
      );
    case 'paused':
      return print(['yellow', 'Paused. "ralph-loop resume" goes on.']);
    case 'pause-requested':
      return print(['yellow', 'The run will hold after this attempt.']);
    case 'resumed':
      return print(['yellow', 'Resumed.']);
    case 'mode-changed':
      return print(['yellow', `Now in ${event.mode} mode.`]);
    case 'wait-started':
      return print('  ', ['yellow', `Waiting until ${clock(event.until)}. "ralph-loop resume" tries again at once.`]);
    case 'notice':
      return print(['yellow', `! ${event.text}`]);
    default:
      return narrateScout(event, state);
  }
}

function reviewerTitle(state: State, key: number): string {
  return taskAt(state, key).work?.attempts.at(-1)?.silentReviews
    ? 'Reviewer, again, since the last gave no verdict'
    : 'Reviewer';
}

export function announceTask(state: State, key: number): void {
  const tasks = countedTasks(state);
  const { unit, work } = taskAt(state, key);
  const { name, title } = unit;
  if (!work?.worktree) print();
  print(
    ['bold', `${state.scout ? 'Candidate' : 'Task'} ${name}: ${title}`],
    [
      'dim',
      `  (${tasks.filter((task) => !isOpen(task)).length} of ${tasks.length} done${work?.worktree ? `, in worktree ${work.worktree.slot}` : ''})`,
    ],
  );
}

function reportAgent({ outcome, message, usage }: EventOf<'agent-ended' | 'scout-agent-ended'>): void {
  const spent = spending(usage);
  if (spent) print('    ', ['dim', spent]);
  if (outcome === 'failed') print('    ', ['red', headOf(message)]);
  if (outcome === 'rate-limited')
    print('    ', ['yellow', /rate limited/i.test(message) ? headOf(message) : `Rate limited. ${headOf(message)}`]);
}

/** The lines that it quotes were shown as they came. */
function headOf(message: string): string {
  return (message.split('\n')[0] ?? '').replace(/ Its last lines:$/, '');
}

function reportChange({ change, task }: EventOf<'change-measured'>, state: State): void {
  // A change is measured again whenever the tree moves, and was shown the first time.
  const attempt = taskAt(state, task).work?.attempts.at(-1);
  if (attempt?.checkRuns.length || (change.fileCount === 0 && attempt?.agents.at(-1)?.end?.outcome === 'interrupted'))
    return;
  print('  ', ['cyan', change.fileCount === 0 ? 'No file changed' : `${plural(change.fileCount, 'file')} changed`]);
  for (const { path, added, removed, status } of change.files.slice(0, MAX_FILES)) {
    print(`    ${path}`, [
      'dim',
      `  ${added === null ? 'binary' : `+${added} -${removed ?? 0}`}${status === 'modified' ? '' : `, ${status}`}`,
    ]);
  }
  if (change.fileCount > MAX_FILES) print(['dim', `    and ${change.fileCount - MAX_FILES} more`]);
  for (const { message, named } of change.flags.slice(0, MAX_FILES))
    print('    ', [named ? 'yellow' : 'red', `Flagged: ${message}`]);
}

function reportChecks({ results, purpose, task }: EventOf<'checks-ended'>, state: State): void {
  const own =
    purpose === 'attempt' && task !== null ? taskAt(state, task).work?.attempts.at(-1)?.checkRuns.at(-1) : null;
  for (const result of results) {
    const isKnown = Object.hasOwn((own ?? state.lastChecks)?.knownRed ?? {}, result.command);
    print('    ', resultOf(result, isKnown), ['dim', `  ${duration(result.durationMs)}`]);
    if (isRed(result) && !isKnown && result.output) print(['dim', indented(failureExcerpt(result.output), '      ')]);
  }
}

function resultOf({ status, command }: CheckResult, isKnown: boolean): Span {
  if (status === 'green') return ['green', `✓ ${command}`];
  if (status === 'flaky') return ['yellow', `✓ ${command} (flaky: red, then green)`];
  if (status === 'no-tests') return ['dim', `- ${command} (no tests yet)`];
  if (isKnown) return ['yellow', `✗ ${command} (known red)`];
  return ['red', `✗ ${command}${status === 'timeout' ? ' (timed out)' : ''}`];
}

function reportVerdict({ by, approved, feedback }: EventOf<'verdict' | 'scout-verdict'>): void {
  const who = by === 'person' ? 'you' : `the ${by}`;
  const headline =
    by !== 'person' && isQuestion(feedback)
      ? `The ${by} needs a person`
      : `${approved ? 'Approved' : 'Rejected'} by ${who}`;
  print('    ', [approved ? 'green' : 'red', `${approved ? '✓' : '✗'} ${headline}`]);
  if (feedback.trim()) print(indented(feedback.trim(), '      '));
}

function reportTick({ task: key, commit }: EventOf<'task-ticked'>, state: State): void {
  const task = taskAt(state, key);
  const { startedAt = state.now, tick } = task.work ?? {};
  const caveats = caveatsOf(summaryOf(task, true));
  const facts = [
    duration(Date.parse(state.now) - Date.parse(startedAt)),
    commit ? `commit ${commit.slice(0, 8)}` : [],
  ].flat();
  const what = tick?.handbacks.length ? 'is done, but for what is left to you' : 'is ticked';
  print(
    '  ',
    [
      caveats.length > 0 ? 'yellow' : 'green',
      `✓ ${state.scout ? 'Candidate' : 'Task'} ${task.unit.name} ${what}${caveats.length > 0 ? ` (${caveats.join(', ')})` : ''}.`,
    ],
    ['dim', `  ${facts.join(', ')}`],
  );
}
