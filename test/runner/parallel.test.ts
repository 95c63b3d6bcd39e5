import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { approve, DONE, exit, gate, learn, projectWith, reject, sh, turns, work, write } from '../support';

const marked = (count) =>
  Array.from({ length: count }, (_, index) => `- [ ] ${index + 1}. (P) Part ${index + 1}\n`).join('');
const sideBySide = (script, { count = 2, config, ...options } = {}) =>
  projectWith({ tasks: marked(count), script, config: { jobs: 2, ...config }, ...options });
const has = (project, file) => fs.existsSync(project.path(file));
const builderOf = (project, task) => project.launches('builder').findLast((launch) => launch.task === task);

test('worktrees are reused and cleaned, set up once, and leave no trace in the repository', async () => {
  const project = sideBySide(
    { builder: [sh('cat deps/ready notes.txt && git status --porcelain'), work] },
    {
      count: 4,
      files: { '.gitignore': 'deps/\n' },
      config: { setup: 'echo x >> "$STAGE/setups"; mkdir -p deps; touch deps/ready' },
    },
  );
  project.write('notes.txt', 'Uncommitted\n');

  const { stdout } = await project.exits(0, 'run');

  const builders = project.launches('builder');
  expect(stdout).toMatch(/^\[2\] .*Builder/m);
  expect(new Set(builders.map(({ cwd }) => cwd)).size).toBe(2);
  expect(builders.map(({ results }) => results[0])).toMatchObject(Array(4).fill({ code: 0, text: 'Uncommitted\n' }));
  expect(fs.readFileSync(path.join(project.stage, 'setups'), 'utf8')).toBe('x\nx\n');
  expect(project.git('worktree', 'list').trim().split('\n')).toHaveLength(1);
  expect(project.git('log', '--all', '--oneline').trim().split('\n')).toHaveLength(1);
  expect(project.marks()).toBe('xxxx');
});

test('with no commit and no set-up, a worktree borrows the installed dependencies', async () => {
  const project = sideBySide({}, { commit: false, config: { checks: ['node -e "require(\'dep\')"'] } });
  project.write('node_modules/dep/index.js', '');

  await project.exits(0, 'run');

  expect(project.events('task-landed')).toHaveLength(2);
  expect(new Set(project.events('change-measured').map(({ change }) => change.fileCount))).toEqual(new Set([1]));
});

test.each([
  ['its set-up fails', { setup: 'echo No network; exit 1' }, 'No network'],
  ['a check needs an ignored file', { checks: ['test -f .env'] }, 'an ignored file may be missing'],
])('where %s, the tasks run one at a time in the main tree', async (_, config, words) => {
  const project = sideBySide({}, { count: 3, config, files: { '.gitignore': '.env\n' } });
  project.write('.env', '');

  const { stdout } = await project.exits(0, 'run');

  expect(stdout).toContain(words);
  expect(project.launches('builder').map(({ cwd }) => cwd)).toEqual(Array(3).fill(project.root));
});

test("a blocked task keeps out of the tree and holds up no one's tick, and a person can then judge it", async () => {
  const project = sideBySide(
    { 'builder 1': [work, reject('BLOCKED: Which currency?')], 'builder 2': [gate('two'), work] },
    { count: 3 },
  );
  const run = project.start('run');
  await project.recorded('task-blocked');
  await project.reached('two');
  expect((await project.status()).workers).toMatchObject([
    { task: '1', step: null },
    { task: '2', step: { kind: 'builder' } },
  ]);
  project.release('two');

  expect(await run.ended).toMatchObject({ code: 3, stderr: expect.stringContaining('not in the working tree') });
  expect(await project.states()).toEqual(['blocked', 'done', 'open']);
  expect(has(project, 'src/task-1.txt')).toBe(false);
  expect((await project.exits(0, 'diff')).stdout).toContain('+++ b/src/task-1.txt');
  await project.exits(2, 'skip', '--keep');
  await project.exits(0, 'approve');
  expect(project.marks()).toBe('xx ');
  expect(has(project, 'src/task-1.txt')).toBe(true);
});

test('skipping a task that is in a worktree leaves the others as they are', async () => {
  const project = sideBySide({ 'builder 1': [work, reject('BLOCKED: Why?')] });
  await project.exits(3, 'run');

  await project.exits(0, 'skip');

  expect(await project.states()).toEqual(['skipped', 'done']);
  await project.exits(0, 'undo');
  expect(project.marks()).toBe('  ');
  expect(has(project, 'src/task-2.txt')).toBe(false);
});

test.each(['stop', 'SIGKILL'])('after a %s each worker goes on from its own files', async (how) => {
  const builder = (task) => turns([write('src/half-{task}.txt', 'half'), gate(task)], [sh('cat src/half-*'), work]);
  const project = sideBySide({ 'builder 1': builder('1'), 'builder 2': builder('2') });
  const run = project.start('run');
  await Promise.all([project.reached('1'), project.reached('2')]);
  if (how === 'stop') await project.exits(0, 'stop');
  else run.child.kill(how);
  await run.ended;
  // After a stop the snapshots hold everything, so the pool may even be deleted.
  if (how === 'stop') fs.rmSync(path.dirname(builderOf(project, '1').cwd), { recursive: true });

  expect((await project.exits(0, 'run', '--jobs', '1')).stdout).toContain(DONE);

  for (const task of ['1', '2']) {
    expect(builderOf(project, task).results[0]).toMatchObject({ text: 'half' });
    expect(project.read(`src/half-${task}.txt`)).toBe('half');
  }
  expect(project.processes()).toEqual([]);
});

test('in manual mode each change is reviewed in the main tree, one at a time, while others go on', async () => {
  const project = sideBySide({ 'builder 2': [gate('two'), work] }, { config: { mode: 'manual', commit: true } });
  const run = project.start('run');
  await project.recorded('review-requested');

  await project.exits(2, 'undo');
  await project.exits(0, 'reject', '--feedback', 'Once more.');
  project.release('two');
  await project.recorded('review-requested', 2);
  expect(builderOf(project, '1')).toMatchObject({ cwd: project.root, prompt: expect.stringContaining('Once more.') });
  expect(has(project, 'src/task-2.txt')).toBe(false);
  await project.exits(0, 'approve');
  await project.recorded('review-requested', 3);
  await project.exits(0, 'approve');

  expect((await run.ended).code).toBe(0);
  expect(project.git('log', '-2', '--format=', '--name-only').match(/src\S*/g)).toEqual([
    'src/task-2.txt',
    'src/task-1.txt',
  ]);
});

test("a correction reaches another worker's next prompt", async () => {
  const project = sideBySide({
    'builder 1': [learn('npm test', 'npm run test:unit'), gate('one'), work],
    'reviewer 2#1': [gate('two'), reject('Again.')],
  });
  const run = project.start('run');
  await project.reached('one');
  project.release('two');
  await project.recorded('task-ticked');
  project.release('one');

  expect((await run.ended).code).toBe(0);
  expect(builderOf(project, '2').prompt).toContain('npm run test:unit');
});

test('a rate limit holds every worker', async () => {
  const project = sideBySide(
    { 'builder 1': turns([gate('one'), exit(75)], [work]), 'builder 2': [gate('two'), work], reviewer: [approve()] },
    { config: { timeouts: { backoff: 3600 } } },
  );
  const run = project.start('run');
  await project.reached('two');
  project.release('one');
  await project.recorded('wait-started');
  project.release('two');
  await project.recorded('checks-ended', 2);

  expect((await project.status()).state).toBe('rate-limited');
  expect(project.launches('reviewer')).toEqual([]);
  await project.exits(0, 'resume');
  expect((await run.ended).code).toBe(0);
});

test('the limit on iterations holds over all workers', async () => {
  const project = sideBySide({}, { count: 4, config: { jobs: 4 } });

  await project.exits(4, 'run', '--max-iterations', '2');

  expect(project.launches('builder')).toHaveLength(2);
  expect(project.marks()).toBe('xx  ');
});

test("a cheat in a worktree is caught there, and the person's edit to the same file is never overwritten", async () => {
  const project = sideBySide(
    {
      'builder 1#1': [gate('one'), write('app.txt', 'agent\n')],
      'builder 2': [
        sh('sed -i.bak "s/\\[ \\]/[x]/" .kiro/specs/shop/tasks.md; rm -f .kiro/specs/shop/*.bak test/a.test.js'),
      ],
    },
    { files: { 'app.txt': 'old\n', 'test/a.test.js': "test('a', () => {});\n" } },
  );
  const run = project.start('run');
  await project.reached('one');
  project.write('app.txt', 'person\n');
  project.release('one');

  expect((await run.ended).code).toBe(3);
  expect(project.marks()).toBe('  ');
  expect(project.read('app.txt')).toBe('person\n');
  expect(has(project, 'test/a.test.js')).toBe(true);
  expect(project.events('task-recalled')).toMatchObject([{ reason: expect.stringContaining('app.txt') }]);
});

test('waves of subtasks imply that granularity, and the parent is ticked with its last subtask', async () => {
  const tasks =
    '- [ ] 1. Cart\n  - [ ] 1.1 Add\n  - [ ] 1.2 Remove\n\n```json\n{"waves": [{"id": 0, "tasks": ["1.1", "1.2"]}]}\n```\n';
  const project = sideBySide({}, { tasks });

  expect((await project.exits(0, 'run')).stdout).toContain('--granularity subtask');

  expect(project.events('task-landed')).toHaveLength(2);
  expect(project.marks()).toBe('xxx');
});

test('a pool that has not been used for a week is removed by the next run', async () => {
  const project = sideBySide({});
  await project.exits(0, 'run');
  const pool = path.dirname(builderOf(project, '1').cwd);
  await project.exits(0, 'run');
  expect(fs.existsSync(pool)).toBe(true);

  const longAgo = new Date(Date.now() - 8 * 24 * 3600 * 1000);
  fs.utimesSync(path.join(pool, 'used'), longAgo, longAgo);
  await project.exits(0, 'run');

  expect(fs.existsSync(pool)).toBe(false);
});

test("a workspace's links lead to the worktree's own packages, and the person's dependencies stay as they are", async () => {
  const project = sideBySide(
    {
      'builder 1': [
        write('lib/index.js', 'exports.b = 2;'),
        write('use.js', "require('lib').b.toFixed();"),
        write('node_modules/dep.js', 'patched'),
      ],
    },
    {
      files: { '.gitignore': 'node_modules\n', 'lib/index.js': '', 'use.js': '' },
      config: { checks: ['node use.js'], maxAttempts: 1 },
    },
  );
  project.sh('mkdir node_modules; printf original > node_modules/dep.js; ln -s ../lib node_modules/lib');

  await project.exits(0, 'run');

  expect(project.read('node_modules/dep.js')).toBe('original');
});

test('a task that was blocked goes on where the person has mended things', async () => {
  const project = sideBySide({
    'builder 1#1': [write('half.txt', 'half '), reject('BLOCKED: fixture.json is missing.')],
    'builder 1#2': [sh('cat half.txt fixture.json'), work],
  });
  await project.exits(3, 'run');
  project.write('fixture.json', '{}');
  await project.exits(0, 'reject', '--feedback', 'It is there now.');

  await project.exits(0, 'run');

  expect(builderOf(project, '1').results[0]).toMatchObject({ text: 'half {}' });
});

test('a conflict costs neither an iteration of the default limit nor what the person said', async () => {
  const project = sideBySide({ builder: [write('shared.txt', '{task}\n')] }, { config: { maxAttempts: 1 } });
  await project.exits(0, 'run');
  expect(project.events('task-recalled')).toHaveLength(1);

  const blocked = sideBySide(
    { builder: [write('shared.txt', '{task}\n')], 'reviewer 2#1': [reject('No.')] },
    { config: { maxAttempts: 1 } },
  );
  await blocked.exits(3, 'run');
  await blocked.exits(0, 'reject', '--feedback', 'Keep both lines.');
  await blocked.exits(0, 'run');
  expect(builderOf(blocked, '2').prompt).toContain('Keep both lines.');
  expect(builderOf(blocked, '2').prompt).toContain('conflicts with later ones in shared.txt');
});

test('a file that a task deletes and ignores is deleted in the main tree', async () => {
  const project = sideBySide(
    { 'builder 1': [sh('rm secrets.json; echo secrets.json >> .gitignore')] },
    { files: { 'secrets.json': '{}', '.gitignore': 'dist\n' } },
  );

  await project.exits(0, 'run');

  expect(has(project, 'secrets.json')).toBe(false);
});

test('a landing that a crash cut short, under a file that was then edited, is not ticked as it is', async () => {
  const files = { 'a1.txt': 'one\n', 'a2.txt': 'two\n' };
  const project = sideBySide(
    { builder: [sh('echo feature >> a$RALPH_LOOP_TASK.txt')] },
    { files, config: { reviewer: 'none' } },
  );
  await project.exits(0, 'run');
  const lines = fs.readFileSync(project.journal(), 'utf8').split(/(?<=\n)/);
  const cut = lines.findIndex((line) => line.includes('"landing-started"'));
  const name = String(JSON.parse(lines[cut]).task + 1);
  fs.writeFileSync(project.journal(), lines.slice(0, cut + 1).join(''));
  project.sh('git checkout -q .; git clean -fdq');
  project.write(`a${name}.txt`, 'mine\n');

  await project.exits(0, 'run');

  expect(builderOf(project, name).prompt).toContain('did not get their part');
  expect(project.read(`a${name}.txt`)).toBe('mine\nfeature\n');
});

test("with GIT_DIR set no worktree is made, and the person's index is left alone", async () => {
  const project = sideBySide({}, { files: { 'a.txt': 'old\n' } });
  project.sh('echo staged > a.txt; git add a.txt; echo working > a.txt');

  const { stdout } = await project.exits(0, 'run', { env: { GIT_DIR: project.path('.git') } });

  expect(stdout).toContain('GIT_DIR is set');
  expect(project.git('show', ':a.txt').trim()).toBe('staged');
});

test('where several workers are blocked, each question is shown, and an answer has to name its task', async () => {
  const project = sideBySide({ builder: [gate('{task}'), reject('BLOCKED: Question {task}?')] });
  const run = project.start('run');
  for (const task of ['1', '2']) await project.reached(task);
  for (const task of ['1', '2']) project.release(task);

  expect((await run.ended).stderr).toMatch(/Question 1\?[^]*Question 2\?[^]*--task/);
  await project.exits(2, 'reject', '--feedback', 'Yes.');
  await project.exits(0, 'reject', '--feedback', 'Yes.', '--task', '2');

  expect(await project.states()).toEqual(['blocked', 'open']);
});

test('after a landing the checks run on a full snapshot, which holds what the person edited meanwhile', async () => {
  const project = sideBySide({ builder: [gate('go'), work] }, { config: { checks: ['true'] } });
  const run = project.start('run');
  await project.recorded('agent-started', 2);
  project.write('notes.txt', 'Mine\n');
  project.release('go');

  expect(await run.ended).toMatchObject({ code: 0 });
  const { tree } = project.events('checks-ended').findLast(({ purpose }) => purpose === 'attempt');
  expect(project.git('show', `${tree}:notes.txt`)).toBe('Mine');
  const { change } = project.events('change-measured').at(-1);
  expect(change).toMatchObject({ tree, fileCount: 1 });
});
