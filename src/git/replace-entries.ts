import fs from 'node:fs';
import type { Tree } from '../core/evidence';
import { git } from './git';
import { type Entries, type Repository, setEntries, withScratchPath } from './repository';

/** The tree with these files replaced, or removed where the entry is null. A file displaces a folder, and the reverse. */
export async function replaceEntries(repository: Repository, tree: Tree, entries: Entries): Promise<Tree> {
  if (entries.size === 0) return tree;
  return withScratchPath(repository, async (index) => {
    const { latestIndex } = repository;
    // The target for --jobs 8 at 20,000 files needs this copy, which takes a small part of the time of read-tree.
    if (latestIndex?.tree === tree) fs.copyFileSync(latestIndex.file, index);
    else await git(repository.root, ['read-tree', '--no-recurse-submodules', tree], { index });
    await setEntries(repository, entries, { index, idLength: tree.length });
    return git(repository.root, ['write-tree'], { index });
  });
}
