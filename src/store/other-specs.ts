// What the working tree's other specs have done to it.
import type { State } from '../core/state';
import { readStateIfPossible } from './journal-reader';
import type { Store } from './paths';
import { knownSpecs, specStoreOf } from './spec-store';

const MAX_READ = 20;

/** The most recently active first. */
export function otherSpecs(store: Store, specPath: string): { path: string; state: State }[] {
  const { id } = specStoreOf(store, specPath);
  const others = knownSpecs(store).filter((other) => other.id !== id);
  return others.slice(0, MAX_READ).flatMap(({ path, journal }) => {
    const state = readStateIfPossible(journal);
    return state ? { path, state } : [];
  });
}
