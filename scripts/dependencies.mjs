// Lets `npm start` and `npm test` work on a fresh clone. It imports no package, as none may be there yet.
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { fileURLToPath } from 'node:url';

export const ROOT = fileURLToPath(new URL('..', import.meta.url));

/** Runs a program at the project's root with its output shown, and gives its exit code. */
export function run(program, args, options) {
  const shell = process.platform === 'win32' && program === 'npm';
  const { status, error } = spawnSync(program, args, { cwd: ROOT, stdio: 'inherit', shell, ...options });
  if (error) console.error(`Could not start ${program}: ${error.message}`);
  return status ?? 1;
}

export function runOrExit(program, args, options) {
  const code = run(program, args, options);
  if (code !== 0) process.exit(code);
}

export function installDependencies() {
  const read = (...parts) => JSON.parse(fs.readFileSync(path.join(ROOT, ...parts, 'package.json'), 'utf8'));
  const isInstalled = ([name, version]) =>
    fs.existsSync(path.join(ROOT, 'node_modules', name, 'package.json')) &&
    read('node_modules', name).version === version;
  if (Object.entries(read().devDependencies).every(isInstalled)) return;
  // npm hands its own settings down, and during `npm install --global <git URL>` they would send this elsewhere.
  runOrExit('npm', [
    'ci',
    '--include=dev',
    '--ignore-scripts',
    '--global=false',
    '--location=project',
    '--dry-run=false',
    '--no-audit',
    '--no-fund',
  ]);
}
