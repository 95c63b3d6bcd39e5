// One spec's view of the working tree. It needs no lock, so `diff` can use it beside a live run.
import fs from 'node:fs';
import path from 'node:path';
import type { Tree } from '../core/evidence';
import type { Work } from '../core/state';
import { documentsOf } from '../spec/find';
import type { SpecLocation } from '../spec/types';
import type { Ownership } from '../workspace/change';
import type { Repository } from '../workspace/git/repository';
import { Snapshots } from '../workspace/git/snapshots';
import type { Store } from './client/store';

const REPORTS = { progress: 'progress.md', times: 'specs_time.md', summary: 'summary.html' };

/** From the repository's root. */
export function reportPath(location: SpecLocation, report: keyof typeof REPORTS): string {
  return path.posix.join(path.posix.dirname(location.path), REPORTS[report]);
}

export function reportFile(location: SpecLocation, report: keyof typeof REPORTS): string {
  return path.join(location.root, reportPath(location, report));
}

export function scratchFolderOf(store: Store): string {
  return path.join(store.folder, 'scratch');
}

export class Files {
  readonly repository: Repository;
  readonly snapshots: Snapshots;
  private readonly reports: Set<string>;

  constructor(store: Store, location: SpecLocation, onLeftOut: (file: string, why: string) => void) {
    this.repository = {
      root: store.root,
      gitDir: store.gitDir,
      scratch: path.join(scratchFolderOf(store), String(process.pid)),
    };
    // Many people keep their specs out of git, and an edit to one still has to be seen.
    this.snapshots = new Snapshots(this.repository, {
      always: () => [...documentsOf(location), '.ralph-loop.json'],
      onLeftOut,
    });
    const reports = (['progress', 'times', 'summary'] as const).map((report) => reportPath(location, report));
    this.reports = new Set(reports.filter((file) => file !== location.path));
  }

  isReport(file: string): boolean {
    return this.reports.has(file);
  }

  /** A builder that is still running owns what has changed up to `now`. */
  ownershipOf({ attempts, disowned }: Work, now: Tree): Ownership {
    const builders = attempts.flatMap(({ agents }) => agents).filter(({ role }) => role === 'builder');
    return {
      spans: builders.map(({ tree, end }) => [tree, end?.tree ?? now]),
      isExempt: (file) => this.isReport(file) || disowned.includes(file),
    };
  }

  dispose(): void {
    fs.rmSync(this.repository.scratch, { recursive: true, force: true });
  }
}
