// Finds what a builder wrote among the files that git ignores, and leaves out what tools generate there.
import fs from 'node:fs';
import path from 'node:path';
import { isOutputFolder } from '../../checks/output-files';
import { fieldsOf, git } from '../../git/git';
import { CACHE_MARKERS, DEPENDENCY_FOLDERS, statInTree } from '../../git/snapshots';
import { isFile, listFolder } from '../../spec/files';
import { isSourceFile } from '../../text/source-file';

const MAX_VISITED = 20_000;
const MAX_FOUND = 200;
const GENERATED_FOLDER = /^(?:\..*|_*generated_*|gen|.*\.egg-info)$/;
const GENERATED_NAME = /\.(?:min|d|gen|generated|g|pb)\.\w+$|_pb2\w*\.pyi?$|(?:^|\/)_version\.py$/;
const GENERATED_HEAD = /@generated|auto-?generated|generated (?:by|from|file|code)|do not edit/i;
const COMPILED_FROM = /\.(?:[cm]?tsx?|jsx|coffee|s[ac]ss|less)$/;

/** `ignored` is git's list, in which a folder ends with a slash. */
export function ignoredFilesWrittenSince(root: string, ignored: readonly string[], sinceMs: number): string[] {
  const found = new Set<string>();
  const queue = ignored.filter((entry) => !isGeneratedFolder(root, entry));
  for (const entry of queue) {
    if (found.size === MAX_FOUND) break;
    if (!entry.endsWith('/')) {
      if (isWrittenSince(root, entry, sinceMs)) found.add(entry);
      continue;
    }
    const children = queue.length < MAX_VISITED ? listFolder(path.join(root, entry)) : [];
    if (children.some(({ name }) => CACHE_MARKERS.includes(name))) continue;
    const paths = children.map((child) => `${entry}${child.name}${child.isDirectory() ? '/' : ''}`);
    queue.push(...paths.filter((each) => !isGeneratedFolder(root, each)).slice(0, MAX_VISITED));
  }
  return [...found];
}

/** The change time, since a copy or a move can keep a file's other times. */
export function isWrittenSince(root: string, file: string, sinceMs: number): boolean {
  const isRecent = (fs.lstatSync(path.join(root, file), { throwIfNoEntry: false })?.ctimeMs ?? 0) >= sinceMs;
  return isRecent && statInTree(root, file) !== undefined;
}

/** The files that someone wrote as source code. */
export async function handWrittenAmong(root: string, files: readonly string[]): Promise<string[]> {
  const sources = files.filter(
    (file) => isSourceFile(file) && !GENERATED_NAME.test(file) && !saysItIsGenerated(path.join(root, file)),
  );
  const mayBeCompiled = (file: string): boolean => /\.(?:[cm]?js|css)$/.test(file);
  if (!sources.some(mayBeCompiled)) return sources;
  const all = fieldsOf(
    await git(root, ['ls-files', '-z', '--cached', '--others', '--exclude-standard', '--exclude=node_modules/']),
  );
  const stemOf = (file: string): string => path.posix.parse(file).name;
  const originals = new Set(all.filter((file) => COMPILED_FROM.test(file)).map(stemOf));
  return sources.filter((file) => !mayBeCompiled(file) || !originals.has(stemOf(file)));
}

function isGeneratedFolder(root: string, entry: string): boolean {
  if (!entry.endsWith('/')) return false;
  const { base } = path.posix.parse(entry);
  if (DEPENDENCY_FOLDERS.includes(base) || GENERATED_FOLDER.test(base)) return true;
  return isOutputFolder(root, entry) && !fs.existsSync(path.join(root, entry, '.git'));
}

function saysItIsGenerated(file: string): boolean {
  if (fs.existsSync(`${file}.map`)) return true;
  if (!isFile(file)) return false;
  try {
    const descriptor = fs.openSync(file, 'r');
    const head = Buffer.alloc(500);
    fs.readSync(descriptor, head);
    fs.closeSync(descriptor);
    return GENERATED_HEAD.test(head.toString());
  } catch {
    // A file that cannot be read says nothing.
    return false;
  }
}
