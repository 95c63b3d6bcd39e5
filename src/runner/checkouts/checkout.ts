import fs from 'node:fs';
import path from 'node:path';
import type { FileChange, Tree } from '../../core/evidence';
import type { SpecLocation } from '../../spec/types';
import type { SnapshotRefs } from '../../git/refs';
import type { Files } from './files';

/** Some file systems keep times only this exactly. */
const CLOCK_SLACK_MS = 2000;

/** A tree of files in which agents and checks run: the person's working tree, or a task's worktree. */
export class Checkout {
  private known: { tree: Tree; scannedMs: number; lacksTicks: boolean } | null = null;

  constructor(
    /** The spec, as it lies in this tree. */
    readonly location: SpecLocation,
    readonly files: Files,
    private readonly refs: SnapshotRefs,
  ) {}

  get root(): string {
    return this.location.root;
  }

  /** A snapshot, kept from `git gc`. It is reused until `filesMayHaveChanged`. */
  async tree(): Promise<Tree> {
    if (this.known && !this.known.lacksTicks) return this.known.tree;
    const scannedMs = Date.now();
    const tree = await this.refs.keep(await this.files.snapshots.take());
    this.known = { tree, scannedMs, lacksTicks: false };
    return tree;
  }

  /** For steps that pay no heed to the task file. */
  async treeButForTicks(): Promise<Tree> {
    return this.known?.tree ?? this.tree();
  }

  /**
   * A snapshot that is right about these files, and may lack the latest ticks. Changes that are queued to land would
   * otherwise each wait for a scan of the whole repository.
   */
  async treeFor(changes: readonly FileChange[]): Promise<Tree> {
    const { known } = this;
    const isAsScanned = (file: string, isNew: boolean): boolean => {
      const full = path.join(this.root, file);
      return fs.existsSync(full) ? fs.lstatSync(full).ctimeMs < (known?.scannedMs ?? 0) - CLOCK_SLACK_MS : isNew;
    };
    const isRight = changes.every(({ path: file, from, status }) => !from && isAsScanned(file, status === 'added'));
    if (known && isRight) return known.tree;
    this.filesMayHaveChanged();
    return this.tree();
  }

  /** To be called after anything that writes files or lets time pass. */
  filesMayHaveChanged(): void {
    this.known = null;
  }

  /** The runner has written a tick and its reports, and nothing else. */
  ticked(): void {
    if (this.known) this.known.lacksTicks = true;
  }

  /** The runner has just made the files into those of this tree. */
  became(tree: Tree): void {
    this.known = { scannedMs: 0, lacksTicks: false, ...this.known, tree };
  }
}
