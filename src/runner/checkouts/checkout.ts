import type { Tree } from '../../core/evidence';
import type { SnapshotRefs } from '../../git/refs';
import type { SpecLocation } from '../../spec/types';
import type { Files } from './files';

/** A folder in which agents and checks run: the person's working tree, or a task's worktree. */
export class Checkout {
  constructor(
    /** The spec, as it lies in this checkout. */
    readonly location: SpecLocation,
    readonly files: Files,
    private readonly refs: SnapshotRefs,
  ) {}

  get root(): string {
    return this.location.root;
  }

  /** Records the files as they are now, and protects that record from `git gc`. */
  async snapshot(): Promise<Tree> {
    return this.refs.keep(await this.files.snapshots.take());
  }
}
