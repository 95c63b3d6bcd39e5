// Gathers, from the disk and from git, what any role's prompt is made from.
import os from 'node:os';
import { detectorFor } from '../../checks/detect';
import { checksOf } from '../../core/checks';
import type { TaskKey } from '../../core/state';
import { changedPaths, taskAt, touchedByAll } from '../../core/tasks';
import { diffText } from '../../git/patches';
import { readMemory } from '../../memory/progress';
import { mostRelevant } from '../../memory/relevance';
import type { PromptSources } from '../../roles/role';
import { contextFor } from '../../spec/context';
import { readTaskList, unitIn } from '../../store/task-list';
import type { SpecSource } from '../checkouts/files';

export function promptSourcesOf(
  { location, state, reports }: SpecSource,
  key: TaskKey | null,
  progressFile = reports.file('progress'),
): Omit<PromptSources, 'lineCode'> {
  const { root } = location;
  const taskList = readTaskList(location, state);
  const task = key === null ? null : taskAt(state, key);
  const unit = task && unitIn(taskList, state, task.key);
  // The journal's text is the one that the builder got, whatever it has since done to the file.
  const text = task ? (task.work?.text ?? unit?.text ?? task.unit.title) : (state.scout?.goal ?? '');
  const touched = task ? changedPaths(task) : touchedByAll(state);
  // In a Scout loop a task's text is an agent's, and must not pull files into a prompt as a person's references do.
  const citing = { name: task?.unit.name ?? '', text: state.scout?.goal ?? text };
  return {
    state,
    specPath: location.path,
    task: task && { ...task, text, leftOut: unit?.leftOut ?? [] },
    context: contextFor(taskList.spec, citing, { home: os.homedir(), touched }),
    memory: (maxBytes) => ({
      ...memoryFor(progressFile, { text, files: touched }, maxBytes),
      path: reports.path('progress'),
    }),
    checks: checksOf(state, key, detectorFor(root)).map(({ command }) => command),
    diff: ({ base, tree }, maxBytes) => diffText(root, [base, tree], { maxBytes }),
  };
}

function memoryFor(
  progressFile: string,
  topic: { text: string; files: string[] },
  maxBytes: number,
): Omit<ReturnType<PromptSources['memory']>, 'path'> {
  const all = readMemory(progressFile);
  const bytesOf = (lines: string[]): number => Buffer.byteLength(lines.map((line) => `- ${line}\n`).join(''));
  const corrections = mostRelevant(all.corrections, topic, maxBytes - Math.min(bytesOf(all.patterns), maxBytes / 4));
  const patterns = mostRelevant(all.patterns, topic, maxBytes - bytesOf(corrections.kept));
  return {
    corrections: corrections.kept,
    patterns: patterns.kept,
    leftOut: corrections.leftOut + patterns.leftOut,
  };
}
