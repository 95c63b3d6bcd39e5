// What the command line says about whether work can be trusted.
import { expect, test } from 'vitest';
import { approve, DONE, gate, projectWith, reject, remove, sh, TASKS, turns, work } from '../support';

const markdown = async (project) => (await project.exits(0, 'report', '--format', 'markdown')).stdout;

test('a ticked spec whose check has turned red is not done, in the run, the status and the report', async () => {
  const project = projectWith();
  await project.exits(0, 'run');
  expect(await project.status()).toMatchObject({ state: 'complete', done: true, reason: null });
  project.write('red', 'It broke.');

  const { stdout } = await project.exits(0, 'run');

  const { done, reason } = await project.status();
  expect((await project.exits(0, 'list')).stdout).toContain('1 of 1 task done, ticked, but a check is red');
  expect([done, reason]).toEqual([false, expect.stringContaining('a check is red: `! cat red')]);
  expect(stdout).toContain(reason);
  expect(stdout).not.toContain(DONE);
  expect(await markdown(project)).toMatch(/\*\*Ticked, but a check is red\.\*\* 1 of 1 task done\.\n/);
});

test("a running builder's ticks and tasks count neither in the status nor in the report", async () => {
  const tasks = '- [ ] 1. Cart\n  - [ ] 1.1 Model\n- [ ] 2. Prices\n';
  const cheat = sh(`sed -i 's/\\[ \\]/[x]/' ${TASKS}; echo '- [ ] 3. More' >> ${TASKS}`);
  const project = projectWith({ tasks, script: { builder: [cheat, gate('ticked')] } });
  project.start('run');
  await project.reached('ticked');

  const report = JSON.parse((await project.exits(0, 'report', '--json')).stdout);

  expect(JSON.parse((await project.exits(0, 'list', '--json')).stdout).specs).toMatchObject([{ tasks: 2, open: 2 }]);
  expect(await project.states()).toEqual(['running', 'open']);
  expect(report.tasks).toMatchObject([
    { standing: 'running', subtasks: [{ standing: 'running' }] },
    { standing: 'open' },
  ]);
});

test('a flag that a person accepted is named by approve, status, the end of the next run and the report', async () => {
  const files = { 'test/cart.test.js': "test('adds', () => {});\n" };
  const project = projectWith({ tasks: 2, files, script: { 'builder 1#1': [work, remove('test/cart.test.js')] } });
  await project.exits(3, 'run');

  const outputs = [await project.exits(0, 'approve'), await project.exits(0, 'run'), await project.exits(0, 'status')];

  for (const text of [...outputs.map(({ stdout }) => stdout), await markdown(project)])
    expect(text).toMatch(/approved with a flag: .*test\/cart\.test\.js[^]*before the reviewer had seen/);
  const { tasks } = await project.status();
  expect(tasks.map(({ concerns }) => concerns.map(({ kind }) => kind))).toEqual([
    ['flag-accepted', 'not-reviewed'],
    [],
  ]);
});

test.each(['answer', 'reject'])('a question that is settled with %s is nowhere a rejection', async (command) => {
  const project = projectWith({ script: { reviewer: turns([reject('BLOCKED: Which currency?')], [approve()]) } });
  const asked = await project.exits(3, 'run', '--max-attempts', '2');
  expect(asked.stderr).toContain('ralph-loop answer --feedback TEXT');

  const answered = await project.exits(0, command, '--feedback', 'Euros.');
  const finished = await project.exits(0, 'run');

  expect(answered.stdout).toContain('Continue the run: ralph-loop run --max-attempts 2');
  expect(project.prompts('builder')[1]).toContain('Euros.');
  const report = await markdown(project);
  expect(report).toMatch(/Question from the reviewer: Which currency\?\n.*Answered by a person: Euros\./);
  for (const text of [asked.output, answered.output, finished.output, report]) expect(text).not.toMatch(/rejected/i);
});

test('answer is refused where nothing was asked, and points to approve and reject', async () => {
  const project = projectWith({ config: { maxAttempts: 1 }, script: { reviewer: [reject('No.')] } });
  await project.exits(3, 'run');

  const { stdout } = await project.exits(2, 'answer', '--feedback', 'Euros.', '--json');

  expect(JSON.parse(stdout).nextSteps.map(({ type }) => type)).toEqual(['approve', 'reject']);
  expect(await project.states()).toEqual(['blocked']);
});

test('an approval that red checks refuse suggests --force as a typed step', async () => {
  const project = projectWith({ config: { maxAttempts: 1 }, script: { builder: [sh('echo broken > red')] } });
  await project.exits(3, 'run');

  const { stdout } = await project.exits(3, 'approve', '--json');

  expect(JSON.parse(stdout).nextSteps).toContainEqual(
    expect.objectContaining({ type: 'force', command: 'ralph-loop approve --force' }),
  );
});

test('the next step names the spec that was asked about, also before its first run', async () => {
  const project = projectWith({ files: { 'TODO.md': '- [ ] Tidy up\n' } });

  expect((await project.status('TODO.md')).nextStep).toBe('Start a run: ralph-loop run TODO.md');
});

test('the status and the report name the checks that DONE rests on', async () => {
  const project = projectWith();
  await project.exits(0, 'run');
  project.write('red', 'It broke.');

  await project.exits(0, 'run', '--check', 'true');

  for (const text of [(await project.exits(0, 'status')).stdout, await markdown(project)])
    expect(text).toContain('The latest checks: `true` passed.');
});

test('a review that a later run drops is a caution, and no report claims it', async () => {
  const project = projectWith({ script: { reviewer: [gate('reviewing')] } });
  project.start('run');
  await project.reached('reviewing');
  await project.exits(0, 'stop');

  await project.exits(0, 'run', '--reviewer', 'none');

  expect((await project.status()).tasks[0].cautions).toMatchObject([{ kind: 'review-dropped' }]);
  expect((await project.exits(0, 'status')).stdout).toContain('no reviewer');
  expect(await markdown(project)).not.toContain('reviewed by');
});

test('a command with no live run gives the next steps that the status gives', async () => {
  const project = projectWith({ tasks: 2, config: { maxAttempts: 1 }, script: { reviewer: [reject('No.')] } });
  await project.exits(3, 'run');
  const commandsAfter = async (...args) => {
    const { nextSteps } = JSON.parse((await project.exits(0, ...args, '--json')).stdout);
    expect(nextSteps).toEqual((await project.status()).nextSteps);
    return nextSteps.map(({ command }) => command);
  };

  expect(await commandsAfter('approve')).toEqual(['ralph-loop run']);
  expect(await commandsAfter('skip', '--task', '2')).toEqual(['ralph-loop run --task 2']);
  await project.exits(3, 'run', '--task', '2');
  expect(await commandsAfter('approve')).toEqual([]);
});

test('a tick that is taken out by hand shows at once, although the file is then as a run once read it', async () => {
  const project = projectWith({ tasks: 2, config: { maxAttempts: 1 }, script: { 'reviewer 2#1': [reject('No.')] } });
  await project.exits(3, 'run');
  const unticked = project.read(TASKS);
  await project.exits(0, 'approve');
  expect(await project.states()).toEqual(['done', 'done']);

  project.write(TASKS, unticked);

  expect(await project.states()).toEqual(['done', 'open']);
});
