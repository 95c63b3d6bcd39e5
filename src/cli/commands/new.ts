import path from 'node:path';
import { writeSkeleton } from '../../spec/skeleton';
import { print } from '../output/print';
import { projectRoot } from '../root';

export function newSpec(name: string): void {
  const location = writeSkeleton(projectRoot(), name);
  print(
    `Wrote ${path.posix.dirname(location.path)}. Fill in its three files, then run "ralph-loop run ${location.name}".`,
  );
}
