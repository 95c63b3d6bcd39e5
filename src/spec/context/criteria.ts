import type { Spec } from '../types';
import { citersOf } from './cited-by';
import { Definitions } from './definitions';

export interface Criterion {
  id: string;
  path: string;
  text: string;
  /** The names of the tasks and subtasks that cite it. Citing "All" covers nothing in particular, and does not count. */
  citedBy: string[];
}

/** Every acceptance criterion of the spec, cited or not. */
export function criteriaOf(spec: Spec): Criterion[] {
  const definitions = new Definitions(spec.location);
  const citers = citersOf(spec, definitions);
  return definitions.leaves
    .filter(({ id }) => !id.startsWith('Property '))
    .map((criterion) => ({ ...criterion, citedBy: (citers.get(criterion) ?? []).map(({ task }) => task.name) }));
}
