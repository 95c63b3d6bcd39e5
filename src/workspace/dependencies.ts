// Giving a worktree the project's dependencies.
import { createHash } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';

/** A lock file says which tool installs, and what. Of each group the first that is there counts. */
const INSTALLERS: Record<string, string>[] = [
  {
    'pnpm-lock.yaml': 'pnpm install --frozen-lockfile',
    'yarn.lock': 'yarn install --frozen-lockfile',
    'bun.lock': 'bun install --frozen-lockfile',
    'bun.lockb': 'bun install --frozen-lockfile',
    'package-lock.json': 'npm ci',
  },
  { 'uv.lock': 'uv sync', 'poetry.lock': 'poetry install' },
  { 'composer.lock': 'composer install' },
];
const MANIFESTS = ['package.json', 'pyproject.toml', 'requirements.txt', 'composer.json', 'Gemfile.lock', 'go.sum'];
const INSTALLED = ['node_modules', '.venv'];

/** Null where it is not obvious, or the tools fetch what they need by themselves. */
export function detectSetup(root: string): string | null {
  const commands = INSTALLERS.flatMap(
    (group) => Object.entries(group).find(([lock]) => fs.existsSync(path.join(root, lock)))?.[1] ?? [],
  );
  return commands.join(' && ') || null;
}

/** Changes whenever the set-up has to run again. */
export function setupStamp(root: string, command: string | null): string {
  const hash = createHash('sha256').update(command ?? '');
  for (const name of [...INSTALLERS.flatMap((group) => Object.keys(group)), ...MANIFESTS]) {
    const file = path.join(root, name);
    if (fs.existsSync(file)) hash.update(name).update(fs.readFileSync(file));
  }
  return hash.digest('hex');
}

/** Where nothing says how to install them, the main tree's dependencies are lent, each package by a link. */
export function lendDependencies(from: string, to: string): void {
  for (const folder of INSTALLED.filter((name) => fs.existsSync(path.join(from, name)))) {
    fs.mkdirSync(path.join(to, folder), { recursive: true });
    for (const name of fs.readdirSync(path.join(from, folder))) {
      const [source, link] = [path.join(from, folder, name), path.join(to, folder, name)];
      const stat = fs.statSync(source, { throwIfNoEntry: false });
      if (!stat || fs.lstatSync(link, { throwIfNoEntry: false })) continue;
      if (stat.isDirectory()) fs.symlinkSync(source, link, 'junction');
      else fs.copyFileSync(source, link);
    }
  }
}
