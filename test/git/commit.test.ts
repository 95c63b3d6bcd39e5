import fs from 'node:fs';
import { expect, test } from 'vitest';
import { until } from '../support';
import { addSubmodule, benchWith, lines } from './workbench';

const committed = (bench) => bench.git('show', '--format=', '--name-status', '--no-renames').split('\n');

test("a file that also has the person's staged and unstaged edits is committed with the task's lines alone", async () => {
  const bench = benchWith({ a: lines(), gone: 'gone\n' });
  bench.writeAll({ a: lines('a staged'), staged: 'staged\n' });
  bench.sh('git add a staged; git rm -q gone');
  bench.writeAll({ a: lines('a staged', 'j unstaged'), untracked: 'mine\n' });
  const change = await bench.task(() => bench.write('a', lines('a staged', 'e task', 'j unstaged')));

  expect(await bench.commitTask(change)).toEqual({ commit: bench.git('rev-parse', 'HEAD'), builtOn: [], nested: [] });

  expect(committed(bench)).toEqual(['M\ta', 'M\ttasks.md']);
  expect(`${bench.git('show', 'HEAD:a')}\n`).toBe(lines('e task'));
  expect(`${bench.git('show', ':a')}\n`).toBe(lines('a staged', 'e task'));
  expect(bench.git('status', '--porcelain').split('\n')).toEqual(['MM a', 'D  gone', 'A  staged', '?? untracked']);
});

test('a file whose uncommitted lines the task built on goes in whole, and is named', async () => {
  const bench = benchWith();
  bench.write('draft', 'mine\n');

  expect((await bench.commitTask(await bench.task('echo task >> draft'))).builtOn).toEqual(['draft']);
  expect(bench.git('show', 'HEAD:draft')).toBe('mine\ntask');
});

test('binary files, links, modes, renames and swaps of file and folder leave a clean tree, and are committed once', async () => {
  const bench = benchWith({ a: lines(), run: 'run\n', file: 'file\n', 'folder/x': 'x\n' });
  const change = await bench.task(
    String.raw`mv a b; chmod +x run; ln -s b link; printf '\0' > bin; rm -r file folder; mkdir file; echo y > file/y; echo z > folder`,
  );

  await bench.commitTask(change);

  expect(bench.git('status', '--porcelain')).toBe('');
  expect((await bench.commitTask(change)).commit).toBeNull();
  expect(bench.git('log', '--format=%s')).toBe('Task\nStart');
});

test('the first commit of a repository holds the change and the task file alone', async () => {
  const bench = benchWith({ mine: 'mine\n', staged: 'staged\n' }, { commit: false, setup: 'git add staged' });

  await bench.commitTask(await bench.task('echo task > a'));

  expect(committed(bench)).toEqual(['A\ta', 'A\ttasks.md']);
  expect(bench.git('status', '--porcelain')).toBe('A  staged\n?? mine');
});

test('after a builder that committed by itself, only the tick is left to commit', async () => {
  const bench = benchWith();

  await bench.commitTask(await bench.task('echo task > a; git add a; git commit -qm Agent'));

  expect(committed(bench)).toEqual(['M\ttasks.md']);
  expect(bench.git('status', '--porcelain')).toBe('');
});

test('an ignored task file stays out of git', async () => {
  const bench = benchWith({ '.gitignore': 'tasks.md\n' });

  await bench.commitTask(await bench.task('echo task > a; echo "- [ ] 2. Added" >> tasks.md'));

  expect(committed(bench)).toEqual(['A\ta']);
});

test('a file that the task only stopped ignoring is committed like any other that it added', async () => {
  const bench = benchWith({ '.gitignore': 'lock\n' });
  bench.write('lock', 'lock\n');

  await bench.commitTask(await bench.task(': > .gitignore'));

  expect(committed(bench)).toEqual(['M\t.gitignore', 'A\tlock', 'M\ttasks.md']);
});

test('files in a submodule are named and not committed, and it stays a submodule', async () => {
  const bench = benchWith({}, { setup: addSubmodule('sub') });

  const { nested } = await bench.commitTask(await bench.task('echo task | tee a sub/lib.txt'));

  expect(nested).toEqual(['sub/lib.txt']);
  expect(committed(bench)).toEqual(['A\ta', 'M\ttasks.md']);
});

test.each([
  ['a sparse checkout', { setup: 'git sparse-checkout set --sparse-index in' }],
  ['a linked worktree', { setup: 'git worktree add -q ../linked', at: '../linked' }],
  ['core.autocrlf', { setup: 'git config core.autocrlf true; rm -r in tasks.md; git checkout -q .' }],
])('with %s the commit holds the change, and the tree is clean', async (_, options) => {
  const bench = benchWith({ 'in/a': 'a\n', 'out/b': 'b\n' }, options);

  await bench.commitTask(await bench.task('cat in/a in/a > x; mv x in/a'));

  expect(bench.git('show', '--format=', '--numstat')).toBe('1\t0\tin/a\n1\t1\ttasks.md');
  expect(bench.git('status', '--porcelain')).toBe('');
});

test("an editor's brief hold on the index is waited out", async () => {
  const bench = benchWith();
  const change = await bench.task('echo task > a');
  const real = bench.sh('command -v git');
  const wrapper = `#!/bin/sh\n${real} "$@"; code=$?; [ $code = 128 ] && touch "$HOME/refused"; exit $code\n`;
  fs.writeFileSync(`${bench.bin}/git`, wrapper, { mode: 0o755 });
  bench.write('.git/index.lock', '');

  const done = bench.commitTask(change);
  const freed = until(() => bench.read(`${bench.env.HOME}/refused`) !== null).then(() =>
    bench.sh('rm .git/index.lock'),
  );
  await Promise.all([done, freed]);

  expect(committed(bench)).toEqual(['A\ta', 'M\ttasks.md']);
  expect(bench.git('status', '--porcelain')).toBe('');
});

test.each([
  ['in the middle of a merge', 'git rev-parse HEAD > .git/MERGE_HEAD', /middle of a merge/],
  ['with no identity', 'rm "$HOME/.gitconfig"; git config user.useConfigOnly true', /name and address/],
  ['where signing fails', 'git config commit.gpgSign true; git config gpg.program false', /failed to sign/],
])('%s it says why, and moves nothing', async (_, setup, problem) => {
  const bench = benchWith({}, { setup });
  const before = bench.gitState();

  await expect(bench.commitTask(await bench.task('echo task > a'))).rejects.toThrow(problem);
  expect(bench.gitState()).toBe(before);
});
