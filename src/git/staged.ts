// The index may hold the only copy of what the person has staged, and an agent's `git reset` would destroy it.
import fs from 'node:fs';
import path from 'node:path';
import type { Tree } from '../core/evidence';
import { git } from './git';
import { copyIndex, headTree, type Repository, withScratchPath } from './repository';
import { differences } from './trees';

export interface Staged {
  /** This changes whenever the index is written. Comparing it saves two git calls a task, for the overhead targets. */
  stamp: string;
  /** This is null while the index has conflicts. */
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
