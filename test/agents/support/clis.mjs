// The real agent CLIs that the tests run. They take 1.5 GB, so they live outside the project's dependencies.
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';

export const CLIS = {
  claude: { package: '@anthropic-ai/claude-code', version: '2.1.358' },
  codex: { package: '@openai/codex', version: '0.177.3' },
  gemini: { package: '@google/gemini-cli', version: '0.72.0' },
  opencode: { package: 'opencode-ai', version: '1.19.5' },
  copilot: { package: '@github/copilot', version: '1.0.102' },
};

export const CLI_FOLDER = path.join(os.homedir(), '.cache', 'ralph-loop', 'agents');

/** Tests start a CLI by this path alone, so that they never meet one that has a person's login. */
export const cliPath = (name) => path.join(CLI_FOLDER, 'node_modules', '.bin', name);

/** Installs those of the named CLIs that are not there at their pinned version. */
export function installClis(names = Object.keys(CLIS)) {
  // Written last, so that an install that was cut short is done again.
  const stamp = (name) => path.join(CLI_FOLDER, `${name}.installed`);
  const isInstalled = (name) =>
    [cliPath(name), stamp(name)].every((file) => fs.existsSync(file)) &&
    fs.readFileSync(stamp(name), 'utf8') === CLIS[name].version;
  const missing = names.filter((name) => !isInstalled(name));
  if (missing.length === 0) return;

  const packages = missing.map((name) => `${CLIS[name].package}@${CLIS[name].version}`);
  console.log(`Installing ${packages.join(', ')} in ${CLI_FOLDER}`);
  fs.mkdirSync(CLI_FOLDER, { recursive: true });
  const args = ['install', '--prefix', CLI_FOLDER, '--save-exact', '--no-audit', '--no-fund', ...packages];
  const { status } = spawnSync('npm', args, { cwd: CLI_FOLDER, stdio: 'inherit' });
  if (status !== 0) throw new Error('npm could not install the agent CLIs.');
  for (const name of missing) fs.writeFileSync(stamp(name), CLIS[name].version);
}
