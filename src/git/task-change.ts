// A task's change consists of the files that changed while its builders ran. Each file is compared between its state
// before the first such change and its state now.
import type { Tree } from '../core/evidence';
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

/** Each file that a builder changed, as it was before the first builder changed it. */
export async function ownFiles(
  repository: Repository,
  { spans, isExempt }: Ownership,
): Promise<Map<string, Entry | null>> {
  const own = new Map<string, Entry | null>();
  for (const [from, to] of spans) {
    for (const { path, before } of await differences(repository.root, from, to)) {
      if (!own.has(path) && !isExempt(path)) own.set(path, before);
    }
  }
  return own;
}

/** The tree whose difference from `tree` is exactly the task's change, and the files that changed at other times. */
export async function baseOf(
  repository: Repository,
  ownership: Ownership,
  tree: Tree,
): Promise<{ base: Tree; outside: string[] }> {
  const own = await ownFiles(repository, ownership);
  const start = ownership.spans[0]?.[0] ?? tree;
  const all = await differences(repository.root, start, tree);
  // A file that is gone from the snapshot and not from the disk has only become ignored.
  const hidden = new Set(
    all.filter(({ path, after }) => !after && statInTree(repository.root, path)).map(({ path }) => path),
  );
  for (const path of hidden) own.delete(path);
  const isWhole =
    all.length === own.size &&
    all.every(({ path, before }) => own.has(path) && sameEntry(own.get(path) ?? null, before));
  return {
    base: isWhole ? start : await replaceEntries(repository, tree, own),
    outside: all
      .map(({ path }) => path)
      .filter((path) => !own.has(path) && !hidden.has(path) && !ownership.isExempt(path)),
  };
}
