// In a sparse checkout git never looks at the tracked files that are not on the disk, so it would miss their return.
import fs from 'node:fs';
import path from 'node:path';
import type { Repository } from './repository';

export class AbsentFiles {
  private readonly rules: string;

  constructor(
    private readonly repository: Repository,
    private readonly files: readonly string[],
  ) {
    this.rules = this.readRules();
  }

  /** Whether one of the files has appeared on the disk, or the sparse checkout's rules have changed. */
  haveChanged(): boolean {
    const folders = new Map([['.', true]]);
    const exists = (file: string): boolean => {
      const folder = path.posix.dirname(file);
      if (!folders.has(folder)) folders.set(folder, exists(folder));
      return folders.get(folder) === true && fs.existsSync(path.join(this.repository.root, file));
    };
    return this.rules !== this.readRules() || this.files.some(exists);
  }

  private readRules(): string {
    const file = path.join(this.repository.gitDir, 'info', 'sparse-checkout');
    return fs.existsSync(file) ? fs.readFileSync(file, 'utf8') : '';
  }
}
