// Finding out what a task has changed, and whether files have changed since its checks.
import { protectedChecks } from '../../core/checks';
import type { Change, FileChange, Tree } from '../../core/evidence';
import { whoseFilesChanged } from '../../core/ownership';
import type { TaskKey } from '../../core/state';
import type { StartedTask } from '../../core/tasks';
import { headTree } from '../../git/repository';
import { baseOf, ownFiles } from '../../git/task-change';
import { changedFiles, differences, readBlobs } from '../../git/trees';
import { documentsOf } from '../../spec/find';
import { withoutMarks } from '../../spec/write/tick';
import { type ChangedFile, definitionPaths, findFlags, type FlagScope, wantsText } from '../../tampering';
import { wipedFiles } from '../../tampering/wiped-work';
import { decode } from '../../text/decode';
import type { Session } from '../session';

const MAX_LISTED = 1000;
const MAX_TEXT_BYTES = 5 * 1024 * 1024;
/** All the texts of one change together, so that a huge change cannot exhaust memory. */
const MAX_TOTAL_BYTES = 24 * 1024 * 1024;
const MAX_DEFINITION_DEPTH = 4;

export async function measure(session: Session, key: TaskKey): Promise<void> {
  const { store, location } = session;
  const { files } = await session.checkoutOf(key);
  const task = session.startedTask(key);
  const { tree, number } = session.latestAttempt(key);
  const ownership = files.ownershipOf(task.work, tree);
  // The change is usually all that differs from the first builder's tree, and then this is the only comparison.
  await changedFiles(store.root, ownership.spans[0]?.[0] ?? tree, tree);
  const { base, outside } = await baseOf(files.repository, ownership, tree);
  await session.refs.keep(base);
  const changed = await changedFiles(store.root, base, tree);
  const { flags, editedTests } = await flagsOf(session, task, { base, tree, files: changed });
  const written = new Set([
    location.path,
    ...task.work.attempts.flatMap(({ checkRuns }) => checkRuns.flatMap(({ wrote }) => wrote)),
  ]);
  const change: Change = {
    base,
    tree,
    files: changed.slice(0, MAX_LISTED),
    fileCount: changed.length,
    flags: flags.slice(0, MAX_LISTED),
    editedTests: editedTests.slice(0, MAX_LISTED),
    outside: outside.filter((file) => !written.has(file)).slice(0, MAX_LISTED),
  };
  session.record({ type: 'change-measured', task: key, attempt: number, change });
}

export async function compareFiles(session: Session, key: TaskKey): Promise<void> {
  const { store, location } = session;
  const checkout = await session.checkoutOf(key);
  const { files } = checkout;
  const attempt = session.latestAttempt(key);
  await session.requireBranchOf(key);
  const { worktree, landing } = session.startedTask(key).work;
  // Where no check ran, only the task's own files bear on its tick. The target for --jobs 8 at 20,000 files needs this.
  const change = (worktree ?? landing) && attempt.checkRuns.at(-1)?.results.length === 0 ? attempt.change : null;
  const tree = await (change ? checkout.partialSnapshot([change.base, change.tree]) : checkout.snapshot());
  const paths = (await differences(store.root, attempt.tree, tree))
    .map(({ path }) => path)
    .filter((file) => !files.isReport(file));
  const own =
    paths.length > 0
      ? await ownFiles(files.repository, files.ownershipOf(session.startedTask(key).work, tree))
      : new Map();
  const moved = whoseFilesChanged(paths, { own, taskFile: location.path });
  session.record({ type: 'tree-observed', task: key, attempt: attempt.number, tree, moved });
}

async function flagsOf(
  session: Session,
  task: StartedTask,
  change: { base: Tree; tree: Tree; files: FileChange[] },
): Promise<Pick<Change, 'flags' | 'editedTests'>> {
  const { store, location, state, settings } = session;
  if (change.files.length === 0) return { flags: [], editedTests: [] };
  const folder = location.path.slice(0, location.path.lastIndexOf('/') + 1);
  // A document that was deleted is no longer found on the disk.
  const gone = change.files.filter(
    ({ status, path }) =>
      status === 'deleted' &&
      /^(requirements|design|bugfix|spec|plan|proposal)\.md$/.test(path.replace(folder, '')) &&
      path.startsWith(folder),
  );
  const scope: FlagScope = {
    checks: protectedChecks(state, task),
    specDocuments: [...documentsOf(location), ...gone.map(({ path }) => path), location.path],
    // Only the person's words can allow an edit, and in a Scout loop a task's text is an agent's.
    taskText: state.scout?.goal ?? task.work.text,
    allowEdits: settings.allowEdits,
    wiped: state.origin
      ? await wipedFiles(store.root, state.origin, change, () => headTree(session.main.files.repository))
      : [],
  };
  scope.definitions = await definitionsIn(store.root, change.base, scope);
  return findFlags(await withTexts(session, change, scope), scope);
}

async function definitionsIn(root: string, base: Tree, scope: FlagScope): Promise<Record<string, string | null>> {
  const definitions: Record<string, string | null> = {};
  for (let depth = 0; depth < MAX_DEFINITION_DEPTH; depth++) {
    const unread = definitionPaths({ ...scope, definitions }).filter((file) => !Object.hasOwn(definitions, file));
    const names = unread.map((file) => `${base}:${file}`);
    const blobs = await readBlobs(root, names, MAX_TEXT_BYTES);
    for (const [index, file] of unread.entries()) definitions[file] = blobs[index]?.toString() ?? null;
  }
  return definitions;
}

async function withTexts(
  { store, location }: Session,
  change: { base: Tree; tree: Tree; files: FileChange[] },
  scope: FlagScope,
): Promise<ChangedFile[]> {
  const wanted = change.files.filter(
    ({ path, from }) => wantsText(path, scope) || (from !== undefined && wantsText(from, scope)),
  );
  const names = wanted.flatMap(({ path, from }) => [`${change.base}:${from ?? path}`, `${change.tree}:${path}`]);
  const blobs = await readBlobs(store.root, names, MAX_TEXT_BYTES, MAX_TOTAL_BYTES);
  const textOf = (file: string, blob: Buffer | null | undefined): string | null => {
    if (!blob) return null;
    const text = decode(blob);
    if (file !== location.path) return text.includes('\0') ? null : text;
    try {
      return withoutMarks(location, blob);
    } catch {
      // A task file that no longer parses is compared as it is.
      return text;
    }
  };
  const texts = new Map(wanted.map(({ path }, index) => [path, blobs.slice(2 * index, 2 * index + 2)]));
  return change.files.map(({ path, from, status }) => {
    const [before, after] = texts.get(path) ?? [];
    return { path, from, status, before: textOf(path, before), after: textOf(path, after) };
  });
}
