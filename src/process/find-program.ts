import fs from 'node:fs';
import path from 'node:path';
import which from 'which';

export interface Search {
  cwd: string;
  env: NodeJS.ProcessEnv;
  /** Whether to look only where a shell would. */
  pathOnly?: boolean;
}

/** Returns the full path of a program that is given by its path or its name. */
export function findProgram(name: string, { cwd, env, pathOnly }: Search): string | null {
  if (name === '') return null;
  const variable = (wanted: string): string | undefined =>
    process.platform === 'win32' ? Object.entries(env).find(([key]) => key.toUpperCase() === wanted)?.[1] : env[wanted];
  // An empty extension would admit the shell script that npm puts beside each `.cmd` shim.
  const pathExt = variable('PATHEXT')?.replace(/;+$/, '');
  // `which` gets full paths. Given a bare name on Windows, it would prefer a file in this process's working folder.
  const findIn = (folders: string[]): string | null =>
    folders.reduce<string | null>(
      (found, folder) => found ?? which.sync(path.resolve(cwd, folder, name), { pathExt, nothrow: true }),
      null,
    );

  if (path.basename(name) !== name) return findIn([cwd]);
  const onPath = (variable('PATH') ?? '').split(path.delimiter).map((folder) => folder.replace(/^"(.*)"$/, '$1'));
  return findIn(onPath.filter(Boolean)) ?? (pathOnly ? null : findIn(usualFolders(process.platform, variable)));
}

/** An editor that was started from the desktop lacks what a shell's profile adds to PATH. */
function usualFolders(platform: NodeJS.Platform, variable: (name: string) => string | undefined): string[] {
  const under = (parent: string | undefined, ...folders: string[]): string[] =>
    parent ? folders.map((folder) => path.join(parent, folder)) : [];
  if (platform === 'win32') {
    return [
      ...under(variable('USERPROFILE') ?? variable('HOME'), '.local/bin', '.bun/bin', 'scoop/shims'),
      ...under(variable('APPDATA'), 'npm'),
      ...under(variable('LOCALAPPDATA'), 'Volta/bin'),
    ];
  }
  const home = variable('HOME');
  return [
    ...under(home, '.local/bin', '.volta/bin', '.bun/bin', '.npm-global/bin', '.linuxbrew/bin'),
    ...under(home, '.nvm/versions/node').flatMap(nvmFolders),
    ...(platform === 'darwin' ? ['/opt/homebrew/bin', '/usr/local/bin'] : ['/home/linuxbrew/.linuxbrew/bin']),
  ];
}

function nvmFolders(versions: string): string[] {
  try {
    const newestFirst = fs.readdirSync(versions).sort((a, b) => b.localeCompare(a, 'en', { numeric: true }));
    return newestFirst.map((version) => path.join(versions, version, 'bin'));
  } catch {
    return [];
  }
}
