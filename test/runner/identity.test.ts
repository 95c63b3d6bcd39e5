// Rule 5: what is known about a task belongs to its text, and what is known about a spec goes where the spec goes.
import { expect, test } from 'vitest';
import {
  append,
  approve,
  dyingBefore,
  gate,
  learn,
  projectWith,
  reject,
  sh,
  SPEC,
  TASKS,
  turns,
  work,
} from '../support';

const REFUNDS = '- [ ] 1. Add refunds by card\n';
const heldOnce = { builder: [append('log.txt', 'work\n')], reviewer: turns([gate('review'), approve()], [approve()]) };

async function rewrittenDuringReview(tasks, rewritten, ...flags) {
  const project = projectWith({ tasks, script: heldOnce });
  const run = project.start('run', ...flags);
  await project.reached('review');
  project.write(TASKS, rewritten);
  project.release('review');
  return { project, ...(await run.ended) };
}

test('a task that takes the number of one under review is built, and the old one is named and not committed', async () => {
  const { project, code, stdout } = await rewrittenDuringReview(1, REFUNDS, '--commit');

  expect([code, project.order()]).toEqual([0, ['builder 1', 'reviewer 1', 'builder 1', 'reviewer 1']]);
  expect(stdout).toContain('Task 1 "Add the cart" is no longer in');
  expect(project.git('log', '--format=%s').split('\n')).not.toContain('Add the cart');
  expect(project.git('show', `HEAD:${TASKS}`)).toBe('- [x] 1. Add refunds by card');
});

test('a verdict does not cover a detail that changed during the review, and that costs the task no attempt', async () => {
  const task = (limit) => `- [ ] 1. Add the cart\n  - It holds at most ${limit} items\n`;
  const { project, code } = await rewrittenDuringReview(task(10), task(100), '--max-attempts', '1');

  expect([code, project.marks()]).toEqual([0, 'x']);
  expect(project.prompts('reviewer').map((prompt) => /at most (\d+) items/.exec(prompt)[1])).toEqual(['10', '100']);
  expect((await project.status()).tasks[0].attempts).toBe(2);
});

test('it does cover a task that was only renumbered, rewrapped and emphasised', async () => {
  const { project } = await rewrittenDuringReview(
    '- [ ] 1. Add the cart\n  - It holds at most ten items\n',
    '# Plan\n\n- [ ] 2. Add the cart\n  - It holds at most\n    **ten** items\n',
  );

  expect([project.marks(), project.order()]).toEqual(['x', ['builder 1', 'reviewer 1']]);
});

test('an approval of a task that has left the file ticks nothing, and says so', async () => {
  const project = projectWith();
  project.start('run', '--mode', 'manual');
  await project.recorded('review-requested');
  project.write(TASKS, REFUNDS);

  expect((await project.exits(3, 'approve')).stderr).toContain('The task file no longer has it.');
  expect(project.marks()).toBe(' ');
});

test('a skip and feedback stay with a reworded task, and do not pass to a new one', async () => {
  const project = projectWith({ tasks: 2, script: { reviewer: [reject('No rounding.')] }, config: { maxAttempts: 1 } });
  await project.exits(3, 'run');
  await project.exits(0, 'skip', '--task', '2');
  project.script({});
  project.write(TASKS, '- [ ] 1. Add the shopping cart\n- [ ] 2. Send receipts by mail\n');

  await project.exits(0, 'run');

  expect(project.prompts('builder').map((prompt) => prompt.includes('No rounding.'))).toEqual([false, true, false]);
});

test('the committed copy of the task file is not ticked where it asks for something else', async () => {
  const project = projectWith({ tasks: '- [ ] 1. Add the cart\n  - With coupons\n' });
  project.write(TASKS, '- [ ] 1. Add the cart\n  - With no discounts\n');

  await project.exits(0, 'run', '--commit');

  expect(project.git('show', `HEAD:${TASKS}`)).toBe('- [x] 1. Add the cart\n  - With no discounts');
});

const STORE = '.kiro/specs/store';

test('a live run follows its spec, and commands reach it under the new name', async () => {
  const project = projectWith({ tasks: 2, script: { 'builder 1': [work, learn('tabs', 'blanks')] } });
  const run = project.start('run', 'shop', '--mode', 'manual');
  await project.recorded('review-requested');
  project.git('mv', SPEC, STORE);

  expect((await project.status('store')).state).toBe('awaiting-review');
  await project.exits(0, 'approve', 'store');
  await project.recorded('review-requested', 2);
  await project.exits(0, 'approve');

  expect((await run.ended).code).toBe(0);
  expect([project.marks(`${STORE}/tasks.md`), project.read(`${SPEC}/progress.md`)]).toEqual(['xx', null]);
  expect(project.prompts('builder')[1]).toContain('tabs');
});

test.each([1, 2])(
  'a task that archives its own spec is not flagged, and leaves one copy, with %i jobs',
  async (jobs) => {
    const archive = '.kiro/archive/shop';
    const project = projectWith({
      tasks: '- [ ] 1. Add the cart\n- [ ] 2. (P) Add the prices\n- [ ] 3. (P) Archive this spec\n',
      files: { [`${SPEC}/requirements.md`]: '# Requirements\n\nThe shop sells things.\n' },
      script: { 'builder 3': [sh(`mkdir .kiro/archive && mv ${SPEC} ${archive}`), learn('rm', 'mv')] },
    });

    await project.exits(0, 'run', '--jobs', String(jobs), '--commit');

    expect(Object.keys(project.files()).filter((file) => file.startsWith(SPEC))).toEqual([]);
    expect(project.git('show', `HEAD:${archive}/tasks.md`).match(/\[x\]/g)).toHaveLength(3);
    expect(project.read(`${archive}/progress.md`)).toMatch(/❌ rm.*Task 1.*Task 3/s);
    expect((await project.status()).tasks).toMatchObject(Array(3).fill({ verified: true, concerns: [] }));
  },
);

test('a new spec in the place of one that moved has no history, and neither has a twin of one that was deleted', async () => {
  const twin = '.kiro/specs/twin/tasks.md';
  const project = projectWith({ script: { builder: [work, reject('BLOCKED: Which?')] } });
  const tasks = project.read(TASKS);
  project.write(twin, tasks);
  await project.exits(3, 'run', 'shop');
  project.git('mv', SPEC, STORE);

  expect((await project.status('twin')).state).toBe('idle');
  await project.exits(0, 'answer', '--feedback', 'This one.');
  project.write(TASKS, tasks);

  expect((await project.status('shop')).tasks[0].attempts).toBe(0);
  expect((await project.status('store')).tasks[0].attempts).toBe(1);
});

test('a run of another spec names the flagged change that it would build on', async () => {
  const project = projectWith({
    files: { 'test/a.test.js': "test('a', () => {});\n", 'other.md': '- [ ] 1. Oil the till\n' },
    script: { builder: [sh('rm -f test/a.test.js')] },
  });
  await project.exits(3, 'run');

  expect((await project.exits(0, 'run', 'other.md', '--dry-run')).stdout).toMatch(
    /Task 1 "Add the cart" of .* is unfinished.*flagged: test\/a.test.js/,
  );
});

test('a switch of branch between tasks ends the run, and writes nothing there', async () => {
  const project = projectWith({ tasks: 2, script: { 'builder 1': [work, gate('build')] } });
  project.git('branch', 'other');
  const run = project.start('run', '--commit');
  await project.reached('build');
  await project.exits(0, 'pause');
  project.release('build');
  await project.recorded('paused');
  project.sh('git add -A; git commit -qm reports; git switch -q other');

  await project.cli('resume');

  expect((await run.ended).code).toBe(3);
  expect(project.git('status', '--porcelain')).toBe('');
  project.git('switch', '-q', 'main');
  expect((await project.status()).tasks[0]).toMatchObject({ state: 'done', verified: true });
});

test('a lesson that is learned while another branch is checked out reaches its own branch only', async () => {
  const project = projectWith({ script: { builder: turns([gate('build'), learn('tabs', 'blanks')], [work]) } });
  const run = project.start('run');
  await project.reached('build');
  project.git('switch', '-qc', 'other');
  project.release('build');

  expect([(await run.ended).code, project.git('status', '--porcelain')]).toEqual([3, '']);
  project.git('switch', '-q', 'main');
  await project.exits(0, 'run');
  expect(project.read(`${SPEC}/progress.md`)).toContain('❌ tabs');
});

test('a detail that loses a "not" is a new text, and the person is shown it before their approval counts', async () => {
  const project = projectWith({ tasks: '- [ ] 1. Add the logout\n  - Do not delete the session cookie\n' });
  project.start('run', '--mode', 'manual');
  await project.recorded('review-requested');
  project.edit(TASKS, 'Do not delete', 'Delete');

  expect((await project.exits(3, 'approve')).stderr).toContain('- Delete the session cookie');
  expect((await project.exits(0, 'approve')).stdout).toContain('before the reviewer had seen');
});

test('after a renumbering, commands to a live run mean the numbers that the file has now', async () => {
  const project = projectWith();
  project.start('run', '--mode', 'manual', '--commit');
  await project.recorded('review-requested');
  project.write(TASKS, '- [ ] 1. Set up logging\n- [ ] 2. Add the cart\n');

  expect((await project.exits(0, 'diff', '--task', '2')).stdout).toContain('src/task-1.txt');
  await project.exits(2, 'approve', '--task', '1');
  await project.exits(0, 'skip', '--task', '1');
  await project.exits(0, 'approve', '--task', '2');

  expect(await project.states()).toEqual(['skipped', 'done']);
  expect(project.git('log', '-1', '--format=%b')).toContain('Task 2 of');
});

test("a tick that a crash cut short does not fall on another task's box of the same title", async () => {
  const project = projectWith({
    tasks: '- [ ] 1. Add the cart\n  - [ ] 1.1 Write unit tests\n',
    script: { builder: [append('log', 'work\n')] },
  });
  await project.cli('run', dyingBefore('task-ticked'));
  project.write(TASKS, '- [ ] 2. Send invoices\n  - [ ] 2.1 Write unit tests\n');

  await project.exits(0, 'run');

  expect(project.prompts('builder')[1]).toContain('- [ ] 2.1 Write unit tests');
});

test('a branch without the ticks refuses an undo, and takes nothing from their evidence', async () => {
  const project = projectWith({ config: { reviewer: 'none' } });
  project.git('branch', 'older');
  await project.exits(0, 'run', '--commit');
  project.sh('git add -A; git commit -qm reports; git switch -q older');

  expect((await project.exits(3, 'undo')).stderr).toContain('was started on the branch "main"');

  project.git('switch', '-q', 'main');
  expect((await project.status()).tasks[0]).toMatchObject({ verified: true, cautions: [] });
});

test('a commit after the person has moved the spec holds its task file once', async () => {
  const project = projectWith({ script: { reviewer: turns([gate('review'), approve()], [approve()]) } });
  const run = project.start('run', '--commit');
  await project.reached('review');
  project.git('mv', SPEC, STORE);
  project.release('review');

  expect((await run.ended).code).toBe(0);
  expect(project.git('ls-tree', '-r', '--name-only', 'HEAD', '.kiro')).toBe(`${STORE}/tasks.md`);
});

test('of two subtasks with one title, the open one is ticked, and only that one is unticked by an undo', async () => {
  const project = projectWith({
    tasks: '- [ ] Add the parser\n  - [x] Run the tests\n  - [ ] Write the grammar\n  - [ ] Run the tests\n',
  });
  project.git('mv', TASKS, 'plan.md');

  await project.exits(0, 'run', 'plan.md');
  await project.exits(0, 'undo');

  expect([project.launches('builder').length, project.marks('plan.md')]).toEqual([1, ' x  ']);
});

test('a blocked task whose details are rewritten keeps its change', async () => {
  const script = { 'builder#1': [work, reject('BLOCKED: There is no Redis.')], 'builder#2': [append('log', 'work\n')] };
  const project = projectWith({
    tasks: '- [ ] 1. Store sessions\n  - Keep them in a Redis hash with expiry\n',
    script,
  });
  await project.exits(3, 'run');
  project.write(TASKS, '- [ ] 1. Store sessions\n  - Use SQLite instead, one row per user\n');

  await project.exits(0, 'run', '--commit');

  expect(project.git('ls-files', 'src', 'log')).toBe('log\nsrc/task-1.txt');
});
