import type { Tree } from '../core/evidence';
import { git } from './git';
import { type Entries, type Repository, setEntries, withScratchPath } from './repository';

/** The tree with these files replaced, or removed where the entry is null. A file displaces a folder, and the reverse. */
export async function replaceEntries(repository: Repository, tree: Tree, entries: Entries): Promise<Tree> {
  if (entries.size === 0) return tree;
  return withScratchPath(repository, async (index) => {
    await git(repository.root, ['read-tree', '--no-recurse-submodules', tree], { index });
    await setEntries(repository, entries, { index, idLength: tree.length });
    return git(repository.root, ['write-tree'], { index });
  });
}
