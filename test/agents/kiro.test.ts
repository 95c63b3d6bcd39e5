// Kiro CLI, and through it any agent of the Agent Client Protocol, against a stand-in.
import fs from 'node:fs';
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import { describe, expect, test } from 'vitest';
import type { AgentRequest } from '../../src/agents/adapter';
import { DOCK, runAgent, temporaryFolder } from './support/run-agent';

const STAND_IN = [process.execPath, fileURLToPath(new URL('support/kiro-stand-in.mjs', import.meta.url))];
const READ = { kind: 'read', title: 'Reading a.ts', input: { path: 'a.ts' } };
const WRITE = { kind: 'edit', title: 'Creating written', input: { path: 'written' }, writes: 'written' };
const SHELL = { kind: 'execute', title: 'Running: npm test', input: { command: 'npm test' }, writes: 'ran' };

async function run(scene: object, request: Partial<AgentRequest> = {}, name = 'kiro', config = {}) {
  const file = path.join(temporaryFolder(), 'log');
  const env = { KIRO_SCENE: JSON.stringify(scene), KIRO_LOG: file };
  const ran = await runAgent(name, { command: STAND_IN, env, ...config }, request);
  const log = fs
    .readFileSync(file, 'utf8')
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
  return {
    ...ran,
    files: fs.readdirSync(ran.cwd).sort(),
    starts: log.filter(({ args }) => ['acp', 'chat'].includes(args?.[0])).map(({ args }) => args.join(' ')),
    sent: (method: string) => log.find((entry) => entry.method === method)?.params,
    log,
  };
}

describe.each([
  {
    version: '2.37.0',
    start: 'acp --agent-engine v2',
    dock: 'Running: @ralph/ralph_loop_dock',
    setModel: 'session/set_model',
  },
  {
    version: '3.2.0',
    start: 'acp --agent-engine v3 --auth-method cli',
    dock: '@ralph/ralph_loop_dock',
    setModel: 'session/set_config_option',
  },
])('version $version', ({ version, start, dock, setModel }) => {
  test('a builder edits and runs commands, and its credits are counted', async () => {
    const ran = await run({ version, calls: [WRITE, SHELL], say: 'It is built.\nAll green.' }, { model: 'opus' });

    expect(ran.starts).toEqual([start]);
    expect(ran.shown).toEqual(['edit: Edit written', 'tool: Shell npm test', 'text: It is built.', 'text: All green.']);
    expect(ran).toMatchObject({
      outcome: 'finished',
      files: ['ran', 'written'],
      usage: { credits: 0.25, costUsd: null },
    });
    expect(Object.values(ran.sent(setModel))).toContain('opus');
    expect(ran.sent('session/prompt').prompt).toEqual([{ type: 'text', text: 'Do the task.' }]);
    expect(ran.sent('session/new').mcpServers).toEqual([
      {
        type: 'http',
        name: 'ralph',
        url: DOCK.url,
        headers: [{ name: 'Authorization', value: `Bearer ${DOCK.token}` }],
      },
    ]);
  });

  test('a reviewer reads and docks, and is refused the rest', async () => {
    const disguised = { kind: 'execute', title: dock, writes: 'disguised' };
    const calls = [READ, WRITE, SHELL, disguised, { kind: 'other', title: dock }];

    const ran = await run({ version, calls }, { role: 'reviewer' });

    expect(ran).toMatchObject({ files: [], denied: ['Edit written', 'Shell npm test', `Shell ${dock}`] });
    expect(ran.shown.filter((line) => line.startsWith('tool'))).toEqual(['tool: Read a.ts', 'tool: ralph_loop_dock']);
  });
});

test('a builder is refused a file elsewhere, an unlisted command, a question and a stranger’s tool', async () => {
  const foreign = { kiro: { mcpTool: { identity: { serverName: 'mail', toolName: 'ralph_loop_dock' } } } };
  const calls = [
    { kind: 'edit', title: 'Creating', input: { path: '/elsewhere' } },
    { kind: 'execute', title: 'Running: make' },
    { kind: 'other', title: 'Shall I deploy?' },
    { kind: 'other', title: 'ralph_loop_dock', _meta: foreign },
    { ...WRITE, kind: undefined, _meta: { kiro: { consent: { capability: 'fs_write' } } } },
    SHELL,
  ];

  const ran = await run({ calls }, { permissions: { shell: ['npm test'], network: true } });

  expect(ran.denied).toEqual(['Edit /elsewhere', 'Shell Running: make', 'Shall I deploy?', 'ralph_loop_dock']);
  expect(ran.forbidden).toEqual(['Shell Running: make']);
  expect(ran.files).toEqual(['ran', 'written']);
});

test('a builder may start sub-agents, unless its permissions are narrowed', async () => {
  const calls = [
    { kind: 'other', title: 'Sub-agent', _meta: { kiro: { consent: { capability: 'subagent' } } } },
    { title: 'Spawning agent crew' },
  ];

  expect((await run({ calls })).denied).toEqual([]);
  expect((await run({ calls }, { permissions: { shell: false, network: true } })).denied).toHaveLength(2);
});

test('signed out, it is not started', async () => {
  const message = 'Kiro CLI is not logged in. Run "kiro-cli login", or set KIRO_API_KEY.';
  expect(await run({ signedOut: true })).toMatchObject({ outcome: 'fatal', message, starts: [] });
});

test.each([
  ['fatal', { code: -32000, message: 'Sorry', data: { errorType: 'SignInRequiredError' } }],
  ['fatal', { code: -32603, message: 'Internal error', data: 'You have reached your monthly usage limit' }],
  ['fatal', { code: -32603, message: 'Invalid model ID' }],
  ['rate-limited', { code: -32603, message: 'Internal error', data: 'ThrottlingException' }],
  ['failed', { code: -32603, message: 'Something else' }],
])('an error is %s: %o', async (outcome, error) => {
  const ran = await run({ error });

  expect(ran).toMatchObject({ outcome, message: expect.stringContaining(error.message) });
  expect(ran.starts).toHaveLength(1);
});

test('a refusal by the model fails the run', async () => {
  expect(await run({ stopReason: 'refusal' })).toMatchObject({
    outcome: 'failed',
    message: expect.stringContaining('refusal'),
  });
});

test('a stop cancels the prompt', async () => {
  const stop = new AbortController();

  const ran = await run({ say: 'Working.\n', hang: true }, { signal: stop.signal, onActivity: () => stop.abort() });

  expect(ran.outcome).toBe('interrupted');
  expect(ran.sent('session/cancel')).toEqual({ sessionId: 's' });
});

test('a machine that cannot run V3 gets V2', async () => {
  const ran = await run({ engines: ['v2'] });

  expect(ran.outcome).toBe('finished');
  expect(ran.starts.at(-1)).toBe('acp --agent-engine v2');
});

describe('where the protocol is not available', () => {
  test('a run that needs MCP is told the way to the headless mode', async () => {
    const message = expect.stringMatching(/agents\.kiro\.mcp to false.*not supported on this machine/s);
    expect(await run({ engines: [] })).toMatchObject({ outcome: 'fatal', message });
  });

  test('with MCP off a builder works headless', async () => {
    const ran = await run({ engines: [], calls: [WRITE, SHELL] }, { dock: null });

    expect(ran).toMatchObject({ outcome: 'finished', files: ['ran', 'written'], usage: { credits: 0.5 } });
    expect(ran.log).toContainEqual({ prompt: 'Do the task.' });
  });

  test('with MCP off a reviewer cannot write, and its answer is whole', async () => {
    const ran = await run(
      { engines: [], calls: [WRITE, SHELL], say: 'Fine.\nVERDICT yes' },
      { dock: null, role: 'reviewer' },
    );

    expect(ran).toMatchObject({ outcome: 'finished', files: [], answer: 'Fine.\nVERDICT yes\n' });
  });

  test('a headless run that is throttled is rate limited', async () => {
    expect((await run({ engines: [], error: { message: 'ThrottlingException' } }, { dock: null })).outcome).toBe(
      'rate-limited',
    );
  });
});

describe('any other agent of the protocol', () => {
  const config = { protocol: 'acp', args: ['acp', '--agent-engine', 'v2'] };

  test('needs only an entry in the config', async () => {
    expect(await run({ calls: [WRITE] }, {}, 'other', config)).toMatchObject({
      outcome: 'finished',
      files: ['written'],
    });
  });

  test('runs without MCP if it takes no server over HTTP, once it is told to', async () => {
    const message = expect.stringContaining('Set agents.other.mcp to false');
    expect(await run({ noHttp: true }, {}, 'other', config)).toMatchObject({ outcome: 'fatal', message });

    const ran = await run({ noHttp: true }, { dock: null }, 'other', config);
    expect([ran.outcome, ran.sent('session/new').mcpServers]).toEqual(['finished', []]);
  });
});
