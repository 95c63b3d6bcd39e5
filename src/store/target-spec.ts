import { problemOf } from '../core/errors';
import { locateSpec, resolveSpec } from '../spec/find';
import type { SpecLocation } from '../spec/types';
import { liveHolder } from './lock';
import { knownSpecs, type Store } from './paths';

/** The spec that a command means: the one that it names, or else that of the live or the latest run. */
export function targetSpec(store: Store, cwd: string, argument: string | undefined): SpecLocation {
  if (argument === undefined) {
    const path = liveHolder(store)?.spec ?? knownSpecs(store)[0]?.path;
    if (path !== undefined) return locateSpec(store.root, path);
  }
  try {
    return resolveSpec(store.root, cwd, argument);
  } catch (error) {
    if (problemOf(error).code !== 'no-spec') throw error;
    // A spec that is only a checklist somewhere, or whose task file has gone, is still known by its journal.
    const known = knownSpecs(store).map(({ path }) => locateSpec(store.root, path));
    const [match, ...others] = known.filter(({ path, name }) => argument === path || argument === name);
    if (!match || others.length > 0) throw error;
    return match;
  }
}
