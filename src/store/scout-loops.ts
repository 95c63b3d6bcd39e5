// Finding a Scout loop by its goal, and naming a new one.
import fs from 'node:fs';
import path from 'node:path';
import { UserError } from '../core/errors';
import type { State } from '../core/state';
import { locateSpec } from '../spec/find';
import { SCOUT_FOLDER } from '../spec/formats/scout';
import type { SpecLocation } from '../spec/types';
import { readState } from './journal-reader';
import type { Store } from './paths';
import { knownSpecs, specStoreOf } from './spec-store';

const MAX_NAME_CHARS = 40;

export function isScoutPath(taskFile: string): boolean {
  return taskFile.startsWith(`${SCOUT_FOLDER}/`);
}

/** The Scout loops that have a journal, the most recently active first. */
export function knownScouts(store: Store): SpecLocation[] {
  return knownSpecs(store)
    .filter((spec) => isScoutPath(spec.path))
    .map((spec) => locateSpec(store.root, spec.path));
}

export function latestScout(store: Store): SpecLocation {
  const [latest] = knownScouts(store);
  if (latest) return latest;
  throw new UserError('no-spec', {
    problem: 'This working tree has had no Scout loop.',
    nextSteps: ['Start one with a goal: ralph-loop scout "Make the import faster"'],
  });
}

/** The unfinished loop with this very goal, or else the place for a new one. */
export function scoutFor(store: Store, goal: string): SpecLocation {
  for (let count = 1; ; count++) {
    const taskFile = `${SCOUT_FOLDER}/${nameOf(goal)}${count > 1 ? `-${count}` : ''}/tasks.md`;
    const state = readState(specStoreOf(store, taskFile).journal);
    const isFree = !state.scout && !fs.existsSync(path.join(store.root, path.dirname(taskFile)));
    if (isFree || (state.scout?.goal === goal && !isOver(state))) return locateSpec(store.root, taskFile);
  }
}

function isOver({ run, scout }: State): boolean {
  return scout?.chosen?.length === 0 || (run?.end?.done === true && !run.isEndOutdated);
}

/** The goal's first words, in whatever script they are written. */
function nameOf(goal: string): string {
  const words =
    goal
      .normalize('NFC')
      .toLowerCase()
      .match(/[\p{L}\p{M}\p{N}]+/gu) ?? [];
  const name = words.reduce((sofar, word) => (sofar.length > MAX_NAME_CHARS ? sofar : `${sofar}-${word}`), '').slice(1);
  const cut =
    Array.from(name).length > MAX_NAME_CHARS && name.includes('-') ? name.slice(0, name.lastIndexOf('-')) : name;
  const short = Array.from(cut).slice(0, MAX_NAME_CHARS).join('');
  // Windows keeps a few short names for its devices.
  return /^(?:|con|prn|aux|nul|com\d|lpt\d)$/.test(short) ? 'goal' : short;
}
