import fs from 'node:fs';
import path from 'node:path';

/** A folder's entries in the order that a person would list them, or none if it cannot be read. */
export function listFolder(folder: string): fs.Dirent[] {
  try {
    return fs.readdirSync(folder, { withFileTypes: true }).sort((a, b) => (a.name < b.name ? -1 : 1));
  } catch {
    return [];
  }
}

export function statOf(file: string): fs.Stats | undefined {
  try {
    return fs.statSync(file, { throwIfNoEntry: false });
  } catch {
    return undefined;
  }
}

export const isFile = (file: string): boolean => statOf(file)?.isFile() ?? false;

export const isFolder = (file: string): boolean => statOf(file)?.isDirectory() ?? false;

export const withSlashes = (file: string): string => file.split(path.sep).join('/');

export const fromRoot = (root: string, file: string): string => withSlashes(path.relative(root, file));

export function contains(folder: string, file: string): boolean {
  const way = path.relative(folder, file);
  return way !== '..' && !way.startsWith(`..${path.sep}`) && !path.isAbsolute(way);
}

/** Resolves the path's symlinks. A path that does not exist is returned as it is. */
export function realPathOf(file: string): string {
  try {
    return fs.realpathSync(file);
  } catch {
    return file;
  }
}

/** Whether the file is in the folder even after symlinks are followed. */
export const staysInside = (folder: string, file: string): boolean => contains(realPathOf(folder), realPathOf(file));

/** The files in a folder and, down to `depth` levels, in its subfolders. */
export function filesUnder(folder: string, depth: number): string[] {
  return listFolder(folder).flatMap((entry) => {
    const file = path.join(folder, entry.name);
    if (entry.isDirectory()) return depth > 0 ? filesUnder(file, depth - 1) : [];
    return isFile(file) ? [file] : [];
  });
}

export const markdownUnder = (folder: string, depth: number): string[] =>
  filesUnder(folder, depth).filter((file) => /\.md$/i.test(file));

/** Returns the paths of the named files that exist in the folder. */
export const filesIn = (folder: string, ...names: string[]): string[] =>
  names.map((name) => path.join(folder, name)).filter(isFile);
