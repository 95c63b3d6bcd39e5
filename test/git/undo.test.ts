import fs from 'node:fs';
import { expect, test } from 'vitest';
import { benchWith, lines } from './workbench';

test('later edits to other lines, to the mode and to other files are kept', async () => {
  const bench = benchWith({ a: lines() });
  const change = await bench.task(() => bench.writeAll({ a: lines('b task'), 'new/task': 'task\n' }));
  bench.writeAll({ a: lines('b task', 'i mine'), 'new/mine': 'mine\n' });
  fs.chmodSync(bench.path('a'), 0o700);

  expect(await bench.undo(change)).toEqual([]);

  expect(bench.files()).toEqual({
    a: `executable: ${lines('i mine')}`,
    'new/mine': 'mine\n',
    'tasks.md': expect.any(String),
  });
  expect(fs.statSync(bench.path('a')).mode & 0o777).toBe(0o700);
});

test.each([
  ['the same line is edited again', 'echo task > a', 'echo mine > a', ['a']],
  ['a file that it added is edited', 'echo task > b', 'echo mine >> b', ['b']],
  ['a file that it edited is deleted', 'echo task >> a', 'rm a', ['a']],
  ['a file that it deleted is made anew', 'rm a', 'echo mine > a', ['a']],
  [
    'a file that it deleted is made anew and ignored',
    'rm a; git rm -q --cached a',
    'echo a > .gitignore; echo mine > a',
    ['a'],
  ],
  ['a binary file is edited again', String.raw`printf '\0' >> a`, 'echo mine >> a', ['a']],
  ["a folder in a file's place has gained a file", 'rm a; mkdir a; echo task > a/x', 'echo mine > a/y', ['a/y']],
  ["a folder in a file's place holds an ignored file", 'rm a; mkdir a; echo task > a/x', 'echo mine > a/y.log', ['a']],
  ["an ignored link is in a folder's place", 'rm -r d.log', 'ln -s "$HOME" d.log', ['d.log/x']],
])('nothing changes where %s', async (_, task, later, conflicts) => {
  const setup = `echo '*.log' >> .git/exclude; git config core.excludesFile .git/exclude`;
  const bench = benchWith({ a: lines(), 'd.log/x': 'x\n', other: 'one\n' }, { setup });
  const change = await bench.task(`${task}; echo two > other`);
  bench.sh(later);
  const before = bench.files();

  expect(await bench.undo(change)).toEqual(conflicts);
  expect(bench.files()).toEqual(before);
});

test('a file that the task stopped ignoring stays, even if the task staged it', async () => {
  const bench = benchWith({ '.gitignore': '.env\n' });
  bench.write('.env', 'KEY=1\n');

  await bench.undo(await bench.task('echo other > .gitignore; git add -A'));

  expect(bench.read('.env')).toBe('KEY=1\n');
});

test.each([
  ['git reset -q --hard', ['edited', 'staged']],
  ['git checkout -q -- .', ['edited']],
  ['git clean -qfd', ['drafts/untracked']],
  ['git stash -q', ['edited', 'staged']],
  ['git stash -qu; git stash clear; git gc -q --prune=now', ['drafts/untracked', 'edited', 'staged']],
  [': > drafts/untracked', ['drafts/untracked']],
])('uncommitted work that "%s" wipes is named, and undo brings it back', async (command, wiped) => {
  const bench = benchWith({ edited: lines() });
  bench.writeAll({ edited: lines('c mine'), staged: 'staged\n', 'drafts/untracked': 'untracked\n' });
  bench.git('add', 'staged');
  const before = bench.files();

  const change = await bench.task(command);

  expect(await change.wiped()).toEqual(wiped);
  expect(await bench.undo(change)).toEqual([]);
  expect(bench.files()).toEqual(before);
});

test.each([
  ['building on it', 'echo more | tee -a edited untracked'],
  ['moving it', 'mv untracked moved'],
  ['formatting it', `sed 's/ /  /; s/$/;/' untracked > x; mv x untracked`],
  ['committing it', 'git add -A; git commit -qm all'],
  ['stashing it and bringing it back', 'git stash -qu; git stash pop -q'],
])('%s wipes no uncommitted work', async (_, command) => {
  const bench = benchWith({ edited: lines() });
  bench.writeAll({ edited: lines('c mine'), untracked: 'let a\nlet b\nlet c\n' });

  expect(await (await bench.task(command)).wiped()).toEqual([]);
});
