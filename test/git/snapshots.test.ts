import fs from 'node:fs';
import { expect, test } from 'vitest';
import { MAX_UNTRACKED_BYTES } from '../../src/git/snapshots';
import { diffText } from '../../src/git/patches';
import { treeExists } from '../../src/git/trees';
import { benchWith, lines } from './workbench';

function grow(bench, file, bytes = MAX_UNTRACKED_BYTES + 1) {
  fs.appendFileSync(bench.path(file), '');
  fs.truncateSync(bench.path(file), bytes);
}

test('ignored files, dependencies and caches are left out, unless they are tracked', async () => {
  const bench = benchWith({ '.gitignore': '*.log\n', 'vendor/node_modules/patched.js': 'one\n' });

  const change = await bench.task(() =>
    bench.writeAll({
      'run.log': '',
      'app/node_modules/x/index.js': '',
      'app/__pycache__/a.pyc': '',
      'my [env]/pyvenv.cfg': '',
      'my [env]/bin/python': '',
      'target/CACHEDIR.TAG': '',
      'target/debug/app': '',
      'vendor/node_modules/patched.js': 'two\n',
    }),
  );

  expect(change.summary).toEqual(['modified vendor/node_modules/patched.js']);
  expect((await bench.task('echo more > "my [env]/more"')).summary).toEqual([]);
});

test('a huge untracked file is named, never read, and left where it is by undo', async () => {
  const bench = benchWith();

  const change = await bench.task(() => {
    grow(bench, 'model.bin', 20 * 2 ** 30);
    bench.write('a', 'a\n');
  });

  expect(change.summary).toEqual(['added a']);
  expect([...bench.leftOut]).toEqual([['model.bin', 'it is untracked and over 25 MB']]);
  expect(await bench.undo(change)).toEqual([]);
  expect(fs.statSync(bench.path('model.bin')).size).toBe(20 * 2 ** 30);
});

test('a huge file that git tracks is taken', async () => {
  const bench = benchWith({ 'data.bin': '' });

  expect((await bench.task(() => grow(bench, 'data.bin'))).summary).toEqual(['modified data.bin']);
  expect(bench.leftOut.size).toBe(0);
});

test('undo does not overwrite a file that has outgrown the snapshots', async () => {
  const bench = benchWith();
  bench.write('data.csv', 'one\n');
  const change = await bench.task('echo two >> data.csv');
  grow(bench, 'data.csv');

  expect(await bench.undo(change)).toEqual(['data.csv']);
  expect(fs.statSync(bench.path('data.csv')).size).toBe(MAX_UNTRACKED_BYTES + 1);
});

test.runIf(process.platform === 'linux')('a file whose name is not UTF-8 is named as left out', async () => {
  const bench = benchWith();

  const change = await bench.task(String.raw`echo one > "$(printf 'caf\351')"; echo two > a`);

  expect(change.summary).toEqual(['added a']);
  expect([...bench.leftOut]).toEqual([['caf\uFFFD', 'its name is not UTF-8']]);
});

test('a named pipe does not stall a snapshot, even in the place of a tracked file', async () => {
  const bench = benchWith({ a: 'a\n' });

  expect((await bench.task('rm a; mkfifo a pipe')).summary).toEqual(['deleted a']);
});

test("the person's index is not written, its lock is no obstacle, and no hook runs", async () => {
  const hook = '#!/bin/sh\ntouch "$HOME/hook-ran"\n';
  const bench = benchWith({ a: 'a\n' });
  for (const name of ['post-index-change', 'reference-transaction']) {
    bench.write(`.git/hooks/${name}`, hook);
    fs.chmodSync(bench.path(`.git/hooks/${name}`), 0o755);
  }
  bench.write('.git/index.lock', '');
  const index = fs.readFileSync(bench.path('.git/index'));

  expect(await bench.undo(await bench.task('echo more >> a'))).toEqual([]);

  expect(bench.read('a')).toBe('a\n');
  expect(fs.readFileSync(bench.path('.git/index'))).toEqual(index);
  expect(bench.read(`${bench.env.HOME}/hook-ran`)).toBeNull();
});

test('snapshots outlive git gc until they are released, and no log shows them', async () => {
  const bench = benchWith();
  const { tree } = await bench.task('echo only here > a');
  bench.sh('rm a; git reflog expire --expire=now --all; git gc -q --prune=now; git fsck --strict');

  expect(bench.git('show', `${tree}:a`)).toBe('only here');
  expect(bench.git('log', '--all', '--format=%s')).toBe('Start');

  await bench.refs.releaseAll();
  bench.git('gc', '-q', '--prune=now');
  expect(await treeExists(bench.root, tree)).toBe(false);
});

test("the person's diff settings do not change a diff", async () => {
  const settings = ['diff.noprefix true', 'color.ui always', 'diff.external false', 'diff.renames false'];
  const bench = benchWith(
    { ä: lines(), 'b.bin': '\0' },
    { setup: settings.map((each) => `git config ${each}`).join(';') },
  );

  const { base, tree, files } = await bench.task('echo k >> ä; echo more >> b.bin');

  expect((await diffText(bench.root, [base, tree], { maxBytes: 1000 })).text).toMatch(
    /^--- a\/ä\n\+\+\+ b\/ä\n[^]*^\+k$/m,
  );
  expect(await diffText(bench.root, [base, tree], { maxBytes: 10 })).toEqual({ text: 'diff --git', isCut: true });
  expect(files.map(({ added, removed }) => [added, removed])).toEqual([
    [null, null],
    [1, 0],
  ]);
});

test('a snapshot of some paths sees every change to those, and the next full one sees the rest', async () => {
  const bench = benchWith({ edited: 'one', deleted: 'one', 'folder/inner': 'one', other: 'one' });
  const first = await bench.take();
  bench.sh('echo two > edited; rm -r deleted folder; echo new > folder; echo new > "*"; echo two > other; : > more');

  const partial = await bench.take(['edited', 'deleted', 'folder', '*', 'absent']);
  const full = await bench.take();

  expect(bench.git('diff', '--name-only', '--no-renames', first, partial)).toBe(
    '*\ndeleted\nedited\nfolder\nfolder/inner',
  );
  expect(bench.git('diff', '--name-only', partial, full)).toBe('more\nother');
  expect(full).toBe(await bench.takeAfresh());
});

test('a snapshot of some paths keeps a file that a sparse checkout leaves off the disk', async () => {
  const bench = benchWith({ 'near/a': 'a', 'far/b': 'b' }, { setup: 'git sparse-checkout set near' });
  const first = await bench.take();

  expect(bench.list(first)).toContain('far/b');
  expect(await bench.take(['far/b'])).toBe(first);
});
