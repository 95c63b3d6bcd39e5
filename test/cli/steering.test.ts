// Rule 19, and the commands that reach a live run from another process.
import { expect, test } from 'vitest';
import { gate, projectWith, reject, work, write } from '../support';

async function awaitingReview(options = {}) {
  const project = projectWith(options);
  const run = project.start('run', '--mode', 'manual');
  await project.recorded('review-requested');
  return { project, run };
}

test('each rejection by a person extends the default limit, and a verdict on an older attempt is refused', async () => {
  const { project, run } = await awaitingReview({ config: { maxAttempts: 1, reviewer: 'none' } });
  await project.exits(0, 'reject', '--feedback', 'Once more.');
  await project.recorded('review-requested', 2);

  expect((await project.exits(2, 'approve', '--attempt', '1')).stderr).toContain('is at attempt 2');
  await project.exits(0, 'approve', '--attempt', '2');

  expect((await run.ended).code).toBe(0);
});

test('of two verdicts at once, one counts', async () => {
  const { project } = await awaitingReview({
    tasks: 2,
    script: { 'builder#2': [gate('hold')], 'builder 2': [gate('hold')] },
  });

  const results = await Promise.all([project.cli('approve'), project.cli('reject', '--feedback', 'No.')]);

  expect(results.map(({ code }) => code).sort()).toEqual([0, 2]);
  expect(project.events('verdict').filter(({ by }) => by === 'person')).toHaveLength(1);
});

test("the person's own edit is checked before their approval ticks, and a refusal leaves the run waiting", async () => {
  const { project, run } = await awaitingReview();
  project.write('red', 'broken\n');

  await project.exits(3, 'approve');
  expect((await project.status()).state).toBe('awaiting-review');
  project.sh('rm red; echo mine > src/task-1.txt');
  await project.exits(0, 'approve');

  expect((await run.ended).code).toBe(0);
  expect(project.launches()).toHaveLength(2);
  expect((await project.exits(0, 'diff')).stdout).toContain('+mine');
});

test('skip sets the change aside, and the live run goes on and names the task at its end', async () => {
  const { project, run } = await awaitingReview({ tasks: 2, config: { reviewer: 'none' } });

  await project.exits(0, 'mode', '--mode', 'auto');
  await project.exits(0, 'skip');

  expect(await run.ended).toMatchObject({ code: 3, stderr: expect.stringContaining('Skipped: 1') });
  expect([project.marks(), project.read('src/task-1.txt')]).toEqual([' x', null]);
});

test('a pause holds after the attempt, and the person can undo and leave a note before they resume', async () => {
  const project = projectWith({
    tasks: 2,
    config: { reviewer: 'none' },
    script: { 'builder 1#1': [write('wrong', ''), gate('build')] },
  });
  const run = project.start('run');
  await project.reached('build');
  await project.exits(0, 'pause');
  project.release('build');
  await project.recorded('paused');
  expect(await project.status()).toMatchObject({ state: 'paused', tasks: [{ state: 'done' }, { attempts: 0 }] });

  await project.exits(0, 'undo');
  await project.exits(0, 'note', '--feedback', 'Use a list.');
  await project.exits(0, 'resume');

  expect((await run.ended).code).toBe(0);
  expect(project.order()).toEqual(['builder 1', 'builder 1', 'builder 2']);
  expect(project.prompts().map((prompt) => prompt.includes('Use a list.'))).toEqual([false, true, false]);
  expect(project.read('wrong')).toBeNull();
});

test('stop returns only once the agent is gone, and the next run keeps its files and its feedback', async () => {
  const project = projectWith({
    script: { 'reviewer#1': [reject('The total is wrong.')], 'builder#2': [write('half', ''), gate('build')] },
  });
  project.start('run');
  await project.reached('build');

  await project.exits(0, 'stop');
  expect(project.processes().map(({ pid }) => pid)).not.toContain(project.launches().at(-1).pid);
  project.script({ builder: [work] });
  await project.exits(0, 'run');

  expect(project.prompts('builder')[2]).toContain('The total is wrong.');
  expect((await project.exits(0, 'diff')).stdout).toContain('b/half');
});
