import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import fc from 'fast-check';
import { expect, onTestFinished, test } from 'vitest';
import { launch } from '../../src/git/launcher';

const HOSTILE = ["'", '"', '\\', '\n', '$(exit 9)', '`exit 9`', '%s', '-v', '; exit 9', ' ', '*', '}', '한', '\\0'];
const word = fc.array(fc.constantFrom(...HOSTILE), { maxLength: 5 }).map((parts) => parts.join(''));

test('arguments, variables, folders and input arrive as they are, whatever they hold', async () => {
  const base = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), 'ralph-loop-launch-')));
  onTestFinished(() => fs.rmSync(base, { recursive: true }));

  const property = fc.asyncProperty(word, word, word, fc.uint8Array(), async (argument, value, name, bytes) => {
    const cwd = path.join(base, `in ${name}.`);
    fs.mkdirSync(cwd, { recursive: true });
    const command = ['sh', '-c', 'cat; printf "%s|%s|%s" "$0" "$VALUE" "$PWD" >&2; exit 3', `=${argument}`];

    const ended = await launch({ command, cwd, env: { VALUE: value }, input: Buffer.from(bytes) });

    expect(ended).toEqual({ code: 3, stdout: Buffer.from(bytes), stderr: `=${argument}|${value}|${cwd}` });
  });

  await fc.assert(property, { seed: 3, numRuns: 200 });
});

test('a missing program or folder fails that command alone, and a killed shell is replaced', async () => {
  const run = (command, cwd = os.tmpdir()) => launch({ command, cwd, env: { A: '' } });

  expect(await run(['no-such-program'])).toMatchObject({ code: 127, stderr: expect.stringContaining('not found') });
  expect((await run(['true'], '/no/such/folder')).code).not.toBe(0);
  await expect(run(['sh', '-c', 'kill -9 $PPID'])).rejects.toThrow('its shell ended');
  expect((await run(['seq', '100000'])).stdout.toString().split('\n')).toHaveLength(100_001);
});
