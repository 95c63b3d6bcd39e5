import type { Tree } from '../core/evidence';
import type { SpecLocation } from '../spec/types';
import type { Keeper } from '../workspace/git/refs';
import type { Files } from './files';

/** A tree of files in which agents and checks run: the person's working tree, or a task's worktree. */
export class Site {
  constructor(
    /** The spec, as it lies in this tree. */
    readonly location: SpecLocation,
    readonly files: Files,
    private readonly keeper: Keeper,
    private knownTree: Tree | null = null,
  ) {}

  get root(): string {
    return this.location.root;
  }

  /** A snapshot, kept from `git gc`. It is reused until `filesMayHaveChanged`. */
  async tree(): Promise<Tree> {
    return (this.knownTree ??= await this.keeper.keep(await this.files.snapshots.take()));
  }

  /** To be called after anything that writes files or lets time pass. */
  filesMayHaveChanged(): void {
    this.knownTree = null;
  }
}
