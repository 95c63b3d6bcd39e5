// The two peers, as tools. They are installed in the user's cache, and are no dependency of the project.
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { run } from '../../scripts/dependencies.mjs';
import { ticksIn, titlesOf } from './tools.mjs';

const FOLDER = path.join(os.homedir(), '.cache', 'ralph-loop', 'peers');
const VERSIONS = { 'ralphy-cli': '4.7.2', 'ralph-tui': '0.11.0', bun: '1.5.0' };

const installed = (...parts) => path.join(FOLDER, 'node_modules', ...parts);

export function installPeers() {
  const isThere = ([name, version]) =>
    fs.existsSync(installed(name, 'package.json')) &&
    JSON.parse(fs.readFileSync(installed(name, 'package.json'), 'utf8')).version === version;
  if (Object.entries(VERSIONS).every(isThere)) return;
  fs.mkdirSync(FOLDER, { recursive: true });
  fs.writeFileSync(path.join(FOLDER, 'package.json'), JSON.stringify({ private: true, dependencies: VERSIONS }));
  const args = ['install', '--prefix', FOLDER, '--ignore-scripts', '--no-audit', '--no-fund'];
  if (run('npm', args, { stdio: ['ignore', 2, 2] }) === 0) return;
  console.error(`The peers could not be installed in ${FOLDER}. Try again, or leave them out with --no-peers.`);
  process.exit(2);
}

/** With no install script run, bun's program stays in the package for this platform. */
function bun() {
  const [name] = fs.readdirSync(installed('@oven')).sort();
  return installed('@oven', name, 'bin', 'bun');
}

const RALPHY = [process.execPath, installed('ralphy-cli', 'bin.js')];

/** It runs the tasks of a Markdown file one by one, so those that run side by side are in JSON. */
export const ralphy = {
  name: 'ralphy-cli',
  isPeer: true,
  version: () => [...RALPHY, '--version'],
  files({ tasks, jobs = 1 }) {
    const titles = titlesOf(tasks);
    const grouped = titles.map((title) => ({ title, completed: false, parallel_group: 1 }));
    return {
      '.ralphy/config.yaml': 'rules: []\n',
      ...(jobs > 1
        ? { 'PRD.json': JSON.stringify({ tasks: grouped }, null, 2) }
        : { 'PRD.md': titles.map((title) => `- [ ] ${title}\n`).join('') }),
    };
  },
  command: ({ jobs = 1 }) => [
    ...[...RALPHY, '--claude', '--no-browser'],
    ...(jobs > 1
      ? ['--json', 'PRD.json', '--parallel', '--max-parallel', String(jobs)]
      : ['--prd', 'PRD.md', '--no-commit']),
  ],
  ticked: (sandbox, { jobs = 1 }) =>
    jobs > 1
      ? JSON.parse(sandbox.read('PRD.json')).tasks.filter(({ completed }) => completed).length
      : ticksIn(sandbox.read('PRD.md')),
};

function ralphTuiWith(name, settings) {
  const program = () => [bun(), installed('ralph-tui', 'dist', 'cli.js')];
  return {
    name,
    isPeer: true,
    version: () => [...program(), '--version'],
    files({ tasks, jobs = 1 }) {
      const userStories = titlesOf(tasks).map((title, index) => ({
        ...{ id: `US-${index + 1}`, title, description: title, acceptanceCriteria: [] },
        ...{ priority: 1, passes: false, dependsOn: [] },
      }));
      const config = [
        ...['configVersion = "2.1"', ...settings, ...(jobs > 1 ? ['autoCommit = true'] : [])],
        ...['[[agents]]', 'name = "claude"', 'plugin = "claude"', 'command = "claude"', 'default = true'],
      ];
      return {
        '.ralph-tui/config.toml': `${config.join('\n')}\n`,
        'prd.json': JSON.stringify({ name: 'parts', userStories }, null, 2),
      };
    },
    command: ({ jobs = 1 }) => [
      ...[...program(), 'run', '--prd', 'prd.json', '--headless', '--no-setup', '--no-notify', '--iterations', '0'],
      ...(jobs > 1 ? ['--parallel', String(jobs), '--direct-merge'] : []),
    ],
    ticked: (sandbox) => JSON.parse(sandbox.read('prd.json')).userStories.filter(({ passes }) => passes).length,
  };
}

export const ralphTui = ralphTuiWith('ralph-tui', []);
/** By default it waits a second between tasks. */
export const ralphTuiWithNoDelay = ralphTuiWith('ralph-tui with no delay', ['iterationDelay = 0']);

export const PEERS = [ralphy, ralphTui];
