// A task's change consists of the lines that changed while its builders ran. Its base is the working tree as it would be
// had they never run: edits made at other times are carried into the base, and so are no part of the difference.
import type { Tree } from '../core/evidence';
import { mergePreferring, withoutAddedLines } from './line-merge';
import { replaceEntries } from './replace-entries';
import type { Repository } from './repository';
import { statInTree } from './snapshots';
import { differences, type Entry, sameEntry } from './trees';

export interface Ownership {
  /** The working tree before and after each builder, oldest first. */
  spans: [Tree, Tree][];
  /** Files that never count as part of a change, such as the runner's reports. */
  isExempt: (file: string) => boolean;
}

export interface Base {
  /** Its difference from the tree is exactly the task's change. */
  base: Tree;
  /** The files with lines that changed at other times, and that the change does not hold. */
  outside: string[];
  /** The files in which the task's own lines were edited at other times. The change holds those edits. */
  joined: string[];
  /** Those of them that were edited after the last builder. */
  joinedLast: string[];
}

/** The files that a builder changed. */
export async function ownFiles({ root }: Repository, { spans, isExempt }: Ownership): Promise<Set<string>> {
  const changed = await Promise.all(spans.map(([from, to]) => differences(root, from, to)));
  return new Set(changed.flat().flatMap(({ path }) => (isExempt(path) ? [] : path)));
}

export async function baseOf(repository: Repository, ownership: Ownership, tree: Tree): Promise<Base> {
  const { root } = repository;
  const { entries, shared, joined } = await withoutBuilders(repository, ownership, tree);
  const start = ownership.spans[0]?.[0] ?? tree;
  const all = await differences(root, start, tree);
  // A file that is gone from the snapshot and not from the disk has only become ignored.
  const hidden = new Set(all.filter(({ path, after }) => !after && statInTree(root, path)).map(({ path }) => path));
  for (const path of hidden) entries.delete(path);
  const isWhole =
    all.length === entries.size &&
    all.every(({ path, before }) => entries.has(path) && sameEntry(entries.get(path) ?? null, before));
  const joinedPaths = [...joined.keys()].filter((path) => entries.has(path));
  const isOutside = (path: string): boolean => !entries.has(path) || shared.has(path);
  return {
    base: isWhole ? start : await replaceEntries(repository, tree, entries),
    outside: all
      .map(({ path }) => path)
      .filter((path) => isOutside(path) && !hidden.has(path) && !ownership.isExempt(path)),
    joined: joinedPaths,
    joinedLast: joinedPaths.filter((path) => joined.get(path) === ownership.spans.length - 1),
  };
}

/** Each file that a builder changed, as it would be without the builders. Others have lines in the `shared` ones too.
 * `joined` has the last span after which they edited the task's lines. */
async function withoutBuilders(
  repository: Repository,
  { spans, isExempt }: Ownership,
  tree: Tree,
): Promise<{ entries: Map<string, Entry | null>; shared: Set<string>; joined: Map<string, number> }> {
  const [entries, shared, joined] = [new Map<string, Entry | null>(), new Set<string>(), new Map<string, number>()];
  for (const [index, [from, to]] of spans.entries()) {
    for (const { path, before } of await differences(repository.root, from, to))
      if (!entries.has(path) && !isExempt(path)) entries.set(path, before);
    for (const { path, before, after } of await differences(repository.root, to, spans[index + 1]?.[0] ?? tree)) {
      const preferred = entries.get(path);
      if (preferred === undefined) {
        shared.add(path);
        continue;
      }
      const merge = await (!preferred && before && after
        ? withoutAddedLines(repository, before, after)
        : mergePreferring(repository, { ancestor: before, preferred, other: after }, { insertionsStandAlone: true }));
      entries.set(path, merge.entry);
      if (merge.tookOther) shared.add(path);
      if (merge.overlaps) joined.set(path, index);
    }
  }
  return { entries, shared, joined };
}
