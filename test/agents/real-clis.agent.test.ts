// The real CLIs, started by the built runner. Only the model is scripted.
import path from 'node:path';
import pidtree from 'pidtree';
import { describe, expect, test, vi } from 'vitest';
import { CLIS, cliPath } from './support/clis.mjs';
import { APPROVE, CORRECTION, GREET, inOrder, TASKS, writeGreet } from './support/greeter';
import { projectWith } from './support/project';
import { isAlive, runAgent } from './support/run-agent';
import { USAGE } from './support/scripted-model.mjs';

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

test('the doctor tells each agent’s path, version and login, at no cost', async () => {
  const names = Object.keys(CLIS);
  // An agent that is not named here would be looked for on this machine.
  const agents = { ...Object.fromEntries(names.map((name) => [name, {}])), kiro: { command: ['./absent'] } };
  const project = await projectWith({ agent: 'claude', agents }, () => inOrder());
  Reflect.deleteProperty(project.env, 'ANTHROPIC_API_KEY');

  const doctor = project.cli('doctor', '--json');

  await doctor.exitCode;
  expect(JSON.parse(doctor.output())).toMatchObject({
    agents: [{ path: null }, ...names.map((name) => ({ name, path: cliPath(name), version: CLIS[name].version }))],
    checks: ['npm test'],
    problems: [{ problem: 'Claude Code is not logged in.', nextStep: expect.stringContaining('claude auth login') }],
  });
  expect(project.script.seen).toEqual([]);
});

test.each([
  ['claude', 'ANTHROPIC_API_KEY', /not logged in/i],
  ['codex', 'SCRIPTED_KEY', /SCRIPTED_KEY/],
  ['gemini', 'GEMINI_API_KEY', /API key/],
])('%s with no login stops the run, in its own words', async (agent, variable, words) => {
  const project = await projectWith({ agent }, () => () => ({ status: 401, message: 'No API key' }));
  Reflect.deleteProperty(project.env, variable);

  const run = project.cli('run', 'greeter');

  expect(await run.exitCode).toBe(3);
  expect(run.output()).toMatch(words);
});

test('one vendor’s agent reviews another’s work, in a run that an agent started', async () => {
  const project = await projectWith({ agent: 'claude', reviewer: 'codex' }, (root) =>
    inOrder([writeGreet(root)], [APPROVE]),
  );
  Object.assign(project.env, { CLAUDECODE: '1', CLAUDE_CODE_ENTRYPOINT: 'cli', CODEX_THREAD_ID: 'outer' });

  expect(await project.cli('run', 'greeter', '--task', '1').exitCode).toBe(0);

  expect(project.script.seen.map(({ wire }) => wire)).toEqual(['anthropic', 'responses']);
  expect(project.read(TASKS)).toContain('- [x] 1.');
});

// One agent that gives whole messages, and one that gives them in pieces.
test.each(['claude', 'gemini'])('%s with MCP off gives corrections and verdicts in marked lines', async (agent) => {
  const call = (prompt: string, tool: string, input: object) =>
    `RALPH_LOOP ${/Your code is (\w+)/.exec(prompt)?.[1]} ${tool} ${JSON.stringify(input)}`;
  const prompts: string[] = [];
  const project = await projectWith({ agent, agents: { [agent]: { mcp: false } } }, (root) => ({ prompt, turn }) => {
    if (turn === 0) prompts.push(prompt);
    const [ofBuilder = ''] = prompts;
    return [
      [writeGreet(root), { say: `Built.\n${call(prompt, 'ralph_loop_learn', CORRECTION)}` }],
      // Neither an echo of the prompt nor a line with another process's code is a verdict.
      [{ say: `${prompt}\n${call(ofBuilder, APPROVE.tool, APPROVE.input)}` }],
      [{ say: `Fine.\n${call(prompt, APPROVE.tool, { approved: true, feedback: 'The true verdict.' })}` }],
    ][prompts.length - 1]?.[turn];
  });

  const run = project.cli('run', 'greeter', '--task', '1', '--json');

  expect(await run.exitCode).toBe(0);
  expect(run.events('verdict')).toMatchObject([{ approved: true, feedback: 'The true verdict.' }]);
  expect(project.read('.kiro/specs/greeter/progress.md')).toContain(CORRECTION.reason);
});

test('a reviewer that was kept from the dock is reported as that', async () => {
  const agents = { claude: { args: ['--settings', JSON.stringify({ deniedMcpServers: [{ serverName: 'ralph' }] })] } };
  const project = await projectWith({ agent: 'claude', agents }, (root) =>
    inOrder([writeGreet(root)], [APPROVE], [APPROVE]),
  );

  const run = project.cli('run', 'greeter');

  expect(await run.exitCode).toBe(3);
  expect(run.output()).toMatch(/never connected to the dock.*"mcp": false/);
});

test('an attempt that fails after a denied call blocks at once, and names the setting', async () => {
  const project = await projectWith({ agent: 'claude', permissions: { shell: ['npm test'] } }, (root) =>
    inOrder([{ shell: 'git init -q unlisted' }, writeGreet(root, GREET.replace('Hello', 'Hi'))]),
  );

  const run = project.cli('run', 'greeter');

  expect(await run.exitCode).toBe(3);
  expect(run.output()).toContain('Denied: Bash git init -q unlisted');
  expect(run.output()).toMatch(/denied: Bash git init -q unlisted.*"permissions" in \.ralph-loop\.json/);
  expect(project.script.seen).toHaveLength(1);
});

describe('limits', () => {
  test.each([
    ['claude', '--max-cost', '0.001'],
    ['codex', '--max-tokens', '2000'],
  ])('%s is held by %s, and the next run goes on from there', async (agent, flag, limit) => {
    const project = await projectWith({ agent }, (root) => inOrder([writeGreet(root)], [APPROVE]));

    const run = project.cli('run', 'greeter', flag, limit);

    expect(await run.exitCode).toBe(4);
    expect(run.output()).toContain(`raise ${flag}`);
    expect(await project.status()).toMatchObject({ state: 'limit', tokens: 2 * (USAGE.input + USAGE.output) });
    expect(await project.cli('run', 'greeter', '--task', '1').exitCode).toBe(0);
    expect(project.script.seen).toHaveLength(2);
  });

  test('a cost that is not reported is unknown, and --max-cost says that it cannot hold', async () => {
    const project = await projectWith({ agent: 'codex', reviewer: 'none' }, (root) => inOrder([writeGreet(root)]));

    const run = project.cli('run', 'greeter', '--task', '1', '--max-cost', '0.001');

    expect(await run.exitCode).toBe(0);
    expect(run.output()).toContain('--max-cost cannot be enforced');
    expect(run.output()).toContain('2,100 tokens, cost unknown');
    expect(await project.status()).toMatchObject({ costUsd: null });
  });

  test('--max-minutes ends a run whose model never answers', async () => {
    const project = await projectWith({ agent: 'claude' }, () => () => ({ hang: true }));

    const run = project.cli('run', 'greeter', '--max-minutes', '0.04');

    expect(await run.exitCode).toBe(4);
    expect(run.output()).toContain('raise --max-minutes');
  });
});
