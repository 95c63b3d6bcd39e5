// Rule 17, and denied calls, with a stand-in that prints Claude Code's records.
import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { projectWith } from '../support';

/** Each start of the stand-in writes a file, and ends with the next of these results. The last is repeated. */
function projectWhoseAgentEnds(results, config = {}) {
  const project = projectWith({
    config: { agent: 'claude', agents: { claude: { command: ['stand-in'] } }, reviewer: 'none', ...config },
  });
  const script = `#!/usr/bin/env node
    const fs = require('fs'), prompts = process.env.STAGE + '/prompts';
    if (!process.argv.includes('-p')) process.exit(0);
    fs.appendFileSync(prompts, JSON.stringify(fs.readFileSync(0, 'utf8')) + '\\n');
    const count = fs.readFileSync(prompts, 'utf8').trim().split('\\n').length, results = ${JSON.stringify(results)};
    const { red, ...result } = results[count - 1] ?? results.at(-1);
    fs.writeFileSync('work', String(count));
    red ? fs.writeFileSync('red', '') : fs.rmSync('red', { force: true });
    console.log(JSON.stringify({ type: 'result', subtype: 'success', ...result }));`;
  fs.writeFileSync(path.join(project.bin, 'stand-in'), script, { mode: 0o755 });
  const prompts = () => fs.readFileSync(path.join(project.stage, 'prompts'), 'utf8').trim().split('\n');
  return { project, prompts };
}

const UNKNOWN = { is_error: true, result: 'API Error: something that no one has seen' };
const QUICK = { maxAttempts: 1, timeouts: { backoff: 0.01 } };

test('an error that no rule knows costs no attempt if it passes', async () => {
  const { project } = projectWhoseAgentEnds([UNKNOWN, UNKNOWN, {}], QUICK);

  await project.exits(0, 'run');

  expect(await project.status()).toMatchObject({ iterations: 1, tasks: [{ attempts: 1 }] });
});

test.each([
  ['stays', UNKNOWN, 4],
  ['refuses the request', { ...UNKNOWN, api_error_status: 400 }, 1],
])('one that %s fails the attempt', async (_, result, starts) => {
  const { project, prompts } = projectWhoseAgentEnds([result], QUICK);

  expect((await project.exits(3, 'run')).stderr).toContain('something that no one has seen');
  expect(prompts()).toHaveLength(starts);
});

test('a denial that is not the person’s own takes no retry away, and the next builder is told of it', async () => {
  const permission_denials = [{ tool_name: 'Write', tool_input: { file_path: '/etc/motd' } }];
  const { project, prompts } = projectWhoseAgentEnds([{ red: true, permission_denials }, {}], {
    permissions: { shell: ['npm test'] },
  });

  await project.exits(0, 'run');

  expect(prompts()[1]).toMatch(/were denied.*Write \/etc\/motd/);
});
