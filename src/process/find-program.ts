import fs from 'node:fs';
import path from 'node:path';

export interface Search {
  cwd: string;
  env: NodeJS.ProcessEnv;
  platform?: NodeJS.Platform;
  /** Looks only where a shell would. */
  pathOnly?: boolean;
}

/** The full path of a program that is given by its path or its name. */
export function findProgram(name: string, { cwd, env, platform = process.platform, pathOnly }: Search): string | null {
  if (name === '') return null;
  const windows = platform === 'win32';
  const variable = (wanted: string): string | undefined =>
    windows ? Object.entries(env).find(([key]) => key.toUpperCase() === wanted)?.[1] : env[wanted];
  const names = windows ? withExtensions(name, variable('PATHEXT')) : [name];
  const findIn = (folders: string[]): string | null =>
    folders.flatMap((folder) => names.map((file) => path.resolve(cwd, folder, file))).find(isProgram) ?? null;

  if ((windows ? /[\\/]/ : /\//).test(name)) return findIn([cwd]);
  const onPath = (variable('PATH') ?? '').split(windows ? ';' : ':').map((folder) => folder.replace(/^"(.*)"$/, '$1'));
  return findIn(onPath.filter(Boolean)) ?? (pathOnly ? null : findIn(usualFolders(platform, variable)));

  function isProgram(file: string): boolean {
    try {
      if (!windows) fs.accessSync(file, fs.constants.X_OK);
      return fs.statSync(file).isFile();
    } catch {
      return false;
    }
  }
}

/** npm puts a shell script with no extension beside each `.cmd` shim, and Windows cannot start that one. */
function withExtensions(name: string, pathExt = '.COM;.EXE;.BAT;.CMD'): string[] {
  const extensions = pathExt.toLowerCase().split(';').filter(Boolean);
  if (extensions.includes(path.extname(name).toLowerCase())) return [name];
  return extensions.map((extension) => name + extension);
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
