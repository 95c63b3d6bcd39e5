import path from 'node:path';
import { MAKEFILES, parseMakefile, recipeOf } from '../../checks/syntax/makefile';
import { scriptCallOf, scriptsNamed, scriptsOf } from '../../checks/syntax/package-scripts';
import { commandsOf, invocationOf } from '../../checks/syntax/shell';

/** Something that a check runs. */
export interface Reached {
  kind: 'script' | 'target' | 'file';
  path: string;
  /** Of the script or the target; '' for a file. */
  name: string;
  check: string;
}

export interface Repository {
  /** A file's text before the change, where it is known. */
  read(file: string): string | null;
  /** The package.json files that are known. */
  manifests: string[];
}

const INTERPRETER =
  /^(?:(?:ba|z|da)?sh|source|\.|node|tsx|ts-node|bun|deno|python[\d.]*|py|ruby|php|perl|pwsh|powershell)$/;
const SCRIPT_FILE = /\.(?:(?:ba)?sh|[cm]?[jt]s|py|rb|php|pl|ps1|bat|cmd)$/;
/** With these, the file after the interpreter is what is being checked or loaded, not what checks. */
const NO_SCRIPT_OPTIONS = ['--check', '--test', '-n', '-l', '-m', '-e', '-p', 'test', 'check'];
const PRODUCT_CODE = /(?:^|\/)(?:src|lib|app|dist)\/(?!.*(?:test|check|verify))/;

export function isScriptFile(file: string): boolean {
  return SCRIPT_FILE.test(file);
}

/** One step from a command: what it names, and the command lines which that runs in turn, in which folder. */
interface Step extends Omit<Reached, 'check'> {
  lines: string[];
  folder: string;
}

/** The package scripts, make targets and script files that the checks run, directly or through one another. */
export function reachOf(checks: string[], repository: Repository): Reached[] {
  const reached = new Map<string, Reached>();
  for (const check of checks) {
    const steps = stepsOf(check, '.', repository);
    // The loop also meets the steps that it adds.
    for (const { lines, folder, ...one } of steps) {
      const key = `${one.kind} ${one.path} ${one.name}`;
      if (reached.has(key)) continue;
      reached.set(key, { ...one, check });
      steps.push(...lines.flatMap((line) => stepsOf(line, folder, repository)));
    }
  }
  return [...reached.values()];
}

function stepsOf(line: string, start: string, repository: Repository): Step[] {
  let folder = start;
  return commandsOf(line).flatMap(({ words }): Step[] => {
    const inEnvironment = /^(?:uv|poetry|pdm|pipenv) run /.test(words.join(' '));
    const [program = '', ...args] = invocationOf(words.slice(inEnvironment ? 2 : 0));
    if (program === 'cd') folder = within(folder, args[0] ?? '.');
    if (program === 'make') return targetSteps(args, folder, repository);
    if (/^(?:ba)?sh$/.test(program) && args[0] === '-c') return stepsOf(args[1] ?? '', folder, repository);
    const script = scriptFileOf(program, args);
    return script === null
      ? scriptSteps(words, folder, repository)
      : fileSteps(within(folder, script), folder, repository);
  });
}

function fileSteps(file: string, folder: string, repository: Repository): Step[] {
  const text = /\.(?:ba)?sh$/.test(file) ? (repository.read(file) ?? '') : '';
  const lines = [text.replace(/^[ \t]*#.*/gm, '')];
  return PRODUCT_CODE.test(file) ? [] : [{ kind: 'file', path: file, name: '', lines, folder }];
}

function scriptSteps(words: string[], start: string, repository: Repository): Step[] {
  const call = scriptCallOf(words);
  if (!call) return [];
  const home = within(start, call.folder);
  const own = within(home, 'package.json');
  const isMember = (file: string): boolean => file !== own && (home === '.' || file.startsWith(`${home}/`));
  return (call.workspaces ? repository.manifests.filter(isMember) : [own]).flatMap((file) => {
    const scripts = scriptsOf(repository.read(file));
    const folder = path.posix.dirname(file);
    const names = new Set([...call.names, ...scriptsNamed(call.names, scripts)]);
    return [...names].map((name): Step => ({
      kind: 'script',
      path: file,
      name,
      lines: [scripts.get(name) ?? ''],
      folder,
    }));
  });
}

function targetSteps(args: string[], start: string, repository: Repository): Step[] {
  const valueOf = (option: string): string | undefined => args.find((_, index) => args[index - 1] === option);
  const folder = within(start, valueOf('-C') ?? '.');
  const given = valueOf('-f');
  const targets = args.filter((arg, index) => !/^-|=|^\d+$/.test(arg) && !['-C', '-f'].includes(args[index - 1] ?? ''));
  return (given === undefined ? MAKEFILES : [given]).flatMap((base) => {
    const file = within(folder, base);
    const makefile = parseMakefile(repository.read(file));
    const first = [...makefile.rules.keys()].find((name) => !name.startsWith('.')) ?? 'all';
    const names = targets.length > 0 ? targets : [first];
    return names.map((name): Step => ({ kind: 'target', path: file, name, lines: recipeOf(name, makefile), folder }));
  });
}

function within(folder: string, relative: string): string {
  return path.posix.join(folder, relative.replaceAll('\\', '/'), '.');
}

function scriptFileOf(program: string, args: string[]): string | null {
  const interpreter = path.posix.basename(program.replaceAll('\\', '/'));
  if (!INTERPRETER.test(interpreter)) return /[\\/]/.test(program) ? program : null;
  const index = args.findIndex((arg) => isScriptFile(arg) || (interpreter.endsWith('sh') && !arg.startsWith('-')));
  return args.slice(0, index).some((arg) => NO_SCRIPT_OPTIONS.includes(arg)) ? null : (args[index] ?? null);
}
