import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { NO_USAGE } from '../../src/core/usage';
import { DOCK, isAlive, runAgent, script, temporaryFolder } from './support/run-agent';

const HANG = 'setInterval(() => {}, 1000)';
const run = (source: string, request = {}) => runAgent('mine', { command: script(source) }, request);

test('it gets the prompt on its input, and each line that it prints is shown', async () => {
  const ran = await run(`process.stdin.pipe(process.stdout)`, { prompt: 'Größe\n\u001b[31mred\u001b[0m\nno line end' });

  expect(ran.shown).toEqual(['text: Größe', 'text: red', 'text: no line end']);
  expect(ran).toMatchObject({ outcome: 'finished', message: 'Größe\nred\nno line end', usage: NO_USAGE });
});

test('it gets the arguments and variables of the config, but not the marks of an agent around the runner', async () => {
  const source = `const { MINE, KEPT, CLAUDECODE } = process.env; console.log(process.argv[1], MINE, KEPT, CLAUDECODE)`;
  const config = { command: script(source), args: ['--fast'], env: { MINE: 'a' } };

  const ran = await runAgent('mine', config, { env: { KEPT: 'b', CLAUDECODE: '1' } });

  expect(ran.message).toBe('--fast a b undefined');
});

test('the token reaches it, but is never shown', async () => {
  const ran = await run(`console.log('token', process.env.RALPH_LOOP_MCP_TOKEN); process.exitCode = 1`);

  expect(ran.shown).toEqual(['text: token [token]']);
  expect(ran.message).not.toContain(DOCK.token);
});

test('only exit 75 is a rate limit, whatever it prints', async () => {
  const talk = `console.log('429 Too Many Requests'); console.error('rate limit: not logged in');`;

  expect((await run(`process.exitCode = 75`)).outcome).toBe('rate-limited');
  expect((await run(talk)).outcome).toBe('finished');
  expect((await run(`${talk} process.exitCode = 1`)).outcome).toBe('failed');
});

test('a failure gives the exit code and the last lines, within bounds', async () => {
  const ran = await run(`for (let n = 1; n <= 500; n++) console.error('x'.repeat(300), n); process.exitCode = 3`);

  expect(ran.message).toMatch(/^mine exited with code 3\. Its last lines:\n.* 500$/s);
  expect(ran.message.length).toBeLessThanOrEqual(4000);
});

test('a long last line is whole in the answer', async () => {
  expect((await run(`console.log('VERDICT ' + 'x'.repeat(50_000))`)).answer).toBe(`VERDICT ${'x'.repeat(50_000)}\n`);
});

test.each([
  [{ timeoutMs: 300 }, 'mine timed out after 0.3 s (timeouts.agent).'],
  [{ silenceMs: 300 }, 'mine timed out: it was silent for 0.3 s (timeouts.silence).'],
])('the limit %o fails it', async (limit, message) => {
  expect(await run(HANG, limit)).toMatchObject({ outcome: 'failed', message });
});

test('a stop is an interruption even if it then exits 0, and ends what it started', async () => {
  const stop = new AbortController();
  const source = `
    process.on('SIGTERM', () => process.exit(0));
    console.log(child_process.spawn(process.execPath, ['-e', '${HANG}'], { detached: true }).pid);`;

  const ran = await run(source, { signal: stop.signal, onActivity: () => stop.abort() });

  expect(ran.outcome).toBe('interrupted');
  expect(isAlive(Number(ran.answer))).toBe(false);
});

test('one that hangs after its verdict is ended, and has finished', async () => {
  const verdict = new AbortController();

  const ran = await run(`console.log('Docked.'); ${HANG}`, {
    finished: verdict.signal,
    onActivity: () => verdict.abort(),
  });

  expect(ran).toMatchObject({ outcome: 'finished', message: 'Docked.' });
});

test('a program that cannot start is fatal', async () => {
  const program = path.join(temporaryFolder(), 'agent');
  fs.writeFileSync(program, '#!/no/such/interpreter\n', { mode: 0o755 });

  const ran = await runAgent('mine', { command: [program] });

  expect(ran).toMatchObject({ outcome: 'fatal', message: expect.stringContaining(`Cannot start "${program}"`) });
});
