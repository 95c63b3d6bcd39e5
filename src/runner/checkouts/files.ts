// One spec's view of the working tree. It needs no lock, so `diff` can use it beside a live run.
import fs from 'node:fs';
import path from 'node:path';
import type { Tree } from '../../core/evidence';
import { builderSpans } from '../../core/ownership';
import { CONFIG_FILE } from '../../core/settings';
import type { Work } from '../../core/state';
import type { Repository } from '../../git/repository';
import { Snapshots } from '../../git/snapshots';
import type { Ownership } from '../../git/task-change';
import { documentsOf } from '../../spec/find';
import type { SpecLocation } from '../../spec/types';
import type { Store } from '../../store/paths';
import { isScoutPath } from '../../store/scout-loops';

const REPORTS = { progress: 'progress.md', times: 'specs_time.md', summary: 'summary.html', scout: 'report.md' };

/** From the repository's root. */
export function reportPath(location: SpecLocation, report: keyof typeof REPORTS): string {
  return path.posix.join(path.posix.dirname(location.path), REPORTS[report]);
}

export function reportFile(location: SpecLocation, report: keyof typeof REPORTS): string {
  return path.join(location.root, reportPath(location, report));
}

export const KEPT_SUMMARY = 'summary.before-ralph-loop.html';

/** Beside a checklist in a project's root, a file of that name may be the person's own. */
export function isForeignSummary(location: SpecLocation): boolean {
  const file = reportFile(location, 'summary');
  return (
    fs.statSync(file, { throwIfNoEntry: false })?.isFile() === true &&
    !/<title>[^<]*Ralph Loop/.test(fs.readFileSync(file, 'utf8'))
  );
}

export function scratchFolderOf(store: Store): string {
  return path.join(store.folder, 'scratch');
}

export function repositoryOf(store: Store): Repository {
  return { root: store.root, gitDir: store.gitDir, scratch: path.join(scratchFolderOf(store), String(process.pid)) };
}

export class Files {
  readonly snapshots: Snapshots;
  private readonly reports: Set<string>;

  constructor(
    readonly repository: Repository,
    location: SpecLocation,
    onLeftOut: (file: string, why: string) => void,
  ) {
    // Many people keep their specs out of git, and an edit to one still has to be seen.
    this.snapshots = new Snapshots(this.repository, {
      always: () => [...documentsOf(location), CONFIG_FILE],
      onLeftOut,
    });
    const reports = (['progress', 'times', 'summary'] as const).map((report) => reportPath(location, report));
    if (isScoutPath(location.path)) reports.push(reportPath(location, 'scout'));
    this.reports = new Set(reports.filter((file) => file !== location.path));
  }

  isReport(file: string): boolean {
    return this.reports.has(file);
  }

  ownershipOf(work: Work, now: Tree): Ownership {
    return { spans: builderSpans(work, now), isExempt: (file) => this.isReport(file) || work.disowned.includes(file) };
  }

  dispose(): void {
    fs.rmSync(this.repository.scratch, { recursive: true, force: true });
  }
}
