import type { Folder } from '../folder';

/** How to start a build tool's wrapper script in or above this folder, or null where there is none. */
export function wrapperOf(folder: Folder, name: string, windowsExtension: string): string | null {
  const { windows } = folder.machine;
  const file = windows ? name + windowsExtension : name;
  const owner = folder.selfAndParents.find((above) => above.has(file));
  if (!owner) return null;
  const path = owner === folder ? `./${file}` : folder.pathTo(owner, file);
  // A wrapper that was committed from Windows is not executable.
  return windows || folder.canRun(path) ? folder.word(path) : `sh ${folder.word(path)}`;
}
