// Rules 11 and 14, through a run. The many shapes of a repository are tested in test/workspace/git.
import fs from 'node:fs';
import { expect, test } from 'vitest';
import { append, gate, projectWith, reject, sh, SPEC, TASKS, work, write } from '../support';

test("staged work that exists nowhere else comes back after an agent's reset and gc, by the command that the run prints", async () => {
  const project = projectWith({
    files: { a: 'committed\n' },
    script: { builder: [work, sh('git reset -q --hard; git gc -q --prune=now')] },
  });
  project.sh('echo stashed > a; git stash -q; echo staged > a; git add a; echo unstaged > a');
  const before = project.gitState();

  const { stdout } = await project.exits(3, 'run');
  await project.exits(0, 'skip');
  project.sh(/"(git restore --staged .*) PATH"/.exec(stdout)[1] + ' a');

  expect(project.read('a')).toBe('unstaged\n');
  expect(project.gitState()).toBe(before);
});

test('undo goes back task by task, and what it removes can be restored after gc', async () => {
  const project = projectWith({
    tasks: 2,
    files: { a: 'start\n' },
    config: { reviewer: 'none' },
    script: { builder: [append('a', '{task}\n')] },
  });
  project.write('a', 'start\nmine\n');
  await project.exits(0, 'run');

  const { stdout } = await project.exits(0, 'undo');
  expect([project.read('a'), project.marks()]).toEqual(['start\nmine\n1\n', 'x ']);
  await project.exits(0, 'undo');
  expect([project.read('a'), project.marks()]).toEqual(['start\nmine\n', '  ']);
  await project.exits(2, 'undo');

  project.sh(`git gc -q --prune=now; ${/"(git restore .*) PATH"/.exec(stdout)[1]} a`);
  expect(project.read('a')).toBe('start\nmine\n1\n2\n');
});

test('undo is refused while an agent runs, and diff shows its work so far', async () => {
  const project = projectWith({ script: { builder: [work, gate('build')] } });
  project.start('run');
  await project.reached('build');

  expect((await project.exits(2, 'undo')).stderr).toContain('An agent is running');
  expect((await project.exits(0, 'diff')).stdout).toContain('+task 1, attempt 1');
});

test('a file that the person edited while the builder ran can be claimed, and then outlives a skip', async () => {
  const project = projectWith({ script: { builder: [work, write('notes.txt', 'mine\n'), reject('BLOCKED: Which?')] } });
  await project.exits(3, 'run');

  await project.exits(0, 'mine', '--file', '../notes.txt', { cwd: 'src' });
  await project.exits(0, 'skip');

  expect([project.read('notes.txt'), project.read('src/task-1.txt')]).toEqual(['mine\n', null]);
});

test('a skipped task is passed over until --task names it', async () => {
  const project = projectWith({
    tasks: 2,
    config: { reviewer: 'none' },
    script: { 'builder 1#1': [work, reject('BLOCKED: Which?')] },
  });
  await project.exits(3, 'run');
  await project.exits(0, 'skip', '--keep');

  expect((await project.exits(3, 'run')).stderr).toContain('Skipped: 1');
  expect(project.read('src/task-1.txt')).toBe('task 1, attempt 1\n');
  await project.exits(0, 'run', '--task', '1');

  expect(project.marks()).toBe('xx');
});

test("a reopened task gets the feedback, and each other task's diff stays", async () => {
  const project = projectWith({ tasks: 2, config: { reviewer: 'none' } });
  await project.exits(0, 'run');

  await project.exits(0, 'reopen', '--task', '1', '--feedback', 'It drops the last item.');
  await project.exits(0, 'run');

  expect(project.order()).toEqual(['builder 1', 'builder 2', 'builder 1']);
  expect(project.prompts()[2]).toContain('It drops the last item.');
  expect((await project.exits(0, 'diff', '--task', '2')).stdout.match(/^diff .*/gm)).toEqual([
    'diff --git a/src/task-2.txt b/src/task-2.txt',
  ]);
});

test('with --commit an uncommitted spec starts, no stray file or report goes in, and undo keeps the commit', async () => {
  const project = projectWith({ commit: false, files: { 'stray.txt': 'mine\n' } });

  await project.exits(0, 'run', '--commit');

  expect(project.git('log', '--format=%s', '--name-only')).toBe(`Add the cart\n\n${TASKS}\nsrc/task-1.txt`);
  expect((await project.exits(0, 'undo')).stdout).toContain('Its commit stays');
  expect(project.git('status', '--porcelain', '-uno')).toBe(` M ${TASKS}\n D src/task-1.txt`);
});

test('the builder is told to leave commits alone, and an untracked spec starts without any being made', async () => {
  const project = projectWith({ commit: false });

  await project.exits(0, 'run');

  expect(project.prompts('builder')[0]).toMatch(/(do not|never)[^.]* commit/i);
  expect(project.gitState()).toBe('refs/heads/main');
});

test('a commit that fails stops the run at that task, and the next run makes it', async () => {
  const project = projectWith({ tasks: 2, config: { commit: true, reviewer: 'none' } });
  project.sh('git config commit.gpgSign true; git config gpg.program false');

  expect((await project.exits(1, 'run')).stderr).toContain('failed to sign');
  expect(project.order()).toEqual(['builder 1']);
  project.git('config', 'commit.gpgSign', 'false');
  await project.exits(0, 'run');

  expect(project.git('log', '--format=%s')).toBe('Add the prices\nAdd the cart\nStart');
  expect(project.read(`${SPEC}/progress.md`).match(/Add the cart/g)).toHaveLength(1);
});

test('the person is told of a huge untracked file, once', async () => {
  const project = projectWith({ tasks: 2, config: { reviewer: 'none' }, files: { 'dump.sql': '' }, commit: false });
  fs.truncateSync(project.path('dump.sql'), 2 ** 33);

  const { stdout } = await project.exits(0, 'run');

  expect(stdout.match(/dump\.sql.*/g)).toEqual([expect.stringContaining('is left out of snapshots')]);
});

test('a home and a project with spaces and accents work, with the environment of the person', async () => {
  const project = projectWith({
    folder: 'mön prøjekt (1)',
    config: { checks: ['test "$MINE" = yes -a -z "$ELECTRON_RUN_AS_NODE"'] },
  });
  const home = `${project.base}/Zoë Ünal`;
  fs.mkdirSync(home);

  await project.exits(0, 'run', {
    cwd: '.kiro',
    env: { HOME: home, TMPDIR: home, MINE: 'yes', ELECTRON_RUN_AS_NODE: '1' },
  });

  const [{ env, cwd }] = project.launches();
  expect([cwd, env.MINE, env.ELECTRON_RUN_AS_NODE]).toEqual([project.root, 'yes', undefined]);
  expect(fs.readdirSync(home)).toEqual([]);
});
