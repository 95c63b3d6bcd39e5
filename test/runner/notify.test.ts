import { expect, test } from 'vitest';
import { gate, projectWith, reject } from '../support';

const notify = 'echo "$RALPH_LOOP_EVENT|$RALPH_LOOP_SPEC|$RALPH_LOOP_MESSAGE" >> "$STAGE/sent"';
const sent = (project) => project.read(`${project.stage}/sent`);

test('it is told when a task awaits review and when the run ends', async () => {
  const project = projectWith({ config: { notify, mode: 'manual' } });
  const run = project.start('run');
  await project.recorded('review-requested');
  await project.exits(0, 'approve');
  await run.ended;

  expect(sent(project)).toMatch(/^awaiting-review\|shop\|Task 1 .*\ncomplete\|shop\|Every task is ticked\.\n$/);
});

test("an agent's words reach it as text", async () => {
  const question = 'BLOCKED: "; touch pwned; $(touch pwned) `touch pwned`';
  const project = projectWith({ config: { notify }, script: { builder: [reject(question)] } });

  await project.exits(3, 'run');

  expect(sent(project)).toContain(question.replace('BLOCKED: ', ''));
  expect(project.read('pwned')).toBeNull();
});

test('it is not told of a stop by the person', async () => {
  const project = projectWith({ config: { notify }, script: { builder: [gate('build')] } });
  const run = project.start('run');
  await project.reached('build');

  expect((await run.kill('SIGINT')).code).toBe(130);
  expect(sent(project)).toBeNull();
});

test('its failure is a warning, and what it starts is ended', async () => {
  const project = projectWith({ config: { notify: 'sleep 600 & exit 7' } });

  const { stdout } = await project.exits(0, 'run');

  expect(stdout).toMatch(/notify command failed \(exit code 7\)[^]*DONE<\/promise>\n$/);
  expect(project.processes()).toEqual([]);
});
