import fs from 'node:fs';
import path from 'node:path';
import { runGit } from './git';
import { type Repository, withScratchPath, writeBlob } from './repository';
import { type Entry, isBinary, readBlobs, sameEntry } from './trees';

export const MAX_MERGE_BYTES = 20 * 1024 * 1024;

/** Applies the change between `from` and `to` to `current`. Null stands for a file that does not exist. */
export async function mergeEntry(
  repository: Repository,
  current: Entry | null,
  [from, to]: [Entry | null, Entry | null],
): Promise<Entry | null | 'conflict'> {
  if (sameEntry(current, from) || sameEntry(current, to)) return to;
  if (!isPlainFile(current) || !isPlainFile(from) || !isPlainFile(to)) return 'conflict';
  const mode = mergedMode(current, [from, to]);
  if (from.id === to.id) return { mode, id: current.id };
  if (current.id === from.id || current.id === to.id) return { mode, id: to.id };
  const texts = await readBlobs(repository.root, [current.id, from.id, to.id], MAX_MERGE_BYTES);
  if (texts.some((text) => !text || isBinary(text))) return 'conflict';
  return withScratchPath(repository, async (folder) => {
    fs.mkdirSync(folder);
    const files = texts.map((text, index) => {
      const file = path.join(folder, String(index));
      fs.writeFileSync(file, text ?? '');
      return file;
    });
    // The exit code is the number of conflicts.
    const allow = Array.from({ length: 127 }, (_, index) => index + 1);
    const { code, stdout } = await runGit(repository.root, ['merge-file', '-p', ...files], { allow });
    return code === 0 ? { mode, id: await writeBlob(repository, stdout) } : 'conflict';
  });
}

export function isPlainFile(entry: Entry | null): entry is Entry {
  return entry?.mode.startsWith('100') ?? false;
}

export function mergedMode(current: Entry, [from, to]: [Entry, Entry]): string {
  return from.mode === to.mode ? current.mode : to.mode;
}
