// Gathers what the prompts are made from.
import os from 'node:os';
import type { Briefing, CommonBriefing } from '../../roles/prompt/briefing';
import type { BuilderBriefing } from '../../roles/builder';
import type { ReviewerBriefing } from '../../roles/reviewer';
import { expectsRed, isRed, knownRedFor } from '../../core/checks';
import { keysOf } from '../../core/fold/task-list';
import { positionOf } from '../../core/scout/candidates';
import { DEFAULT_SETTINGS } from '../../core/settings';
import type { State, TaskKey } from '../../core/state';
import { taskAt } from '../../core/tasks';
import { readMemory } from '../../memory/progress';
import { mostRelevant } from '../../memory/relevance';
import { contextFor } from '../../spec/context';
import type { Spec, SpecLocation, SpecUnit } from '../../spec/types';
import { diffText } from '../../git/patches';
import { checksOfAttempt, touchedBy } from '../choose-checks';
import { type TaskList, readTaskList, refOf } from '../../store/task-list';
import { reportFile, reportPath } from '../checkouts/files';

const MAX_DIFF_BYTES = 2 * 1024 * 1024;

/** The task as the file has it now, if it is still there. */
export function unitIn({ units, event }: TaskList, state: State, key: TaskKey): SpecUnit | undefined {
  return units[(event.units ? keysOf(state, units) : state.order).indexOf(key)];
}

export function builderBriefing(location: SpecLocation, state: State, key: TaskKey): Omit<BuilderBriefing, 'lineCode'> {
  const task = taskAt(state, key);
  const { work } = task;
  const { maxAttempts, reviewer } = state.run?.settings ?? DEFAULT_SETTINGS;
  const changedFiles = touchedBy(state, key);
  return {
    ...briefingOf(location, state, key),
    checks: checksOfAttempt(location.root, state, key).map(({ command }) => command),
    knownRed: knownRedFor(state, key),
    redAtCheckpoint: work?.attempts.length === 1 ? (work.checkpointRun?.results.filter(isRed) ?? []) : [],
    changedFiles,
    wasInterrupted: changedFiles.length > 0 && (work?.attempts.at(-1)?.agents.length ?? 0) > 0,
    hasLanded: Boolean(work?.landing),
    hasReviewer: reviewer !== null,
    attemptsLeft: Math.min(
      maxAttempts - (work?.failures.length ?? 0),
      state.scout && state.run ? state.run.maxIterations - state.run.iterations : Infinity,
    ),
  };
}

export async function reviewerBriefing(
  location: SpecLocation,
  state: State,
  key: TaskKey,
): Promise<Omit<ReviewerBriefing, 'lineCode'>> {
  const attempt = taskAt(state, key).work?.attempts.at(-1);
  const checks = attempt?.checkRuns.at(-1);
  if (!attempt?.change || !checks) throw new Error('There is no checked change to review.');
  const { change } = attempt;
  const taught = state.lessons.filter((lesson) => lesson.task === key && lesson.attempt === attempt.number);
  return {
    ...briefingOf(location, state, key),
    change,
    diff: await diffText(location.root, [change.base, change.tree], { maxBytes: MAX_DIFF_BYTES }),
    checks,
    builderSummary: attempt.agents.findLast(({ role }) => role === 'builder')?.end?.message ?? '',
    newLessons: taught.filter(({ by, standing }) => by === 'builder' && standing === 'kept').map(({ text }) => text),
    isSecondTry: attempt.silentReviews > 0,
  };
}

function briefingOf(location: SpecLocation, state: State, key: TaskKey): Omit<Briefing, 'lineCode'> {
  const task = taskAt(state, key);
  const plan = readTaskList(location, state);
  const unit = unitIn(plan, state, key);
  // The journal's text is the one that the builder got, whatever it has since done to the file.
  const text = task.work?.text ?? unit?.text ?? task.unit.title;
  const attempts = task.work?.attempts ?? [];
  const candidate = state.scout?.candidates[positionOf(task) - 1];
  const planned = attempts.at(-1)?.plan;
  return {
    ...commonBriefingOf(plan.spec, state, { name: task.unit.name, text, touched: touchedBy(state, key) }),
    specPath: location.path,
    task: { ...refOf(task.unit), text, leftOut: unit?.leftOut ?? [], expectsRed: expectsRed(state, task) },
    scout: state.scout && candidate && planned ? { goal: state.scout.goal, candidate, plan: planned } : null,
    isSideBySide: Boolean(task.work?.worktree),
    redoReason: task.redoReason,
    reopenedWith: task.reopenedWith,
    earlier: [...((task.redoReason && task.past.at(-1)?.attempts) || []), ...attempts.slice(0, -1)],
    handbacks: attempts.at(-1)?.handbacks ?? [],
    notes: attempts.at(-1)?.notes ?? state.notes,
  };
}

export function commonBriefingOf(
  spec: Spec,
  state: State,
  { name, text, touched }: { name: string; text: string; touched: string[] },
): Omit<CommonBriefing, 'lineCode'> {
  return {
    // An agent's words must not pull files into a prompt, as a task's references do.
    context: contextFor(spec, { name, text: state.scout?.goal ?? text }, { home: os.homedir(), touched }),
    memory: (maxBytes) => memoryFor(spec.location, { text, files: touched }, maxBytes),
    answers: state.answers,
  };
}

function memoryFor(
  location: SpecLocation,
  topic: { text: string; files: string[] },
  maxBytes: number,
): ReturnType<Briefing['memory']> {
  const all = readMemory(reportFile(location, 'progress'));
  const bytesOf = (lines: string[]): number => Buffer.byteLength(lines.map((line) => `- ${line}\n`).join(''));
  const corrections = mostRelevant(all.corrections, topic, maxBytes - Math.min(bytesOf(all.patterns), maxBytes / 4));
  const patterns = mostRelevant(all.patterns, topic, maxBytes - bytesOf(corrections.kept));
  return {
    path: reportPath(location, 'progress'),
    corrections: corrections.kept,
    patterns: patterns.kept,
    leftOut: corrections.leftOut + patterns.leftOut,
  };
}
