// Cases that the recordings lack, with a few lines of JavaScript in the place of the real CLI.
import { afterEach, describe, expect, test, vi } from 'vitest';
import { failureOf } from '../../src/agents/output/failure';
import { Transcript } from '../../src/agents/output/transcript';
import { DOCK, runAgent, script } from './support/run-agent';

const HANG = 'setInterval(() => {}, 1000);';
const print = (...events: object[]): string =>
  events.map((event) => `console.log(${JSON.stringify(JSON.stringify(event))});`).join('');
const run = (agent: string, source: string, request = {}) => runAgent(agent, { command: script(source) }, request);

const assistant = (block: object) => ({ type: 'assistant', message: { content: [block] } });
const SUCCESS = { type: 'result', subtype: 'success', is_error: false };
const retry = (retry_delay_ms: number) => {
  return { type: 'system', subtype: 'api_retry', error_status: 529, error: 'overloaded', retry_delay_ms };
};

describe('Claude Code', () => {
  test('talk of a rate limit, by the model or a tool, is no rate limit', async () => {
    const words = 'API Error: 429 Too Many Requests';
    const output = { type: 'user', message: { content: [{ type: 'tool_result', is_error: true, content: words }] } };
    const talk = print(assistant({ type: 'text', text: words }), output);

    expect((await run('claude', talk + print(SUCCESS))).outcome).toBe('finished');
    expect((await run('claude', `${talk} process.exitCode = 1`)).outcome).toBe('failed');
  });

  test.each([1_900_000_000, 1_900_000_000_000])('a subscription’s limit lifts at %d', async (resetsAt) => {
    const limit = { type: 'rate_limit_event', rate_limit_info: { status: 'rejected', resetsAt } };
    const result = { ...SUCCESS, is_error: true, api_error_status: 429, result: "You've hit your limit" };

    const ran = await run('claude', print(limit, result));

    expect(ran).toMatchObject({ outcome: 'rate-limited', resetAt: '2030-03-17T17:46:40.000Z', message: result.result });
  });

  test('it is left to a short retry, but not to a long wait', async () => {
    expect((await run('claude', print(retry(500), SUCCESS))).outcome).toBe('finished');
    expect(await run('claude', print(retry(600_000)) + HANG)).toMatchObject({
      outcome: 'rate-limited',
      resetAt: expect.any(String),
    });
  });

  test('one that lingers after its result has finished, at an unknown cost', async () => {
    expect(await run('claude', print(SUCCESS) + HANG)).toMatchObject({ outcome: 'finished', usage: { costUsd: null } });
  });

  test('one that is cut off has its input counted, each reply once', async () => {
    const usage = { input_tokens: 800, cache_read_input_tokens: 200, output_tokens: 1 };
    const replies = ['a', 'a', 'b', 'a'].map((id) => ({ type: 'assistant', message: { id, usage } }));

    expect(await run('claude', print(...replies, retry(600_000)) + HANG)).toMatchObject({
      outcome: 'rate-limited',
      usage: { inputTokens: 2000, outputTokens: null, costUsd: null },
    });
  });

  test('a command of several lines that fails is shown in one short line', async () => {
    const call = assistant({ type: 'tool_use', id: 'a', name: 'Bash', input: { command: 'cd api\npytest\n' } });
    const result = { type: 'tool_result', tool_use_id: 'a', is_error: true, content: 'Exit code 1\n=== FAILURES ===' };

    const ran = await run('claude', print(call, { type: 'user', message: { content: [result] } }, SUCCESS));

    expect(ran.shown).toEqual(['tool: Bash cd api ↵ pytest', 'warning: Bash cd api ↵ pytest failed: Exit code 1']);
  });

  test('silence does not count during a tool call, and counts again after it', async () => {
    const call = print(assistant({ type: 'tool_use', id: 'a', name: 'Bash', input: { command: 'make' } }));
    const end = print({ type: 'user', message: { content: [{ type: 'tool_result', tool_use_id: 'a' }] } });
    // A shell, because it prints well within the limit even on a busy machine.
    const lines = (source: string): string => source.replace(/console\.log\((.*)\);/, 'echo $1;');
    const command = ['/bin/sh', '-c', `${lines(call)} sleep 3; ${lines(end)} echo after >&2; sleep 100`];

    const ran = await runAgent('claude', { command }, { silenceMs: 2000 });

    expect(ran.message).toBe('Claude Code timed out: it was silent for 2 s (timeouts.silence). Its last lines:\nafter');
  });

  test('a program that refuses to start is fatal, in its own words', async () => {
    const ran = await run('claude', `console.error("error: unknown option '--tools'"); process.exitCode = 1`);

    expect(ran).toMatchObject({ outcome: 'fatal', message: expect.stringContaining("unknown option '--tools'") });
  });
});

test('success that is reported only because of a timeout is a timeout', async () => {
  const onTheWayOut = `${print({ type: 'result', exitCode: 0 })} process.exit()`;

  const ran = await run('copilot', `process.on('SIGTERM', () => { ${onTheWayOut} }); ${HANG}`, { timeoutMs: 1000 });

  expect(ran).toMatchObject({ outcome: 'failed', message: expect.stringContaining('timed out') });
});

test('Codex is not started under a list of commands that it would ignore', async () => {
  const ran = await run('codex', '', { permissions: { shell: ['npm test'], network: true } });

  expect(ran).toMatchObject({ outcome: 'fatal', message: expect.stringContaining('permissions.shell') });
});

test.each(['claude', 'codex', 'copilot'])(
  '%s has the server only where MCP is on, and no token in sight',
  async (agent) => {
    const source = `
    const read = (arg) => (arg.endsWith('.json') && fs.existsSync(arg) ? fs.readFileSync(arg, 'utf8') : arg);
    console.error(process.argv.slice(1).map((arg) => read(arg.replace(/^@/, ''))).join('\\n'));`;

    const [on, off] = [await run(agent, source), await run(agent, source, { dock: null })];

    expect(on.shown.join('\n')).toContain(DOCK.url);
    expect(on.shown.join('\n')).not.toContain('[token]');
    expect(off.shown.join('\n')).not.toMatch(/ralph_loop|mcp_servers|mcpServers/);
  },
);

describe('an agent that does not say how long it waits', () => {
  afterEach(() => void vi.useRealTimers());
  const waiting = (): Transcript => {
    vi.useFakeTimers();
    const transcript = new Transcript({ cwd: '/repo', env: {}, onActivity: () => undefined });
    transcript.retry(failureOf('429 Too Many Requests'), null);
    vi.advanceTimersByTime(119_000);
    return transcript;
  };

  test('is given up after two minutes', () => {
    const transcript = waiting();
    expect(transcript.failure).toBeNull();
    vi.advanceTimersByTime(1000);
    expect(transcript.failure?.outcome).toBe('rate-limited');
  });

  test('is left alone once its model answers', () => {
    const transcript = waiting();
    transcript.say('Back.');
    vi.runAllTimers();
    expect(transcript.failure).toBeNull();
  });
});
