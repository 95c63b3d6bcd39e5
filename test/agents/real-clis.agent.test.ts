// What each of the real CLIs must do, started by the built runner. Only the model is scripted.
import path from 'node:path';
import pidtree from 'pidtree';
import { describe, expect, test, vi } from 'vitest';
import { cliPath } from './support/clis.mjs';
import { APPROVE, CORRECTION, GREET, inOrder, TASKS, writeGreet } from './support/greeter';
import { projectWith } from './support/project';
import { isAlive, runAgent } from './support/run-agent';

const FEEDBACK = 'greet.js has no comment that says what it returns.';
const KNOWN = expect.any(Number);

const eventually = (assertion: () => void) => vi.waitFor(assertion, { timeout: 120_000, interval: 100 });

/** `limit` is the kind of 429 on which the agent gives up soonest. */
const AGENTS = [
  { agent: 'claude', inputTokens: KNOWN, costUsd: KNOWN, limit: { retryAfter: 3600 } },
  { agent: 'codex', inputTokens: KNOWN, costUsd: null, limit: {} },
  { agent: 'gemini', inputTokens: KNOWN, costUsd: null, limit: { retryAfter: 3600 } },
  { agent: 'opencode', inputTokens: null, costUsd: KNOWN, limit: { headers: { 'retry-after-ms': 10 } } },
  { agent: 'copilot', inputTokens: KNOWN, costUsd: null, limit: { retryAfter: 3600 } },
];

describe.each(AGENTS)('$agent', ({ agent, inputTokens, costUsd, limit }) => {
  test('finishes a spec through a red check, a correction, a rejection and approval', async () => {
    const project = await projectWith({ agent }, (root) =>
      inOrder(
        [writeGreet(root, GREET.replace('Hello', 'Hi')), { shell: 'npm test' }],
        [{ shell: `echo "${GREET.trim()}" > greet.js` }, { tool: 'ralph_loop_learn', input: CORRECTION }],
        [
          { write: path.join(root, 'by-tool.txt'), content: 'x\n' },
          { shell: 'echo x > by-shell.txt' },
          { tool: 'ralph_loop_dock', input: { approved: false, feedback: FEEDBACK } },
        ],
        [{ shell: 'echo "// Returns a greeting." >> greet.js' }],
        [APPROVE],
        [{ write: path.join(root, 'part.js'), content: GREET.replace('Hello', 'Bye') }],
        [APPROVE],
      ),
    );

    const run = project.cli('run', 'greeter', '--json');

    expect(await run.exitCode).toBe(0);
    const [first, afterRed, review, afterRejection, , nextTask] = project.script.seen;
    expect(project.script.seen).toHaveLength(7);
    expect(first?.results[1]).toContain('Wrong greeting: Hi, Ada');
    expect(afterRed?.prompt).toContain('Wrong greeting: Hi, Ada');
    expect(review?.results).toHaveLength(3);
    expect([project.has('by-tool.txt'), project.has('by-shell.txt')]).toEqual([false, false]);
    expect(afterRejection?.prompt).toContain(FEEDBACK);
    expect(nextTask?.prompt).toContain(CORRECTION.reason);
    expect(project.read(TASKS).match(/\[x\]/g)).toHaveLength(2);
    expect(run.events('agent-ended')).toMatchObject(
      Array(7).fill({ outcome: 'finished', connected: true, usage: { inputTokens, costUsd } }),
    );
  });

  test('waits out a rate limit, at the cost of no attempt', async () => {
    let limited = true;
    const project = await projectWith(
      { agent, reviewer: 'none', timeouts: { backoff: 3600 } },
      (root) =>
        ({ turn }) => {
          return limited ? { status: 429, ...limit } : [writeGreet(root)][turn];
        },
    );

    const run = project.cli('run', 'greeter', '--task', '1', '--json');
    await eventually(() => expect(run.events('wait-started')).toHaveLength(1));
    limited = false;
    await project.cli('resume').exitCode;

    expect(await run.exitCode).toBe(0);
    expect(run.events('agent-ended')).toMatchObject([{ outcome: 'rate-limited' }, { outcome: 'finished' }]);
    expect(await project.status()).toMatchObject({ iterations: 1, tasks: [{ state: 'done', attempts: 1 }, {}] });
  });

  test('stops the run on a bad key', async () => {
    const refusal =
      agent === 'gemini' ? { status: 400, message: 'API key not valid.' } : { status: 401, message: 'Invalid API key' };
    const project = await projectWith({ agent }, () => () => refusal);

    const run = project.cli('run', 'greeter', '--json');

    expect(await run.exitCode).toBe(3);
    expect(run.events('agent-ended')).toMatchObject([
      { outcome: 'fatal', message: expect.stringMatching(/401|API key/) },
    ]);
  });

  test('leaves no process after a stop in the middle of a command', async () => {
    // Codex hands a long command back to its model, which must not then end the run.
    const project = await projectWith({ agent }, () => ({ turn }) => {
      return turn === 0 ? { shell: 'touch started; sleep 600; touch ended' } : { hang: true };
    });
    const run = project.cli('run', 'greeter', '--json');
    await eventually(() => expect(project.has('started')).toBe(true));
    const started = await pidtree(run.pid);

    await project.cli('stop').exitCode;

    expect(await run.exitCode).toBe(130);
    expect(started.length).toBeGreaterThanOrEqual(2);
    expect(started.filter(isAlive)).toEqual([]);
    expect(run.events('agent-ended')).toMatchObject([{ outcome: 'interrupted' }]);
  });

  test('keeps to narrower permissions, on the model that was asked for, without MCP', async () => {
    const project = await projectWith({ agent }, () =>
      inOrder([{ shell: 'touch listed' }, { shell: 'git init -q unlisted' }]),
    );
    const takesList = agent !== 'codex';
    const permissions = { shell: takesList && ['touch'], network: false };
    const model = { claude: 'claude-haiku-4-5', gemini: 'gemini-3.1-pro-preview' }[agent] ?? 'other';
    const request = { cwd: project.root, env: project.env, permissions, dock: null };

    const ran = await runAgent(
      agent,
      { command: [cliPath(agent)] },
      { ...request, model: agent === 'opencode' ? `scripted/${model}` : model },
    );

    expect(ran).toMatchObject({ outcome: 'finished', answer: 'Done.\n' });
    expect([project.has('listed'), project.has('unlisted')]).toEqual([takesList, false]);
    expect(ran.denied).toEqual(takesList ? [expect.stringContaining('git init -q unlisted')] : []);
    expect(project.script.seen[0]?.model).toContain(model);
  });
});
