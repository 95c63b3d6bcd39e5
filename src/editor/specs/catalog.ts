// Every spec of the workspace's folders.
import path from 'node:path';
import { contains, realPathOf } from '../../spec/files';
import { type GitLocation, gitLocationOf, Repository } from './repository';
import { type Disposable, Signal } from './signal';
import type { TrackedSpec } from './tracked-spec';

export class Catalog implements Disposable {
  /** Gives the spec that changed, or null if specs came or went or another file changed. */
  readonly changed = new Signal<TrackedSpec | null>();
  repositories: Repository[] = [];

  get specs(): TrackedSpec[] {
    return this.repositories.flatMap((repository) => repository.specs);
  }

  /** Folders of one working tree share a repository. An unchanged repository is kept, with what it has read. */
  setFolders(folders: readonly string[]): void {
    const groups = new Map<string, { home: GitLocation; folders: string[] }>();
    for (const folder of folders) {
      const home = gitLocationOf(folder);
      const group = groups.get(home.root) ?? { home, folders: [] };
      groups.set(home.root, { home, folders: [...group.folders, realPathOf(folder)] });
    }
    const before = this.repositories;
    this.repositories = [...groups.values()].map(({ home, folders }) => {
      const isSame = (old: Repository): boolean =>
        JSON.stringify([old.home, old.folders]) === JSON.stringify([home, folders]);
      return before.find(isSame) ?? new Repository(home, folders, (spec) => this.changed.fire(spec));
    });
    for (const old of before) if (!this.repositories.includes(old)) old.dispose();
    for (const repository of this.repositories) repository.rescan();
    this.changed.fire(null);
  }

  get(id: string): TrackedSpec | undefined {
    return this.specs.find((spec) => spec.id === id);
  }

  /** The spec whose task file this is, through whichever symlinks the editor has opened it. */
  ofTaskFile(file: string): TrackedSpec | undefined {
    const real = path.join(realPathOf(path.dirname(file)), path.basename(file));
    return this.specs.find(({ id }) => path.relative(id, real) === '' || path.relative(id, file) === '');
  }

  repositoryAt(file: string): Repository | undefined {
    const holding = this.repositories.filter(({ root }) => contains(root, file) || contains(root, realPathOf(file)));
    return holding.sort((a, b) => b.root.length - a.root.length)[0];
  }

  repositoryOf(spec: TrackedSpec): Repository | undefined {
    return this.repositories.find(({ root }) => root === spec.location.root);
  }

  /** Reads at once what the watchers would report in a moment. */
  refresh(spec: TrackedSpec): void {
    this.repositoryOf(spec)?.refresh();
  }

  dispose(): void {
    for (const repository of this.repositories) repository.dispose();
  }
}
