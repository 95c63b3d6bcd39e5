// The real CLIs on an ordinary machine: default permissions, a company's proxy and a connection that drops.
import { once } from 'node:events';
import fs from 'node:fs';
import { createServer } from 'node:http';
import path from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { CLIS } from './support/clis.mjs';
import { APPROVE, GREET, inOrder, writeGreet } from './support/greeter';
import { projectWith } from './support/project';
import { temporaryFolder } from './support/run-agent';

/** Resolves to the variables that point at a proxy which refuses everything, and to the hosts that it was asked for. */
async function refusingProxy() {
  const asked: string[] = [];
  const server = createServer((request, response) => {
    asked.push(request.url ?? '');
    response.writeHead(503).end();
  });
  server.on('connect', (request, socket) => {
    asked.push(request.url ?? '');
    socket.on('error', () => undefined).end('HTTP/1.1 503 Service Unavailable\r\n\r\n');
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  const url = `http://127.0.0.1:${server.address().port}`;
  return { asked, env: { HTTP_PROXY: url, HTTPS_PROXY: url, http_proxy: url, https_proxy: url } };
}

test.each(Object.keys(CLIS))(
  '%s does everyday things, retries after a red check and docks, behind a proxy',
  async (agent) => {
    const [scratch, proxy] = [temporaryFolder(), await refusingProxy()];
    const project = await projectWith({ agent }, (root) => {
      const everyday = [
        path.join(scratch, 'note.txt'),
        path.join(root, '.npmrc'),
        path.join(root, '.vscode/settings.json'),
      ];
      const first = [{ shell: 'ls /usr/share' }, ...everyday.map((write) => ({ write, content: '\n' }))];
      return inOrder(
        [...first, writeGreet(root, GREET.replace('Hello', 'Hi'))],
        [{ shell: 'rm greet.js' }, writeGreet(root)],
        [APPROVE],
      );
    });
    Object.assign(project.env, proxy.env);
    // Copilot's file tool makes no folder.
    fs.mkdirSync(path.join(project.root, '.vscode'));

    const run = project.cli('run', 'greeter', '--task', '1', '--json');

    expect(await run.exitCode).toBe(0);
    expect(run.events('attempt-failed')).toMatchObject([{ failure: { kind: 'checks' } }]);
    expect(run.events('agent-ended').flatMap(({ denied }) => denied)).toEqual([]);
    expect(['.npmrc', '.vscode/settings.json'].filter(project.has)).toHaveLength(2);
    // Gemini CLI's own file tool keeps to the project.
    expect(fs.readdirSync(scratch)).toEqual(agent === 'gemini' ? [] : ['note.txt']);
    expect(proxy.asked.filter((target) => target.includes('127.0.0.1'))).toEqual([]);
  },
);

test('a reply to Claude Code that is cut half way costs no attempt', async () => {
  const config = { agent: 'claude', reviewer: 'none', maxAttempts: 1, timeouts: { backoff: 0.1 } };
  const project = await projectWith(config, (root) => {
    let starts = 0;
    return ({ turn }) => {
      starts += Number(turn === 0);
      if (turn === 0) return writeGreet(root);
      return starts === 1 ? { say: 'I have', cut: true } : undefined;
    };
  });

  const run = project.cli('run', 'greeter', '--task', '1', '--json');

  expect(await run.exitCode).toBe(0);
  expect(run.events('agent-ended').map(({ outcome }) => outcome)).toEqual(['rate-limited', 'finished']);
});
