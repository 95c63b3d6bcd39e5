// The working tree as a git tree, written through a private index.
import fs from 'node:fs';
import path from 'node:path';
import { problemOf } from '../core/errors';
import type { Tree } from '../core/evidence';
import { fieldsOf, garbledFieldsOf, git, runGit, zeroEnded } from './git';
import { copyIndex, type Repository } from './repository';
import { AbsentFiles } from './sparse';

export const MAX_UNTRACKED_BYTES = 25 * 1024 * 1024;
const MAX_NESTED_FILES = 20_000;
const MAX_TRIES = 3;
/** More characters of paths than this may not fit on a command line. */
const MAX_PATHSPEC_CHARS = 8000;

/** Snapshots leave these folders out unless they are tracked, since a new project has no .gitignore yet. */
export const DEPENDENCY_FOLDERS = [
  ...['node_modules', 'bower_components', '.pnpm-store', '.parcel-cache', '.turbo', '.next', '.nuxt', '.svelte-kit'],
  ...['.venv', '__pycache__', '.pytest_cache', '.mypy_cache', '.ruff_cache', '.tox', '.nox', '.hypothesis'],
  ...['.gradle', '.terraform', '.dart_tool'],
];
/** A folder of any name is a virtual environment or a cache if it holds one of these. */
export const CACHE_MARKERS = ['pyvenv.cfg', 'CACHEDIR.TAG'];
const UNTRACKED = ['--others', '--exclude-standard', ...DEPENDENCY_FOLDERS.map((name) => `--exclude=${name}/`)];

export interface TakenFile {
  path: string;
  size: number;
  isNew: boolean;
}

export interface SnapshotOptions {
  /** Files that are taken even if they are ignored. */
  always: () => string[];
  /** Called once for each path that no snapshot holds. */
  onLeftOut: (file: string, why: string) => void;
  /** Called before these changed files go into a snapshot, each with its size and whether it is new to git. */
  onTaking?: (files: TakenFile[]) => void;
}

export class Snapshots {
  readonly leftOut = new Set<string>();
  /** No program has run here since `adopt`, so the next snapshot needs no scan. */
  isUntouched = false;
  /** Null before the first snapshot, and after one that failed. */
  latest: Tree | null = null;
  private readonly index: string;

  private forced = '';
  private hasIndex = false;
  private absent: AbsentFiles | undefined;
  private readonly caches = new Set<string>();

  constructor(
    private readonly repository: Repository,
    private readonly options: SnapshotOptions,
  ) {
    this.index = path.join(repository.scratch, 'index');
  }

  /** Reuses the index with which git has just checked out this tree. The targets for --jobs 8 need this. */
  adopt(tree: Tree): void {
    copyIndex(this.repository, this.index);
    this.latest = tree;
    this.forced = this.always().join('\0');
    this.isUntouched = this.hasIndex = true;
  }

  /**
   * Given `only`, git may look at just those paths, and the other files are then as in the previous snapshot.
   * Such a tree is no evidence of what a check ran on.
   */
  async take(only: readonly string[] = []): Promise<Tree> {
    this.repository.latestIndex = undefined;
    for (let tries = 1; ; tries++) {
      try {
        this.latest = (this.isUntouched && this.latest) || (await this.refresh(only));
        this.isUntouched = false;
        this.hasIndex = true;
        this.repository.latestIndex = { file: this.index, tree: this.latest };
        return this.latest;
      } catch (error) {
        // A file can vanish between being listed and being read.
        this.latest = null;
        if (tries === MAX_TRIES || ['stopped', 'git-timed-out'].includes(problemOf(error).code)) throw error;
      }
    }
  }

  /** The ignored files, and the folders that hold nothing else, with a slash. It can run beside a snapshot. */
  async ignored(): Promise<string[]> {
    const query = ['ls-files', '-z', ...UNTRACKED, '--ignored', '--directory'];
    return fieldsOf(await git(this.repository.root, query, { index: this.hasIndex ? this.index : undefined }));
  }

  private always(): string[] {
    return this.options.always().filter((file) => this.statOf(file));
  }

  private git(args: string[], paths?: readonly string[]): Promise<string> {
    return git(this.repository.root, args, { index: this.index, input: paths && zeroEnded(paths) });
  }

  private async update(flags: string[], paths: readonly string[]): Promise<void> {
    if (paths.length > 0) await this.git(['update-index', ...flags, '-z', '--stdin'], paths);
  }

  private async refresh(only: readonly string[], { isRepeat = false } = {}): Promise<Tree> {
    if (this.absent?.haveChanged()) this.latest = null;
    const unsure = this.latest === null ? await this.startIndex() : [];
    const excluded = [...this.caches].map((folder) => `--exclude=/${folder.replace(/[\\*?[]/g, '\\$&')}/`);
    const isPartial = this.latest !== null && only.length > 0 && only.join(' ').length <= MAX_PATHSPEC_CHARS;
    // With --modified, git looks at every tracked file even when it is given paths.
    const scope = isPartial ? ['--cached', '--', ...only] : ['--modified'];
    const query = ['ls-files', '-z', '-t', ...UNTRACKED, ...excluded, ...scope];
    const { stdout } = await runGit(this.repository.root, query, { index: this.index });
    for (const line of garbledFieldsOf(stdout)) this.leaveOut(line.slice(2), 'its name is not UTF-8');
    const listed = fieldsOf(stdout.toString());
    const untracked = this.withoutCaches(listed.filter((line) => line[0] === '?').map((line) => line.slice(2)));
    // The tag S marks a file that a sparse checkout keeps off the disk.
    const modified = listed.filter((line) => line[0] !== '?' && line[0] !== 'S').map((line) => line.slice(2));
    const nested = await Promise.all(
      untracked.filter(isFolder).map((folder) => this.filesOfNested(folder.slice(0, -1))),
    );
    const always = this.always();
    const forced = always.join('\0') === this.forced ? [] : always;
    this.forced = always.join('\0');

    const paths = [
      ...new Set([...unsure, ...modified, ...untracked.filter((file) => !isFolder(file)), ...nested.flat(), ...forced]),
    ];
    const stats = new Map(paths.map((file) => [file, this.statOf(file)]));
    const gone = paths.filter((file) => !stats.get(file));
    const present = await this.withoutHugeOrUnreadable(stats);
    if (this.latest && gone.length + present.length === 0) return this.latest;
    const isNew = new Set(untracked);
    this.options.onTaking?.(
      present.map((file) => ({ path: file, size: stats.get(file)?.size ?? 0, isNew: isNew.has(file) })),
    );
    await this.update(['--force-remove'], gone);
    await this.update(['--add', '--remove', '--replace'], present);
    if (this.latest && paths.some((file) => path.posix.basename(file) === '.gitignore')) await this.dropIgnored(always);
    this.latest = await this.git(['write-tree']);
    // With core.ignorecase, git took a file whose name has only changed its case for the one that is gone.
    return !isRepeat && !isPartial && gone.length > 0 ? this.refresh([], { isRepeat: true }) : this.latest;
  }

  /** Copies the person's index, so that git need not read every file. Returns the files that must be read anyway. */
  private async startIndex(): Promise<string[]> {
    for (const file of [this.index, `${this.index}.lock`]) fs.rmSync(file, { force: true });
    fs.mkdirSync(this.repository.scratch, { recursive: true });
    copyIndex(this.repository, this.index);
    const entries = fieldsOf(await this.git(['ls-files', '-z', '-v', '--stage'])).map((line) => ({
      tag: line[0] ?? '',
      isSubmodule: line.startsWith('160000', 2),
      file: line.slice(line.indexOf('\t') + 1),
    }));
    const absent = new Set(entries.filter(({ tag, file }) => tag.toUpperCase() === 'S' && !this.statOf(file)));
    // Any tag but H is a conflict, or a file that git was told not to look at.
    const unsure = entries.filter((entry) => entry.tag !== 'H' && !absent.has(entry));
    const submodules = entries.filter(({ isSubmodule }) => isSubmodule);
    const filesOf = (some: typeof entries): string[] => some.map(({ file }) => file);
    const tracked = new Set(filesOf(entries));
    this.forced = this.always()
      .filter((file) => tracked.has(file))
      .join('\0');
    this.absent = new AbsentFiles(this.repository, filesOf([...absent]));
    await this.update(['--force-remove'], filesOf([...unsure, ...submodules]));
    const nested = await Promise.all(submodules.map(({ file }) => this.filesOfNested(file)));
    return [...filesOf(unsure), ...nested.flat()];
  }

  /** The files of a submodule or a nested repository are taken as plain files, so that edits in them are seen. */
  private async filesOfNested(folder: string): Promise<string[]> {
    const root = path.join(this.repository.root, folder);
    if (this.leftOut.has(folder) || !fs.existsSync(path.join(root, '.git'))) return [];
    const files = fieldsOf(await git(root, ['ls-files', '-z', '--cached', ...UNTRACKED], { allow: [128] }));
    if (files.length > MAX_NESTED_FILES)
      return this.leaveOut(folder, `it is a repository of its own with over ${MAX_NESTED_FILES} files`);
    const paths = files.map((file) => `${folder}/${file.replace(/\/$/, '')}`);
    // A listed path that is not a file may be another nested repository.
    const deeper = await Promise.all(
      paths.filter((file) => !this.statOf(file)).map((file) => this.filesOfNested(file)),
    );
    return [...paths, ...deeper.flat()];
  }

  private withoutCaches(untracked: string[]): string[] {
    const markers = untracked.filter((file) => CACHE_MARKERS.includes(path.posix.basename(file)) && file.includes('/'));
    const folders = markers.map((file) => path.posix.dirname(file));
    for (const folder of folders) this.caches.add(folder);
    return untracked.filter((file) => !folders.some((folder) => file.startsWith(`${folder}/`)));
  }

  private async withoutHugeOrUnreadable(stats: Map<string, fs.Stats | undefined>): Promise<string[]> {
    const isHuge = (stat: fs.Stats | undefined): boolean => (stat?.size ?? 0) > MAX_UNTRACKED_BYTES;
    const huge = [...stats].filter(([file, stat]) => isHuge(stat) && !this.leftOut.has(file));
    const tracked = huge.length > 0 ? await this.trackedFiles() : new Set<string>();
    return [...stats].flatMap(([file, stat]) => {
      if (!stat || (isHuge(stat) && this.leftOut.has(file))) return [];
      if (isHuge(stat) && !tracked.has(file))
        return this.leaveOut(file, `it is untracked and over ${MAX_UNTRACKED_BYTES / 2 ** 20} MB`);
      if (stat.isFile() && !isReadable(path.join(this.repository.root, file)))
        return this.leaveOut(file, 'it cannot be read');
      this.leftOut.delete(file);
      return file;
    });
  }

  private leaveOut(file: string, why: string): [] {
    if (!this.leftOut.has(file)) this.options.onLeftOut(file, why);
    this.leftOut.add(file);
    return [];
  }

  private async trackedFiles(): Promise<Set<string>> {
    return new Set(fieldsOf(await git(this.repository.root, ['ls-files', '-z'])));
  }

  private async dropIgnored(always: readonly string[]): Promise<void> {
    const ignored = fieldsOf(await this.git(['ls-files', '-z', '--cached', '--ignored', '--exclude-standard']));
    const tracked = ignored.length > 0 ? await this.trackedFiles() : new Set<string>();
    const dropped = ignored.filter((file) => !tracked.has(file) && !always.includes(file));
    await this.update(['--force-remove'], dropped);
  }

  private statOf(file: string): fs.Stats | undefined {
    return statInTree(this.repository.root, file);
  }
}

/** Returns undefined unless a file or a link is at this path, and none of the path's folders is a link. */
export function statInTree(root: string, file: string): fs.Stats | undefined {
  const full = path.join(root, file);
  try {
    const stat = fs.lstatSync(full);
    const folder = path.dirname(full);
    const isInside =
      !file.startsWith('../') &&
      path.relative(fs.realpathSync.native(folder), path.join(fs.realpathSync.native(root), path.dirname(file))) === '';
    return isInside && (stat.isFile() || stat.isSymbolicLink()) ? stat : undefined;
  } catch {
    return undefined;
  }
}

/** Git lists a nested repository as a folder, and does not look inside. */
function isFolder(file: string): boolean {
  return file.endsWith('/');
}

function isReadable(file: string): boolean {
  try {
    fs.accessSync(file, fs.constants.R_OK);
    return true;
  } catch {
    return false;
  }
}
