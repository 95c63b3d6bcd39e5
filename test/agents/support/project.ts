// A small repository with a spec, in which the built CLI runs real agents on the scripted model.
import { execFileSync, spawn } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import readline from 'node:readline';
import { afterAll, beforeAll, onTestFailed, onTestFinished } from 'vitest';
import { agentEnv } from './agent-env.mjs';
import { cliPath } from './clis.mjs';
import { temporaryFolder } from './run-agent';
import { startScriptedModel } from './scripted-model.mjs';

export const TASKS = '.kiro/specs/greeter/tasks.md';
const FILES = {
  '.kiro/specs/greeter/requirements.md': `# Requirements

### Requirement 1

#### Acceptance Criteria

1. WHEN a name is given THEN greet SHALL return "Hello, " and the name
2. WHEN a name is given THEN part SHALL return "Bye, " and the name
`,
  [TASKS]: `# Implementation Plan

- [ ] 1. Write greet.js
  - _Requirements: 1.1_
- [ ] 2. Write part.js
  - _Requirements: 1.2_
`,
  'package.json': JSON.stringify({ private: true, scripts: { test: 'node check.js' } }),
  'check.js': `if (require('fs').existsSync('greet.js') && require('./greet')('Ada') !== 'Hello, Ada') {
  console.error('Wrong greeting: ' + require('./greet')('Ada'));
  process.exit(1);
}
`,
};

export interface ModelRequest {
  prompt: string;
  turn: number;
  results: string[];
  model: string;
  wire: string;
}
export type Script = (request: ModelRequest) => object | undefined;
export type Event = Record<string, unknown>;

/** Gives each fresh agent process the next list of steps. `seen` holds the last request of each. */
export function inOrder(...scenes: object[][]): Script & { seen: ModelRequest[] } {
  const seen: ModelRequest[] = [];
  const script: Script = (request) => {
    seen[request.turn === 0 ? seen.length : seen.length - 1] = request;
    return scenes[seen.length - 1]?.[request.turn];
  };
  return Object.assign(script, { seen });
}

/** Holds a copy of dist/, which a build may replace meanwhile, and the agents' home, which is slow to set up. */
let shared = '';
beforeAll(() => {
  shared = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), 'ralph-real-')));
  fs.cpSync(new URL('../../../dist', import.meta.url), path.join(shared, 'dist'), { recursive: true });
});
afterAll(() => fs.rmSync(shared, { recursive: true, force: true, maxRetries: 3 }));

/** `scriptFor` gets the project's folder, since agents' file tools want full paths. */
export async function projectWith<S extends Script>(
  config: { agent: string; reviewer?: string; agents?: Record<string, object> } & Record<string, unknown>,
  scriptFor: (root: string) => S,
) {
  const root = temporaryFolder();
  const script = scriptFor(root);
  const model = await startScriptedModel(script);
  onTestFinished(() => model.close());
  const names = [config.agent, config.reviewer ?? 'none'].filter((name) => name !== 'none');
  const env = Object.assign({}, ...names.map((name) => agentEnv(name, model.url, path.join(shared, 'home'))));
  const agents = Object.fromEntries(
    names.map((name) => [name, { command: [cliPath(name)], ...config.agents?.[name] }]),
  );

  const files = { ...FILES, '.ralph-loop.json': JSON.stringify({ mode: 'auto', ...config, agents }) };
  for (const [file, content] of Object.entries(files)) {
    fs.mkdirSync(path.dirname(path.join(root, file)), { recursive: true });
    fs.writeFileSync(path.join(root, file), content);
  }
  const author = ['-c', 'user.name=Test', '-c', 'user.email=test@example.com'];
  for (const args of [
    ['init', '-q'],
    ['add', '.'],
    [...author, 'commit', '-qm', 'Start'],
  ]) {
    execFileSync('git', args, { cwd: root, env });
  }
  return {
    root,
    env,
    script,
    has: (file: string) => fs.existsSync(path.join(root, file)),
    read: (file: string) => fs.readFileSync(path.join(root, file), 'utf8'),
    cli: (...args: string[]) => startCli(args, root, env),
  };
}

function startCli(args: string[], cwd: string, env: NodeJS.ProcessEnv) {
  const child = spawn(process.execPath, [path.join(shared, 'dist', 'cli.js'), ...args], { cwd, env, stdio: 'pipe' });
  const events: Event[] = [];
  let output = '';
  for (const stream of [child.stdout, child.stderr]) stream.on('data', (chunk) => (output += chunk));
  if (args[0] === 'run' && args.includes('--json')) {
    readline.createInterface({ input: child.stdout }).on('line', (line) => events.push(JSON.parse(line)));
  }
  const exitCode = new Promise<number | null>((resolve) => child.once('close', resolve));
  onTestFailed(() => console.error(`ralph-loop ${args.join(' ')}\n${output}`));
  onTestFinished(async () => {
    child.kill();
    await exitCode;
  });
  return {
    pid: child.pid ?? NaN,
    exitCode,
    output: () => output,
    events: (type: string) => events.filter((event) => event.type === type),
  };
}
