// Each kind of change is seen, and taking it back gives the very files that were there.
import fs from 'node:fs';
import { expect, test } from 'vitest';
import { addSubmodule, benchWith, lines } from './workbench';

const BINARY = Buffer.from([0, 255, 13, 10, 0, 128, 10]);
const CRLF = lines().replaceAll('\n', '\r\n');
const SPARSE = { 'in/a': 'a\n', 'out/deep/b': 'b\n', 'out/c': 'c\n' };

const CASES = {
  'binary files': {
    files: { 'a.bin': BINARY, 'b.bin': Buffer.concat([BINARY, BINARY]) },
    task: String.raw`printf '\0\1' >> a.bin; rm b.bin; printf '\0new' > c.bin`,
    seen: ['modified a.bin', 'deleted b.bin', 'added c.bin'],
  },
  'links that are made, moved, broken and replaced': {
    files: { a: 'a\n', file: 'file\n' },
    setup: 'ln -s a moved; ln -s nowhere broken; ln -s a link',
    task: 'ln -sf file moved; rm broken link file; echo text > link; ln -s .. file; ln -s . loop',
    seen: ['deleted broken', 'modified file', 'modified link', 'added loop', 'modified moved'],
  },
  'a folder that becomes a link to another': {
    files: { 'lib/a': 'one\n', 'other/a': 'two\n' },
    task: 'rm -r lib; ln -s other lib',
    seen: ['added lib', 'deleted lib/a'],
  },
  'a file that becomes a folder, and a folder a file': {
    files: { a: 'one\n', 'b/c/d': 'two\n' },
    task: 'rm -r a b; mkdir -p a/empty; echo three > a/x; echo four > b',
    seen: ['deleted a', 'added a/x', 'added b', 'deleted b/c/d'],
  },
  modes: {
    files: { on: 'on\n', off: 'off\n', gone: 'gone\n' },
    setup: 'chmod +x off gone',
    task: 'chmod +x on; chmod -x off; rm gone',
    seen: ['deleted gone', 'modified off', 'modified on'],
  },
  'renames, also of the case alone': {
    files: { 'old/a': lines(), readme: 'Read me.\n' },
    task: 'mv old new; echo k >> new/a; mv readme x; mv x README',
    seen: ['renamed readme to README', 'renamed old/a to new/a'],
  },
  'an edit of the same size in the same second': {
    files: { a: 'one\n' },
    task: 'cp -p a "$HOME/a"; echo two > a; touch -r "$HOME/a" a',
    seen: ['modified a'],
  },
  'a repository with no commit': {
    files: { a: 'one\n' },
    commit: false,
    task: 'echo two >> a; echo new > b',
    seen: ['modified a', 'added b'],
  },
  'a detached HEAD': { setup: 'git switch -q --detach', task: 'echo new > a', seen: ['added a'] },
  'a linked worktree': {
    files: { a: 'one\n' },
    setup: 'git worktree add -q ../linked',
    at: '../linked',
    task: 'echo two >> a; echo new > b',
    seen: ['modified a', 'added b'],
  },
  'a repository with SHA-256 ids': {
    files: { a: 'one\n' },
    setup: 'rm -rf .git; git init -q --object-format=sha256; git add -A; git commit -qm Start',
    task: 'rm a; echo new > b',
    seen: ['deleted a', 'added b'],
  },
  'a split index': {
    files: { a: 'one\n' },
    setup: 'git config core.splitIndex true; git update-index --split-index',
    task: 'echo two >> a',
    seen: ['modified a'],
  },
  'files that git was told not to look at, or only to expect': {
    files: { assumed: 'one\n', skipped: 'two\n' },
    setup: `git update-index --assume-unchanged assumed; git update-index --skip-worktree skipped
            echo mine | tee -a assumed skipped intended; git add -N intended`,
    task: 'echo task | tee -a assumed skipped intended',
    seen: ['modified assumed', 'modified intended', 'modified skipped'],
  },
  'a merge in conflict': {
    files: { a: 'one\n' },
    setup: `git switch -qc other; echo two > a; git commit -qam two; git switch -q main
            echo three > a; git commit -qam three; git merge other || :`,
    task: 'echo mended > a',
    seen: ['modified a'],
  },
  'files in a submodule': {
    setup: addSubmodule('sub'),
    task: 'echo more >> sub/lib.txt; echo new > sub/new.txt',
    seen: ['modified sub/lib.txt', 'added sub/new.txt'],
  },
  'files in the submodule of a submodule': {
    setup: addSubmodule('sub', addSubmodule('inner')),
    task: 'echo more >> sub/inner/lib.txt',
    seen: ['modified sub/inner/lib.txt'],
  },
  'a submodule that is not checked out': {
    setup: `${addSubmodule('sub')}; git submodule -q deinit sub`,
    task: 'echo new > a',
    seen: ['added a'],
  },
  'a repository that a project generator makes': {
    task: 'git init -q app; echo new > app/a; echo out > app/.gitignore',
    seen: ['added app/.gitignore', 'added app/a'],
  },
  ...Object.fromEntries(
    ['true', 'input', 'false'].map((value) => [
      `line ends with core.autocrlf=${value}`,
      {
        setup: `git config core.autocrlf ${value}; git config core.safecrlf true`,
        untracked: { crlf: CRLF, lf: lines(), mixed: 'a\r\nb\n' },
        task: String.raw`printf 'k\r\n' >> crlf; echo k >> lf`,
        seen: ['modified crlf', 'modified lf'],
      },
    ]),
  ),
  'line ends that .gitattributes sets': {
    files: { '.gitattributes': '*.bat text eol=crlf\n', 'a.bat': CRLF, 'b.bat': 'other\r\n' },
    task: String.raw`printf 'k\r\n' >> a.bat; rm b.bat`,
    seen: ['modified a.bat', 'deleted b.bat'],
  },
  'a file that a filter stores in another form': {
    files: { '.gitattributes': '*.rot filter=rot\n' },
    setup: `git config filter.rot.clean 'tr a-z b-za'; git config filter.rot.smudge 'tr b-za a-z'; echo plain > a.rot`,
    task: 'echo other > a.rot',
    seen: ['modified a.rot'],
  },
  'a sparse checkout': {
    files: SPARSE,
    setup: 'git sparse-checkout set --sparse-index in',
    task: 'echo more >> in/a; mkdir out; echo new > out/new',
    seen: ['modified in/a', 'added out/new'],
  },
  'a task that ignores a file of the person': {
    untracked: { '.env': 'KEY=1\n' },
    task: 'echo .env > .gitignore',
    seen: ['added .gitignore'],
  },
  'a task that stops ignoring a file of the person': {
    files: { '.gitignore': '.env\n' },
    untracked: { '.env': 'KEY=1\n' },
    task: 'echo other > .gitignore; echo new > ":(odd"',
    seen: ['added .env', 'modified .gitignore', 'added :(odd'],
  },
  'a task that deletes .gitignore': {
    files: { 'app/.gitignore': 'data/\n' },
    untracked: { 'app/data/db': 'rows\n' },
    task: 'rm app/.gitignore',
    seen: ['deleted app/.gitignore', 'added app/data/db'],
  },
  'a tracked file that is ignored, and an ignored task file': {
    files: { built: 'one\n' },
    setup: String.raw`git rm -q --cached tasks.md; printf 'built\ntasks.md\n' > .gitignore`,
    task: 'echo two | tee -a built tasks.md .gitignore',
    seen: ['modified .gitignore', 'modified built', 'modified tasks.md'],
  },
};

test.each(Object.entries(CASES))('%s', async (_, { files, untracked = {}, task, seen, ...options }) => {
  const bench = benchWith(files, options);
  bench.writeAll(untracked);
  const before = { files: bench.files(), git: bench.gitState() };

  const change = await bench.task(task);

  expect(change.summary).toEqual(seen);
  expect(await bench.takeAfresh()).toBe(change.tree);
  bench.git('gc', '-q', '--prune=now');
  expect(await bench.undo(change)).toEqual([]);
  expect({ files: bench.files(), git: bench.gitState() }).toEqual(before);
});

test('odd file names', async () => {
  const names = [
    '-rf',
    ' space ',
    'new\nline',
    'tab\t',
    '"quote\'',
    'back\\slash',
    '*',
    '[a]',
    ':(top)x',
    '#!',
    'größe 日本 🎉',
    '$(x)',
    'x'.repeat(250),
  ];
  const each = (folder, text) => Object.fromEntries(names.map((name) => [`${folder}${name}`, `${name} ${text}\n`]));
  const bench = benchWith({ ...each('', 'one'), a: 'bystander\n' });
  const before = bench.files();

  const change = await bench.task(() => bench.writeAll({ ...each('', 'two'), ...each('new/', 'three') }));

  expect(change.files.map(({ path }) => path).sort()).toEqual(
    Object.keys({ ...each('', ''), ...each('new/', '') }).sort(),
  );
  expect(change.files.every(({ added }) => added >= 1)).toBe(true);
  expect(await bench.undo(change)).toEqual([]);
  expect(bench.files()).toEqual(before);
  expect(fs.existsSync(bench.path('new'))).toBe(false);
});

test('a tracked file that the task writes outside a sparse checkout is seen', async () => {
  const bench = benchWith(SPARSE, { setup: 'git sparse-checkout set in' });

  const change = await bench.task('mkdir -p out/deep; echo task > out/deep/b');

  expect(change.summary).toEqual(['modified out/deep/b']);
  expect(await bench.takeAfresh()).toBe(change.tree);
});

test('widening or narrowing a sparse checkout is no change', async () => {
  const bench = benchWith(SPARSE, { setup: 'git sparse-checkout set in' });

  expect((await bench.task('git sparse-checkout set out')).summary).toEqual([]);
});
