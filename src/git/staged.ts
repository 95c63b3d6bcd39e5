// What the person has staged can exist nowhere but in the index, where an agent's `git reset` would end it.
import fs from 'node:fs';
import path from 'node:path';
import type { Tree } from '../core/evidence';
import { git } from './git';
import { copyIndex, headTree, type Repository, withScratchPath } from './repository';
import { differences } from './trees';

export interface Staged {
  /** Changes whenever the index is written. */
  stamp: string;
  /** Null while there are conflicts. */
  tree: Tree | null;
}

export async function readStaged(repository: Repository, earlier?: Staged): Promise<Staged> {
  const stat = fs.statSync(path.join(repository.gitDir, 'index'), { throwIfNoEntry: false });
  const stamp = `${stat?.mtimeMs ?? 0} ${stat?.size ?? 0} ${stat?.ino ?? 0}`;
  if (stamp === earlier?.stamp) return earlier;
  const tree = await withScratchPath(repository, (index) => {
    copyIndex(repository, index);
    return git(repository.root, ['write-tree'], { index, allow: [128] });
  });
  return { stamp, tree: tree || null };
}

/** The files whose staged content is now neither staged nor committed. */
export async function lostFromStage(repository: Repository, before: Tree, after: Tree): Promise<string[]> {
  const head = await headTree(repository);
  const stillStaged = new Set((await differences(repository.root, head, after)).map(({ path: file }) => file));
  return (await differences(repository.root, before, after))
    .map(({ path: file }) => file)
    .filter((file) => !stillStaged.has(file));
}
