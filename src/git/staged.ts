// The index may hold the only copy of what the person has staged, and an agent's `git reset` would destroy it.
import type { Tree } from '../core/evidence';
import { git } from './git';
import { copyIndex, headTree, type Repository, withScratchPath } from './repository';
import { differences } from './trees';

/** The person's index as a tree, or null while it has conflicts. */
export async function readStaged(repository: Repository): Promise<Tree | null> {
  const tree = await withScratchPath(repository, (index) => {
    copyIndex(repository, index);
    return git(repository.root, ['write-tree'], { index, allow: [128] });
  });
  return tree || null;
}

/** The files whose staged content is now neither staged nor committed. */
export async function lostFromStage(repository: Repository, before: Tree, after: Tree): Promise<string[]> {
  const head = await headTree(repository);
  const stillStaged = new Set((await differences(repository.root, head, after)).map(({ path: file }) => file));
  return (await differences(repository.root, before, after))
    .map(({ path: file }) => file)
    .filter((file) => !stillStaged.has(file));
}
