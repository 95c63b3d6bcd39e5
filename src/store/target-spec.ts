import path from 'node:path';
import { problemOf } from '../core/errors';
import { isFile } from '../spec/files';
import { locateSpec, resolveSpec } from '../spec/find';
import type { SpecLocation } from '../spec/types';
import { readState } from './journal-reader';
import { liveHolder } from './lock';
import { findMovedSpec } from './moved-spec';
import type { Store } from './paths';
import { knownSpecs, specStoreOf } from './spec-store';

/** The spec that a command means: the one that it names, or else that of the live or the latest run. */
export function targetSpec(store: Store, cwd: string, argument: string | undefined): SpecLocation {
  if (argument === undefined) {
    const lastPath = liveHolder(store)?.spec ?? knownSpecs(store)[0]?.path;
    if (lastPath !== undefined) return whereItIsNow(store, lastPath);
  }
  try {
    return resolveSpec(store.root, cwd, argument);
  } catch (error) {
    if (problemOf(error).code !== 'no-spec') throw error;
    // A spec that is only a checklist somewhere, or whose task file has gone, is still known by its journal.
    const known = knownSpecs(store).map((spec) => locateSpec(store.root, spec.path));
    const [match, ...others] = known.filter((spec) => argument === spec.path || argument === spec.name);
    if (!match || others.length > 0) throw error;
    return whereItIsNow(store, match.path);
  }
}

function whereItIsNow(store: Store, lastPath: string): SpecLocation {
  const location = locateSpec(store.root, lastPath);
  if (isFile(path.join(store.root, lastPath))) return location;
  const { id, journal } = specStoreOf(store, lastPath);
  const moved = findMovedSpec(store.root, lastPath, readState(journal));
  return moved !== undefined && specStoreOf(store, moved).id === id ? locateSpec(store.root, moved) : location;
}
