// Replacing files in a tree. Only the folders on their paths are read, so the cost does not grow with the repository.
import { createHash } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import type { Tree } from '../../core/evidence';
import { git, runGit } from './git';
import { type Entries, type Repository, withScratchPath } from './repository';
import type { Entry } from './trees';

const FOLDER_MODE = '40000';

/** By name. Names are held as Latin-1, which keeps any bytes and sorts as git does. */
type Listing = Map<string, Entry>;

/** The tree with these files replaced, or removed where the entry is null. A file displaces a folder, and the reverse. */
export async function graft(repository: Repository, tree: Tree, entries: Entries): Promise<Tree> {
  if (entries.size === 0) return tree;
  const folders = [...new Set([...entries.keys()].flatMap(foldersAbove))].sort((a, b) => b.length - a.length);
  const listings = await readListings(repository.root, tree, folders);
  const placeOf = (file: string): [Listing, string] => [
    listings.get(foldersAbove(file)[0] ?? '') ?? new Map<string, Entry>(),
    Buffer.from(path.posix.basename(file)).toString('latin1'),
  ];
  for (const [file, entry] of entries) {
    const [listing, name] = placeOf(file);
    if (entry) listing.set(name, entry);
    else if (listing.get(name)?.mode !== FOLDER_MODE) listing.delete(name);
  }
  const objects: Buffer[] = [];
  // The deepest first, since a folder's id goes into its parent.
  for (const folder of folders) {
    const bytes = encode(listings.get(folder));
    const [parent, name] = placeOf(folder);
    if (folder === '') objects.push(bytes);
    else if (bytes.length > 0 && !entries.get(folder)) {
      objects.push(bytes);
      parent.set(name, { mode: FOLDER_MODE, id: idOf(bytes, tree.length) });
    } else if (parent.get(name)?.mode === FOLDER_MODE) parent.delete(name);
  }
  return store(repository, objects);
}

/** The nearest first. The root is the empty path. */
function foldersAbove(file: string): string[] {
  const names = file.split('/');
  return names.map((_, index) => names.slice(0, names.length - 1 - index).join('/'));
}

async function readListings(root: string, tree: Tree, folders: readonly string[]): Promise<Map<string, Listing>> {
  const listings = new Map(folders.map((folder) => [folder, new Map<string, Entry>()]));
  for (const batch of batchesOf(folders)) {
    const paths = batch.map((folder) => (folder === '' ? '.' : `${folder}/`));
    const { stdout } = await runGit(root, ['ls-tree', '-z', '-t', tree, '--', ...paths]);
    for (const line of stdout.toString('latin1').split('\0')) {
      const [, mode = '', id = '', folder = '', name] = /^0?(\d+) \w+ (\w+)\t(?:([^]*)\/)?([^/]+)$/.exec(line) ?? [];
      if (name !== undefined) listings.get(Buffer.from(folder, 'latin1').toString())?.set(name, { mode, id });
    }
  }
  return listings;
}

const MAX_ARGUMENT_CHARS = 20_000;

/** As many as fit on a command line. */
function batchesOf(folders: readonly string[]): string[][] {
  const batches: string[][] = [];
  let length = Infinity;
  for (const folder of folders) {
    length += folder.length + 4;
    if (length > MAX_ARGUMENT_CHARS) {
      batches.push([]);
      length = folder.length;
    }
    batches.at(-1)?.push(folder);
  }
  return batches;
}

function encode(listing: Listing = new Map()): Buffer {
  const keyOf = ([name, { mode }]: [string, Entry]): string => (mode === FOLDER_MODE ? `${name}/` : name);
  const sorted = [...listing].sort((a, b) => (keyOf(a) < keyOf(b) ? -1 : 1));
  return Buffer.concat(
    sorted.flatMap(([name, { mode, id }]) => [Buffer.from(`${mode} ${name}\0`, 'latin1'), Buffer.from(id, 'hex')]),
  );
}

function idOf(bytes: Buffer, idLength: number): string {
  return createHash(idLength === 40 ? 'sha1' : 'sha256')
    .update(`tree ${bytes.length}\0`)
    .update(bytes)
    .digest('hex');
}

/** Gives the id of the last. */
function store(repository: Repository, objects: readonly Buffer[]): Promise<Tree> {
  return withScratchPath(repository, async (folder) => {
    fs.mkdirSync(folder);
    const input = objects.map((bytes, index) => {
      const file = path.join(folder, String(index));
      fs.writeFileSync(file, bytes);
      return `${file}\n`;
    });
    const args = ['hash-object', '-w', '-t', 'tree', '--no-filters', '--stdin-paths'];
    const ids = await git(repository.root, args, { input: input.join('') });
    return ids.slice(ids.lastIndexOf('\n') + 1);
  });
}
