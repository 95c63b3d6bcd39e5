// Stands in for kiro-cli, which cannot be installed from a registry. It follows Kiro's documentation and other
// clients' recordings, and refuses what the real one is reported to refuse. KIRO_SCENE, as JSON, says what it does:
//   version, signedOut, engines (those that can run), noHttp
//   calls   tool calls, each { kind, title, input, writes }, for which it asks permission
//   say, error, stopReason, hang
// It appends its arguments and each message that it gets to the file KIRO_LOG.
import fs from 'node:fs';
import readline from 'node:readline';

const scene = {
  version: '3.2.0',
  engines: ['v2', 'v3'],
  calls: [],
  say: 'Done.',
  ...JSON.parse(process.env.KIRO_SCENE),
};
const args = process.argv.slice(2);
const option = (name) => (args.includes(name) ? args[args.indexOf(name) + 1] : undefined);
const log = (entry) => fs.appendFileSync(process.env.KIRO_LOG, `${JSON.stringify(entry)}\n`);
const print = (value) => fs.writeSync(1, `${JSON.stringify(value)}\n`);
const pieces = (scene.say.match(/.{1,4}/gs) ?? []).map((text) => ({
  sessionUpdate: 'agent_message_chunk',
  content: { type: 'text', text },
}));

function refuse(message) {
  console.error(`error: ${message}`);
  process.exit(1);
}

log({ args });
if (args[0] === '--version') console.log(`kiro-cli ${scene.version}`);
else if (args[0] === 'whoami') whoami();
else if (args[0] === 'chat') headless();
else if (args[0] === 'acp') acp(option('--agent-engine'));
else refuse('unrecognized subcommand');

function whoami() {
  print(scene.signedOut ? { account: null } : { accountType: 'BuilderId', email: 'someone@example.com' });
  process.exitCode = scene.signedOut ? 1 : 0;
}

function headless() {
  if (!args.includes('--no-interactive') || option('--output-format') !== 'stream-json') refuse('needs a terminal');
  log({ prompt: fs.readFileSync(0, 'utf8') });
  if (scene.error) refuse(scene.error.message);
  const trusted = args.find((arg) => arg.startsWith('--trust-tools='))?.split(/[=,]/) ?? [];
  const update = (update) => print({ type: 'sessionUpdate', data: { update } });
  print({ type: 'runStarted', data: {} });
  scene.calls.forEach(({ kind, title, writes }, n) => {
    const allowed = trusted.includes({ edit: 'write', execute: 'shell' }[kind] ?? kind);
    update({ sessionUpdate: 'tool_call', toolCallId: `call-${n}`, kind, title });
    if (allowed && writes) fs.writeFileSync(writes, '');
    update({ sessionUpdate: 'tool_call_update', toolCallId: `call-${n}`, status: allowed ? 'completed' : 'failed' });
  });
  pieces.forEach(update);
  print({ type: 'metadata', data: { meteringUsage: [{ unit: 'credit', value: 0.5 }] } });
  print({ type: 'runFinished', data: { status: 'success', finalText: scene.say, finalTextTruncated: false } });
}

function acp(engine) {
  const v3 = engine === 'v3';
  if (!scene.engines.includes(engine)) refuse(`the engine ${engine} is not supported on this machine`);
  if (v3 && args.some((arg) => /^--(model|agent$|trust-)/.test(arg))) refuse('unexpected argument');
  if (v3) console.error('INFO rate limiter ready');

  const send = (message) => print({ jsonrpc: '2.0', ...message });
  const update = (update) => send({ method: 'session/update', params: { sessionId: 's', update } });
  const waiting = new Map();
  let serial = 0;
  // V3 counts from 0, so its ids meet the client's.
  const ask = (method, params) =>
    new Promise((resolve) => {
      const id = v3 ? serial++ : `request-${serial++}`;
      waiting.set(id, resolve);
      send({ id, method, params });
    });
  const [allow, always, reject] = v3
    ? ['accept', 'always-accept', 'reject']
    : ['allow_once', 'allow_always', 'reject_once'];
  const options = [
    { optionId: always, name: 'Always', kind: 'allow_always' },
    { optionId: allow, name: 'Yes', kind: 'allow_once' },
    { optionId: reject, name: 'No', kind: 'reject_once' },
  ];

  async function call({ kind, title, input, writes, _meta }, toolCallId) {
    update({ sessionUpdate: 'tool_call', toolCallId, kind, title, rawInput: input });
    const params = { sessionId: 's', toolCall: { toolCallId, title }, options, _meta };
    const allowed = (await ask('session/request_permission', params)).result.outcome.optionId === allow;
    if (allowed && writes) fs.writeFileSync(writes, '');
    update({ sessionUpdate: 'tool_call_update', toolCallId, status: allowed ? 'completed' : 'failed' });
  }

  let cancel;
  const methods = {
    initialize: () => ({ protocolVersion: 1, agentCapabilities: { mcpCapabilities: { http: !scene.noHttp } } }),
    'session/new'({ mcpServers }) {
      if (mcpServers.some(({ headers }) => !Array.isArray(headers))) process.exit(0);
      return { sessionId: 's', ...(v3 ? { configOptions: [{ id: 'model' }] } : { models: { availableModels: [] } }) };
    },
    [v3 ? 'session/set_config_option' : 'session/set_model']: () => ({}),
    'session/cancel': () => cancel({ stopReason: 'cancelled' }),
    async 'session/prompt'() {
      if (v3 && option('--auth-method') !== 'cli') throw { code: -32603, message: 'The client gave no access token' };
      await ask('_kiro/new_in_the_next_version', {});
      send({ id: 'never-asked', result: {} });
      update({ sessionUpdate: 'new_in_the_next_version' });
      if (scene.error) throw scene.error;
      for (const [n, step] of scene.calls.entries()) await call(step, `call-${n}`);
      pieces.forEach(update);
      if (scene.hang) return new Promise((resolve) => (cancel = resolve));
      const summary = { kind: 'turn_completion', promptTurnSummaries: [{ unit: 'credit', usage: 0.25 }] };
      const meteringUsage = [0.125, 0.125].map((value) => ({ unit: 'credit', value }));
      if (v3) update({ sessionUpdate: 'session_info_update', _meta: { kiro: summary } });
      else send({ method: '_kiro.dev/metadata', params: { meteringUsage } });
      return { stopReason: scene.stopReason ?? 'end_turn' };
    },
  };

  readline.createInterface({ input: process.stdin }).on('line', async (line) => {
    const { id, method, params, ...reply } = JSON.parse(line);
    log({ method, params, ...reply });
    if (method === undefined) return waiting.get(id)(reply);
    try {
      if (!methods[method]) throw { code: -32601, message: 'Method not found' };
      const result = await methods[method](params);
      if (id !== undefined) send({ id, result });
    } catch (error) {
      send({ id, error });
    }
  });
}
