// Recognising a spec that was renamed, moved or archived, by its tasks.
import { spawnSync } from 'node:child_process';
import path from 'node:path';
import type { State } from '../core/state';
import { isOpen } from '../core/tasks';
import { filesUnder, fromRoot, isFile } from '../spec/files';
import { findSpecs, locateSpec } from '../spec/find';
import { readStateIfPossible } from './journal-reader';
import { GIT_LIMIT_MS } from './paths';
import { keysIn, readTaskList } from './task-list';

const MAX_CANDIDATES = 300;

/** Whether this spec's task file has gone from its path, and is now at `to`. */
export function hasMovedTo(root: string, spec: { path: string; journal: string }, to: string): boolean {
  if (isFile(path.join(root, spec.path)) || !isFile(path.join(root, to))) return false;
  const state = readStateIfPossible(spec.journal);
  return state !== null && hasSameTasks(root, state, to) && !filesAtStart(root, state).has(to);
}

/** Where a task file that is no longer at `from` has gone, if anywhere. */
export function findMovedSpec(root: string, from: string, state: State): string | undefined {
  const [extension, name] = [path.posix.extname(from), path.posix.basename(from)];
  const around = path.posix.dirname(path.posix.dirname(from));
  const earlier = filesAtStart(root, state);
  // Git does not list a spec that it ignores.
  const listed = [
    ...gitPaths(root, ['ls-files', '-z', '--cached', '--others', '--exclude-standard']),
    ...findSpecs(root).map((spec) => spec.path),
    ...(around === '.' ? [] : filesUnder(path.join(root, around), 2).map((file) => fromRoot(root, file))),
  ];
  const candidates = [...new Set(listed)].filter(
    (file) => file !== from && file.endsWith(extension) && !earlier.has(file),
  );
  const hasName = (file: string): number => Number(path.posix.basename(file) === name);
  return candidates
    .sort((a, b) => hasName(b) - hasName(a))
    .slice(0, MAX_CANDIDATES)
    .find((file) => hasSameTasks(root, state, file));
}

/** Most of its tasks are those that the journal knows. A fresh copy of a template has them too, but not their ticks. */
function hasSameTasks(root: string, state: State, file: string): boolean {
  if (state.scout || !state.run) return false;
  try {
    const taskList = readTaskList(locateSpec(root, file), state);
    const keys = keysIn(taskList, state);
    const shared = taskList.units.flatMap((unit, index) => {
      const task = state.tasks[keys[index] ?? -1];
      return task ? { isUnticked: !isOpen(task) && unit.parts.length > 0, wasDone: !isOpen(task) } : [];
    });
    const done = shared.filter(({ wasDone }) => wasDone);
    const isTemplate = done.length > 0 && done.every(({ isUnticked }) => isUnticked);
    return !isTemplate && shared.length * 2 > Math.max(keys.length, state.order.length);
  } catch {
    // It is no task file.
    return false;
  }
}

/** A file that stood beside the spec when its last run began is another spec, however alike. */
function filesAtStart(root: string, { run, formerPaths }: State): Set<string> {
  const files = run ? gitPaths(root, ['ls-tree', '-r', '-z', '--name-only', run.tree]) : [];
  return new Set(files.filter((file) => !formerPaths.includes(file)));
}

function gitPaths(root: string, args: string[]): string[] {
  const options = {
    cwd: root,
    encoding: 'utf8',
    windowsHide: true,
    maxBuffer: Infinity,
    timeout: GIT_LIMIT_MS,
  } as const;
  const { status, stdout } = spawnSync('git', args, options);
  return status === 0 ? stdout.split('\0').slice(0, -1) : [];
}
