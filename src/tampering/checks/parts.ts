import path from 'node:path';
import { MAKEFILES, parseMakefile, recipeOf } from '../../checks/syntax/makefile';
import { scriptCallOf, scriptsNamed, scriptsOf } from '../../checks/syntax/package-scripts';
import { commandsOf, invocationOf } from '../../checks/syntax/shell';

/** A package script, make target or script file that a check runs. */
export interface CheckPart {
  kind: 'script' | 'target' | 'file';
  path: string;
  /** The name of the script or the target. It is '' for a file. */
  name: string;
  check: string;
}

export interface KnownFiles {
  /** A file's text before the change, where it is known. */
  read(file: string): string | null;
  /** The package.json files that are known. */
  manifests: string[];
}

const INTERPRETER =
  /^(?:(?:ba|z|da)?sh|source|\.|node|tsx|ts-node|bun|deno|python[\d.]*|py|ruby|php|perl|pwsh|powershell)$/;
const SCRIPT_FILE = /\.(?:(?:ba)?sh|[cm]?[jt]s|py|rb|php|pl|ps1|bat|cmd)$/;
/** After one of these arguments, a file is the interpreter's input and not a script that does the checking. */
const NO_SCRIPT_OPTIONS = ['--check', '--test', '-n', '-l', '-m', '-e', '-p', 'test', 'check'];
const PRODUCT_CODE = /(?:^|\/)(?:src|lib|app|dist)\/(?!.*(?:test|check|verify))/;

export function isScriptFile(file: string): boolean {
  return SCRIPT_FILE.test(file);
}

/** A part that a command names, with the command lines that the part runs and the folder in which they run. */
interface PartWithCommands extends Omit<CheckPart, 'check'> {
  lines: string[];
  folder: string;
}

/** The package scripts, make targets and script files that the checks run, directly or through one another. */
export function findCheckParts(checks: string[], known: KnownFiles): CheckPart[] {
  const found = new Map<string, CheckPart>();
  for (const check of checks) {
    const parts = partsOf(check, '.', known);
    // The loop also visits the parts that it appends.
    for (const { lines, folder, ...one } of parts) {
      const key = `${one.kind} ${one.path} ${one.name}`;
      if (found.has(key)) continue;
      found.set(key, { ...one, check });
      parts.push(...lines.flatMap((line) => partsOf(line, folder, known)));
    }
  }
  return [...found.values()];
}

function partsOf(line: string, start: string, known: KnownFiles): PartWithCommands[] {
  let folder = start;
  return commandsOf(line).flatMap(({ words }): PartWithCommands[] => {
    const inEnvironment = /^(?:uv|poetry|pdm|pipenv) run /.test(words.join(' '));
    const [program = '', ...args] = invocationOf(words.slice(inEnvironment ? 2 : 0));
    if (program === 'cd') folder = within(folder, args[0] ?? '.');
    if (program === 'make') return targetParts(args, folder, known);
    if (/^(?:ba)?sh$/.test(program) && args[0] === '-c') return partsOf(args[1] ?? '', folder, known);
    const script = scriptFileOf(program, args);
    return script === null ? scriptParts(words, folder, known) : fileParts(within(folder, script), folder, known);
  });
}

function fileParts(file: string, folder: string, known: KnownFiles): PartWithCommands[] {
  const text = /\.(?:ba)?sh$/.test(file) ? (known.read(file) ?? '') : '';
  const lines = [text.replace(/^[ \t]*#.*/gm, '')];
  return PRODUCT_CODE.test(file) ? [] : [{ kind: 'file', path: file, name: '', lines, folder }];
}

function scriptParts(words: string[], start: string, known: KnownFiles): PartWithCommands[] {
  const call = scriptCallOf(words);
  if (!call) return [];
  const home = within(start, call.folder);
  const own = within(home, 'package.json');
  const isMember = (file: string): boolean => file !== own && (home === '.' || file.startsWith(`${home}/`));
  return (call.workspaces ? known.manifests.filter(isMember) : [own]).flatMap((file) => {
    const scripts = scriptsOf(known.read(file));
    const folder = path.posix.dirname(file);
    const names = new Set([...call.names, ...scriptsNamed(call.names, scripts)]);
    return [...names].map((name): PartWithCommands => ({
      kind: 'script',
      path: file,
      name,
      lines: [scripts.get(name) ?? ''],
      folder,
    }));
  });
}

function targetParts(args: string[], start: string, known: KnownFiles): PartWithCommands[] {
  const valueOf = (option: string): string | undefined => args.find((_, index) => args[index - 1] === option);
  const folder = within(start, valueOf('-C') ?? '.');
  const given = valueOf('-f');
  const targets = args.filter((arg, index) => !/^-|=|^\d+$/.test(arg) && !['-C', '-f'].includes(args[index - 1] ?? ''));
  return (given === undefined ? MAKEFILES : [given]).flatMap((base) => {
    const file = within(folder, base);
    const makefile = parseMakefile(known.read(file));
    const first = [...makefile.rules.keys()].find((name) => !name.startsWith('.')) ?? 'all';
    const names = targets.length > 0 ? targets : [first];
    return names.map((name): PartWithCommands => ({
      kind: 'target',
      path: file,
      name,
      lines: recipeOf(name, makefile),
      folder,
    }));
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
