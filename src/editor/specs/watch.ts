// Learning of changes on disk, without polling.
import fs from 'node:fs';
import path from 'node:path';
import { watch } from 'chokidar';
import { contains } from '../../spec/files';
import type { Disposable } from './signal';

/** The depth covers a watched folder, a spec's folder in it, and the two levels that OpenSpec's deltas add. */
const MAX_SPEC_DEPTH = 4;

/** Watches these places under `root`, with all that is in them. They need not exist, nor need their parents. */
export function watchSpecPlaces(
  root: string,
  places: readonly string[],
  onChange: (event: string, file: string) => void,
): Disposable {
  // chokidar loses a path of which more than the last part is missing, so it gets the root and is kept to the places.
  const paths = new Set(places.flatMap((place) => [place, ...parentsOf(place, root)]));
  const wanted = new Set(places);
  const isWanted = (file: string): boolean =>
    paths.has(file) ||
    parentsOf(file, root)
      .slice(0, MAX_SPEC_DEPTH)
      .some((parent) => wanted.has(parent));
  const watcher = watch(root, {
    ignoreInitial: true,
    ignorePermissionErrors: true,
    ignored: (file) => !isWanted(path.resolve(file)),
  });
  watcher.on('all', onChange);
  // chokidar reports no event for changes during its first scan.
  watcher.on('ready', () => onChange('ready', root));
  watcher.on('error', () => undefined);
  return { dispose: () => void watcher.close() };
}

function parentsOf(file: string, root: string): string[] {
  const parents: string[] = [];
  for (let each = file; each !== root && contains(root, each); each = path.dirname(each)) {
    parents.push(path.dirname(each));
  }
  return parents;
}

/**
 * Watches the entries of one folder, which may come and go. chokidar drops a change that follows another within 50 ms,
 * and in a journal that is often the one that matters.
 */
export function watchFolder(folder: string, onChange: () => void): Disposable {
  let watcher: fs.FSWatcher | undefined;
  let watched: string | undefined;
  const attach = (): void => {
    // The folder can appear between the look and the watch, so it is looked for again afterwards.
    for (let nearest = nearestFolder(folder); nearest.id !== watched; nearest = nearestFolder(folder)) {
      watcher?.close();
      watched = nearest.id;
      try {
        watcher = fs.watch(nearest.path, onEvent).on('error', onEvent);
      } catch {
        // It went in the meantime, or the system has no watches left. Refresh still reads it.
        watcher = undefined;
      }
    }
  };
  const onEvent = (): void => {
    const before = watched;
    attach();
    if (watched !== before || watched?.startsWith(`${folder}\n`)) onChange();
  };
  attach();
  return { dispose: () => watcher?.close() };
}

function nearestFolder(folder: string): { path: string; id: string } {
  for (let each = folder; ; each = path.dirname(each)) {
    try {
      const { ino, birthtimeMs } = fs.statSync(each);
      return { path: each, id: `${each}\n${ino} ${birthtimeMs}` };
    } catch {
      if (each === path.dirname(each)) return { path: each, id: '' };
    }
  }
}
