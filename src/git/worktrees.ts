// Worktrees for tasks that run side by side. Their git folders lie beside them and point at the repository's, so the
// repository holds no trace of them, and deleting the folders is all the clean-up there is.
import fs from 'node:fs';
import path from 'node:path';
import type { Tree } from '../core/evidence';
import { git } from './git';
import { headCommit, type Repository } from './repository';
import { DEPENDENCY_FOLDERS } from './snapshots';

const [NAME, EMAIL] = ['Ralph Loop', 'ralph-loop@example.invalid'];

/** A commit on no branch that holds the snapshot, so that `git diff` in a worktree shows its task's change alone. */
export async function commitOfSnapshot(repository: Repository, tree: Tree): Promise<string> {
  const parent = await headCommit(repository);
  const env = { GIT_AUTHOR_NAME: NAME, GIT_AUTHOR_EMAIL: EMAIL, GIT_COMMITTER_NAME: NAME, GIT_COMMITTER_EMAIL: EMAIL };
  const args = ['commit-tree', '--no-gpg-sign', '-m', 'Uncommitted work', ...(parent ? ['-p', parent] : []), tree];
  return git(repository.root, args, { env });
}

/** Makes the worktree hold exactly these files. Ignored files and dependency folders stay. */
export async function resetWorktree(
  { root, gitDir }: Repository,
  { commonDir, head, tree }: { commonDir: string; head: string; tree: Tree },
): Promise<void> {
  const isNew = !fs.existsSync(root);
  for (const folder of [root, gitDir]) fs.mkdirSync(folder, { recursive: true });
  fs.rmSync(path.join(gitDir, 'index.lock'), { force: true });
  fs.rmSync(path.join(root, '.git'), { force: true, recursive: true });
  fs.writeFileSync(path.join(root, '.git'), `gitdir: ${gitDir}\n`);
  fs.writeFileSync(path.join(gitDir, 'commondir'), `${commonDir}\n`);
  fs.writeFileSync(path.join(gitDir, 'HEAD'), `${head}\n`);
  await git(root, ['read-tree', '--reset', '-u', '--no-recurse-submodules', tree]);
  if (!isNew) await git(root, ['clean', '-ffdq', ...DEPENDENCY_FOLDERS.map((name) => `--exclude=${name}/`)]);
}
