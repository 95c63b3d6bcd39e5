// Files of the person's, such as .env, that a builder has exposed by moving them or changing the ignore rules.
// No change holds them.
import fs from 'node:fs';
import path from 'node:path';
import type { Tree } from '../core/evidence';
import { effectsOf } from '../core/ownership';
import type { State } from '../core/state';
import { runsOf, worksOf } from '../core/tasks';
import { statInTree } from '../git/snapshots';
import { changedFiles, differences } from '../git/trees';
import { readBytes } from '../spec/context/document';
import { otherSpecs } from '../store/other-specs';
import { codeSpan } from '../text/escape-markdown';
import { listOf } from '../text/format';
import { shellWord } from '../text/shell-quote';
import { takeNote } from './agents/notes';
import type { Session } from './session';

const MAX_NAMED = 10;
/** Smaller files, such as `{}`, are alike by chance. */
const MIN_COPY_BYTES = 20;
const MAX_COPY_BYTES = 2 ** 20;

const noteOf = ({ spec }: Session): string => path.join(spec.folder, 'guard-ignored');

/** Before the rules in the working tree may change, or a folder may move out from under them. */
export async function noteIgnored(session: Session): Promise<void> {
  const { root, files } = session.main;
  const entries = (await files.snapshots.ignored()).map((entry): IgnoredEntry => ({ entry, ...stampOf(root, entry) }));
  fs.writeFileSync(noteOf(session), JSON.stringify(entries));
}

/** A file, or a folder with a slash. */
interface IgnoredEntry {
  entry: string;
  /** It stays the same when the entry is moved. */
  stamp: string;
  size: number;
}

function stampOf(root: string, entry: string): Omit<IgnoredEntry, 'entry'> {
  const stat = fs.lstatSync(path.join(root, entry.replace(/\/$/, '')), { bigint: true, throwIfNoEntry: false });
  // The number of a deleted file is soon given to a new one. A file system that keeps no time of birth gives 0.
  return { stamp: stat ? `${stat.ino} ${stat.birthtimeNs || stat.mtimeNs}` : entry, size: Number(stat?.size ?? 0) };
}

/** Gives the ignored file that this file is, was moved from or is a copy of. A copy counts only of one that no builder made. */
function originFinder(
  root: string,
  ignored: IgnoredEntry[],
  { sinceMs, firstRunMs }: { sinceMs: number; firstRunMs: number },
): (file: string) => string | undefined {
  const [names, byStamp] = [
    new Set(ignored.map(({ entry }) => entry)),
    new Map(ignored.map(({ entry, stamp }) => [stamp, entry])),
  ];
  const entryAt = (place: string): string | undefined =>
    names.has(place) ? place : byStamp.get(stampOf(root, place).stamp);
  const bytesOf = (file: string): Buffer | undefined => readBytes(path.join(root, file), MAX_COPY_BYTES) ?? undefined;
  const isOlder = (file: string, thanMs: number): boolean => {
    const stat = statInTree(root, file);
    return stat !== undefined && (stat.birthtimeMs || stat.mtimeMs) < thanMs;
  };
  return (file) => {
    const stat = statInTree(root, file);
    const isOld = isOlder(file, sinceMs);
    for (let folder = path.posix.dirname(file); isOld && folder !== '.'; folder = path.posix.dirname(folder)) {
      const earlier = entryAt(`${folder}/`);
      if (earlier !== undefined) return earlier + file.slice(folder.length + 1);
    }
    const isCopyOf = ({ entry, size }: IgnoredEntry): boolean =>
      size >= MIN_COPY_BYTES &&
      size === stat?.size &&
      isOlder(entry, firstRunMs) &&
      bytesOf(entry)?.equals(bytesOf(file) ?? Buffer.alloc(0)) === true;
    return entryAt(file) ?? ignored.find(isCopyOf)?.entry;
  };
}

/** Such a file is new to the snapshots, and not to the disk. One that a builder had written there is the builder's. */
export async function findUnignored(
  session: Session,
  [before, after]: [Tree, Tree],
  sinceMs: number,
): Promise<string[]> {
  const { root, files } = session.main;
  const ignored = (takeNote(noteOf(session)) ?? []) as IgnoredEntry[];
  if (ignored.length === 0) return [];
  const builders = new Set(session.state.tasks.flatMap(worksOf).flatMap((work) => effectsOf(work, 'unseen')));
  const originOf = originFinder(root, ignored, {
    sinceMs,
    firstRunMs: Date.parse(runsOf(session.state)[0]?.startedAt ?? ''),
  });
  const isPersons = (origin: string | undefined): boolean => origin !== undefined && !builders.has(origin);
  const appeared = (await changedFiles(root, before, after)).filter(({ status }) =>
    ['added', 'renamed'].includes(status),
  );
  const found = appeared
    .map((file) => file.path)
    .filter((file) => isPersons(originOf(file)) && !files.isRunnersFile(file));
  if (found.length > 0) {
    session.notice(
      `After the builder's change, these files of yours are no longer ignored: ${listOf(found, MAX_NAMED)}. ` +
        'They are kept out of diffs, prompts and commits until you commit them. If one is private, ignore it again.',
    );
  }
  return found;
}

/** At the start of a run. A file that the person has committed, deleted or ignored since is like any other again. */
export async function listUnignored(session: Session, head: Tree, tree: Tree): Promise<void> {
  const { store, state, location } = session;
  const all = new Set(
    [state, ...otherSpecs(store, location.path).map((other) => other.state)].flatMap(({ unignored }) => unignored),
  );
  if (all.size === 0) return;
  const untracked = (await differences(store.root, head, tree))
    .filter(({ before }) => !before)
    .map((each) => each.path);
  const paths = untracked.filter((file) => all.has(file));
  if (paths.join('\0') !== state.unignored.join('\0')) session.record({ type: 'unignored-listed', paths });
}

/** No flag or undo protects these files, so each that a builder deletes gets a sentence with its way back. */
export async function deletedOfUnignored(state: State, root: string, [before, after]: [Tree, Tree]): Promise<string[]> {
  const changed = state.unignored.length > 0 ? await differences(root, before, after) : [];
  const unignored = new Set(state.unignored);
  const wayBack = (file: string): string =>
    codeSpan(`git restore --source=${before.slice(0, 12)} -- ${shellWord(file)}`);
  return changed
    .filter((each) => !each.after && unignored.has(each.path) && !statInTree(root, each.path))
    .slice(0, MAX_NAMED)
    .map(({ path: file }) => `${file} was deleted while a builder ran. ${wayBack(file)} brings it back.`);
}
