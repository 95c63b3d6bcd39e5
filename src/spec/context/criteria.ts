import type { Criterion } from '../../core/context';
import type { Spec } from '../types';
import { citersOf } from './cited-by';
import { Definitions } from './definitions';

/** Every acceptance criterion of the spec, cited or not. */
export function criteriaOf(spec: Spec): Criterion[] {
  const definitions = new Definitions(spec.location);
  const citers = citersOf(spec, definitions);
  return definitions.leaves
    .filter(({ id }) => !id.startsWith('Property '))
    .map((criterion) => ({ ...criterion, citedBy: (citers.get(criterion) ?? []).map(({ task }) => task.name) }));
}
