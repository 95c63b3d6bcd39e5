import { isUserError } from '../../core/errors';
import { findSpecs } from '../../spec/find';
import { readSpec } from '../../spec/parse';
import type { SpecLocation } from '../../spec/types';
import { unitsOf } from '../../spec/units';
import { count } from '../../text/format';
import { print, printJson } from '../output/print';
import { projectRoot } from '../root';

interface Row {
  name: string;
  spec: string;
  format: string;
  /** Top-level tasks, less the optional ones. */
  tasks: number;
  open: number;
  /** Why the task file cannot be run. */
  problem: string | null;
}

export function list({ json }: { json?: boolean }): void {
  const specs = findSpecs(projectRoot()).map(rowOf);
  if (json) return printJson({ specs });
  if (specs.length === 0) print('There is no spec here. "ralph-loop new <name>" writes one.');
  for (const { name, spec, tasks, open, problem } of specs) {
    const standing = problem ?? `${tasks - open} of ${count(tasks, 'task')} done`;
    print(['bold', name], [problem ? 'yellow' : 'plain', `  ${standing}`], ['dim', `  ${spec}`]);
  }
}

function rowOf(location: SpecLocation): Row {
  const row = { name: location.name, spec: location.path, format: location.format };
  try {
    const units = unitsOf(readSpec(location), { granularity: 'task', optional: false }).filter(
      ({ optional }) => !optional,
    );
    return { ...row, tasks: units.length, open: units.filter(({ parts }) => parts.length > 0).length, problem: null };
  } catch (error) {
    if (!isUserError(error)) throw error;
    return { ...row, tasks: 0, open: 0, problem: error.problem };
  }
}
