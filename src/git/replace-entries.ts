// Replacing files in a tree. Only the folders on their paths are read, so the cost does not grow with the repository.
import { createHash } from 'node:crypto';
import type { Tree } from '../core/evidence';
import { git } from './git';
import { type Entry, FOLDER_MODE, type Listing, readListing } from './listings';
import { type Entries, objectsOf, type Repository } from './repository';

const TYPES: Record<string, string> = { [FOLDER_MODE]: 'tree', '160000': 'commit' };

/** The tree with these files replaced, or removed where the entry is null. A file displaces a folder, and the reverse. */
export async function replaceEntries(repository: Repository, tree: Tree, entries: Entries): Promise<Tree> {
  if (entries.size === 0) return tree;
  const root = objectsOf(repository);
  const written: Listing[] = [];

  async function rewrite(id: Tree | undefined, changes: [string, Entry | null][]): Promise<Listing> {
    const listing: Listing = new Map(id === undefined ? [] : await readListing(root, id));
    const below = new Map<string, typeof changes>();
    for (const [file, entry] of changes) {
      const folder = file.slice(0, file.indexOf('/') + 1);
      const inside = below.get(folder) ?? [];
      inside.push([file.slice(folder.length), entry]);
      below.set(folder, inside);
    }
    const files = below.get('') ?? [];
    below.delete('');
    for (const [folder, inside] of below) {
      const rewritten = await rewrite(listing.get(folder)?.id, inside);
      listing.delete(folder);
      if (rewritten.size === 0) continue;
      listing.delete(folder.slice(0, -1));
      listing.set(folder, { mode: FOLDER_MODE, id: idOf(rewritten, tree.length) });
      written.push(rewritten);
    }
    for (const [name, entry] of files) {
      if (entry) listing.set(name, entry).delete(`${name}/`);
      else listing.delete(name);
    }
    return listing;
  }

  const top = await rewrite(
    tree,
    [...entries].map(([file, entry]) => [Buffer.from(file).toString('latin1'), entry]),
  );
  const input = Buffer.from([...written, top].map(textOf).join(''), 'latin1');
  const ids = await git(root, ['mktree', '-z', '--batch'], { input });
  return ids.slice(ids.lastIndexOf('\n') + 1);
}

const bare = (name: string): string => name.replace(/\/$/, '');

/** As `git mktree --batch` reads one tree. */
function textOf(listing: Listing): string {
  const lines = [...listing].map(([name, { mode, id }]) => `${mode} ${TYPES[mode] ?? 'blob'} ${id}\t${bare(name)}\0`);
  return `${lines.join('')}\0`;
}

/** Knowing a folder's id beforehand lets one call of git write them all. It refuses a parent that names a wrong one. */
function idOf(listing: Listing, idLength: number): string {
  const sorted = [...listing].sort(([a], [b]) => (a < b ? -1 : 1));
  const bytes = Buffer.concat(
    sorted.flatMap(([name, { mode, id }]) => [
      Buffer.from(`${mode} ${bare(name)}\0`, 'latin1'),
      Buffer.from(id, 'hex'),
    ]),
  );
  return createHash(idLength === 40 ? 'sha1' : 'sha256')
    .update(`tree ${bytes.length}\0`)
    .update(bytes)
    .digest('hex');
}
