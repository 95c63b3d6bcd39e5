// What is a task's, and what is not: the person's lines, earlier tasks' work, and the output of checks and of the run.
import { expect, test } from 'vitest';
import { lines } from '../git/workbench';
import { append, dyingBefore, projectWith, sh, TASKS, work, write } from '../support';

const committed = (project) => project.git('show', '--format=', '--name-only', 'HEAD').split('\n');
const cautionsOf = async (project) => (await project.status()).tasks[0].cautions.map(({ kind }) => kind);

async function awaitingReview(options, ...flags) {
  const project = projectWith(options);
  const run = project.start('run', '--mode', 'manual', ...flags);
  await project.recorded('review-requested');
  return { project, run };
}

test("the person's edit of a task's test file is not flagged, shown or committed, unless it is to the task's line", async () => {
  const cases = (...names) => names.map((name) => `test('${name}', () => {});\n`).join('');
  const { project, run } = await awaitingReview(
    {
      files: { 'a.test.js': cases('one', 'two', 'three', 'four') },
      script: { builder: [append('a.test.js', cases('task'))] },
    },
    '--commit',
  );
  project.write('a.test.js', cases('three', 'four', 'fixed'));

  await project.exits(0, 'approve');

  await run.ended;
  expect(project.git('show', 'HEAD:a.test.js')).toBe(cases('one', 'two', 'three', 'four', 'fixed').trimEnd());
  expect((await project.exits(0, 'diff')).stdout).not.toContain("-test('one'");
  expect(await cautionsOf(project)).toEqual(['hand-edited']);
});

test('a change that has vanished is ticked only by force, and is then unverified', async () => {
  const { project } = await awaitingReview({});
  project.sh('rm -r src');

  expect((await project.exits(3, 'approve')).stderr).toContain('no longer in the files');
  await project.exits(0, 'approve', '--force');

  expect((await project.status()).tasks[0]).toMatchObject({ state: 'done', verified: false });
});

test('`mine` takes a file out of a finished task, whichever it is, and undo then leaves the file', async () => {
  const project = projectWith({
    tasks: 2,
    config: { reviewer: 'none' },
    script: { 'builder 1': [work, write('notes.txt', 'mine\n')] },
  });
  await project.exits(0, 'run');

  expect((await project.exits(0, 'mine', '--file', 'notes.txt')).stdout).toContain('task 1 "Add the cart"');
  await project.exits(2, 'mine', '--file', 'notes.txt');
  await project.exits(0, 'undo');
  await project.exits(0, 'undo');

  expect([project.read('notes.txt'), project.read('src/task-1.txt')]).toEqual(['mine\n', null]);
});

test('coverage that the builder writes by running the tests is not its change, and a file that a check reformats is', async () => {
  const tests =
    'if [ -d src ]; then mkdir -p coverage; echo 1 > coverage/lcov.info; sed -i s/var/let/ src/coverage/*; fi';
  const builder = [write('src/coverage/plan.json', '"var"\n'), write('coverage/lcov.info', '1\n')];
  const project = projectWith({ config: { checks: [tests] }, script: { builder } });

  await project.exits(0, 'run', '--commit');

  expect(committed(project)).toEqual([TASKS, 'src/coverage/plan.json']);
  expect(project.prompts('reviewer')[0]).not.toContain('a/coverage/lcov.info');
});

test.each([
  '| tee run.log',
  '--json | tee -a run.log',
  '>> run.log 2>&1',
  '| while read -r line; do echo "12:00 $line"; done > run.log',
])('the output of "run %s" is no part of a change', async (rest) => {
  const project = projectWith({ tasks: 2 });

  project.sh(`$CLI run --commit ${rest}`);

  expect(project.order()).toEqual(['builder 1', 'reviewer 1', 'builder 2', 'reviewer 2']);
  expect(project.git('log', '--name-only', '--format=')).not.toContain('run.log');
  expect((await project.status()).tasks.flatMap(({ cautions }) => cautions)).toEqual([]);
});

test.each([
  ['git clean -fdq', 'src/task-1.txt'],
  ['git stash -uq', 'src/task-1.txt'],
  ['git checkout -q -- a; echo task >> a', 'a'],
])('"%s" wipes the work of an earlier task', async (command, file) => {
  const script = { 'builder 1': [work, write('a', lines('b first'))], 'builder 2': [sh(command), work] };
  const project = projectWith({
    tasks: 2,
    files: { a: lines() },
    config: { reviewer: 'none', maxAttempts: 1 },
    script,
  });

  expect((await project.exits(3, 'run')).stderr).toContain(`${file} held uncommitted work`);
});

test('what the person wrote between two runs is guarded', async () => {
  const script = { 'builder 2': [sh('git checkout -q -- a'), work] };
  const project = projectWith({
    tasks: 2,
    files: { a: lines() },
    config: { reviewer: 'none', maxAttempts: 1 },
    script,
  });
  await project.exits(0, 'run', '--task', '1');
  project.write('a', lines('c mine'));

  expect((await project.exits(3, 'run')).stderr).toContain('a held uncommitted work');
  await project.exits(0, 'skip');
  expect(project.read('a')).toBe(lines('c mine'));
});

test('a file that stopped being ignored stays out of later changes too, until the person commits it', async () => {
  const script = {
    'builder 1': [work, write('.gitignore', 'dist\n'), append('.env', 'PORT=1\n'), write('lib/new.js', 'export {};\n')],
    builder: [work, append('.env', 'TASK={task}\n')],
  };
  const project = projectWith({ tasks: 3, files: { '.gitignore': '.env\nlib/\n' }, script });
  project.writeAll({ '.env': 'PASSWORD=made-up\n', 'lib/old.js': 'private\n' });

  const { stdout } = await project.exits(0, 'run', '--commit', '--until', '2');

  expect(stdout).toContain('no longer ignored: .env');
  expect(project.git('ls-files', '.env', 'lib')).toBe('lib/new.js');
  expect(project.prompts().join()).not.toContain('made-up');
  project.sh('git add .env; git commit -qm env');
  await project.exits(0, 'run', '--commit');
  expect(committed(project)).toContain('.env');
});

test.each([
  ['git stash -q', 3],
  ['git checkout -q -- a', 0],
])('a part of the change that "%s" takes away is refused or named', async (command, code) => {
  const { project } = await awaitingReview({
    files: { a: lines() },
    script: { builder: [work, write('a', lines('b task'))] },
  });
  project.sh(command);

  await project.exits(code, 'approve');

  expect(await cautionsOf(project)).toContain('taken-out');
});

test('lines that the person puts around a file that the task added are neither committed nor undone', async () => {
  const { project, run } = await awaitingReview({ script: { builder: [write('new', 'task\n')] } }, '--commit');
  project.write('new', 'task\nmine\n');
  await project.exits(0, 'approve');
  await run.ended;

  await project.exits(0, 'undo');

  expect([project.git('show', 'HEAD:new'), project.read('new')]).toEqual(['task', 'mine\n']);
});

test.each([
  ['moves its folder', 'git mv config settings', 'settings/key.json'],
  ['moves an ignored folder', 'mv config/private private', 'private/key'],
  ['copies it', 'cp config/key.json key.example', 'key.example'],
])('an ignored file stays private when a builder %s, and undo does not delete it', async (_, command, file) => {
  const files = { '.gitignore': '/config/key.json\n/config/private/\n', 'config/app.json': '{}\n' };
  const project = projectWith({ files, script: { builder: [work, sh(command)] } });
  project.writeAll({ 'config/key.json': 'made-up key, and long enough\n', 'config/private/key': 'made-up two\n' });

  await project.exits(0, 'run', '--commit');
  await project.exits(0, 'undo');

  expect(project.git('log', '-p') + project.prompts().join()).not.toContain('made-up');
  expect(project.read(file)).toContain('made-up');
});

test('a file that a worker stopped ignoring stays out of the commits of another spec', async () => {
  const project = projectWith({
    tasks: '- [ ] 1. (P) Add the cart\n- [ ] 2. (P) Add the prices\n',
    files: { '.gitignore': '.env\n', 'other.md': '- [ ] 7. Set the port\n' },
    config: { reviewer: 'none', commit: true },
    script: { 'builder 1': [write('.gitignore', 'dist\n')], 'builder 7': [work, append('.env', 'PORT=1\n')] },
  });
  project.write('.env', 'PASSWORD=made-up\n');

  await project.exits(0, 'run', '--jobs', '2');
  await project.exits(0, 'run', 'other.md');

  expect(project.git('log', '-p')).not.toContain('made-up');
});

test("a commit that is repeated after a crash does not pick up the person's next line", async () => {
  const project = projectWith({
    files: { a: lines() },
    config: { reviewer: 'none', commit: true },
    script: { builder: [sh('sed -i "/mine/a task" a')] },
  });
  project.write('a', lines('b\nmine'));
  await project.cli('run', dyingBefore('task-ticked'));

  await project.exits(0, 'run');

  expect([project.git('rev-list', '--count', 'HEAD'), project.git('show', 'HEAD:a')]).toEqual([
    '2',
    lines('b\ntask').trimEnd(),
  ]);
});

test("a new file stays the task's although an ignored file is like it, if that is tiny or a builder's", async () => {
  const settings = 'PORT=3000\nHOST=localhost\n';
  const script = {
    'builder 1': [write('.env', settings), write('messages.json', '{}\n')],
    'builder 2': [write('.env.example', settings)],
  };
  const project = projectWith({
    tasks: 2,
    files: { '.gitignore': '.env\nlocal.json\n' },
    config: { reviewer: 'none' },
    script,
  });
  project.write('local.json', '{}\n');

  await project.exits(0, 'run', '--commit');

  expect(project.git('ls-files', 'messages.json', '.env.example')).toBe('.env.example\nmessages.json');
});

test("filling in the person's uncommitted placeholder wipes nothing", async () => {
  const project = projectWith({
    files: { a: lines() },
    config: { reviewer: 'none' },
    script: { builder: [write('a', lines('b\nreturn total'))] },
  });
  project.write('a', lines('b\n// TODO: fill me in'));

  await project.exits(0, 'run');

  expect(await cautionsOf(project)).toEqual([]);
});
