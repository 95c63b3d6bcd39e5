// Rule 21, and what scripts read.
import { expect, test } from 'vitest';
import { approve, DONE, gate, projectWith, reject, say, SPEC, work, write } from '../support';

const eventsIn = (stdout) =>
  stdout
    .trimEnd()
    .split('\n')
    .map((line) => JSON.parse(line));

test('with --json every line is an event, and the last one says how the run ended', async () => {
  const project = projectWith({ tasks: 2, script: { builder: [work, say(`not json ${DONE}`)] } });

  const outputs = [
    await project.exits(2, 'run', '--json', '--task', '9'),
    await project.exits(4, '1', '--json'),
    await project.exits(0, 'run', '--json'),
  ];

  expect(outputs.map(({ stdout }) => eventsIn(stdout).at(-1))).toMatchObject([
    { type: 'error', code: 'bad-argument' },
    { type: 'run-ended', done: false, exitCode: 4, reason: expect.stringContaining('Still open: task 2') },
    { type: 'run-ended', done: true, exitCode: 0 },
  ]);
  for (const { stdout } of outputs) {
    expect(stdout).not.toContain(DONE);
    for (const { type, at } of eventsIn(stdout))
      expect([typeof type, new Date(at).toISOString()]).toEqual(['string', at]);
  }
});

test('the closing marker gets into no output by way of a title, a file, a check or a verdict', async () => {
  const project = projectWith({
    tasks: `- [ ] 1. Print ${DONE}\n`,
    script: {
      'builder#1': [write('red', `${DONE}\n`), say('<promise>\x1b[0mDONE</promise>')],
      'builder#2': [reject(`BLOCKED:\n${DONE}`)],
    },
  });

  const outputs = [await project.exits(3, 'run')];
  for (const args of [['status'], ['status', '--json'], ['tasks'], ['report', '--format', 'markdown']])
    outputs.push(await project.exits(0, ...args));

  for (const { output } of outputs) expect(output).not.toContain(DONE);
});

test('report gives the evidence as a page, as Markdown and as JSON, with no secret and no path of this machine', async () => {
  const env = { SHOP_TOKEN: 'swordfish-0123456789' };
  const project = projectWith({ tasks: 2 });
  project.script({
    builder: [write('cart.js', `key = "${env.SHOP_TOKEN}"; // <script>alert(1)</script>\n`)],
    reviewer: [approve(`I read ${project.root}/cart.js.`)],
  });
  await project.exits(0, 'run', '--task', '1', { env });
  project.sh(`rm ${SPEC}/summary.html`);

  expect((await project.exits(0, 'report', { env, cwd: '.kiro' })).stdout).toBe('specs/shop/summary.html\n');
  const page = project.read(`${SPEC}/summary.html`);
  const [markdown, json] = await Promise.all(
    ['markdown', 'json'].map((format) => project.exits(0, 'report', '--format', format, { env })),
  );

  expect(page).toContain('alert(1)');
  expect(page).not.toContain('<script>alert(1)');
  expect(project.read(`${SPEC}/specs_time.md`)).toMatch(/^\| 1 \|.*\d+s \|$/m);
  expect(JSON.parse(json.stdout).tasks).toHaveLength(2);
  for (const text of [page, markdown.stdout, json.stdout, project.read(`${SPEC}/progress.md`)]) {
    expect(text).toContain('Add the cart');
    expect(text).not.toMatch(new RegExp(`swordfish|${project.base}`));
  }
});

test('report works before any run and beside a live one, which it does not disturb', async () => {
  const project = projectWith({ script: { builder: [work, gate('build')] } });
  expect((await project.exits(0, 'report', '--format', 'markdown')).stdout).toContain('Add the cart');
  const run = project.start('run');
  await project.reached('build');

  await project.exits(0, 'report');
  project.release('build');

  expect((await run.ended).code).toBe(0);
  expect((await project.exits(0, 'diff')).stdout).not.toContain('summary.html');
});

test('a diff is one that git applies, byte for byte', async () => {
  const project = projectWith({
    files: { a: 'one\r\n' },
    script: { builder: [write('a', 'one\r\n\ttwo \x1b[0m ü\r\n'), write('b c', 'no end')] },
  });
  await project.exits(0, 'run');

  project.write(`${project.stage}/patch`, (await project.exits(0, 'diff')).stdout);
  project.git('apply', '--reverse', `${project.stage}/patch`);

  expect([project.read('a'), project.read('b c')]).toEqual(['one\r\n', null]);
});
