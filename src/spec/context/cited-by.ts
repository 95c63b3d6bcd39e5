import { textOf } from '../parse/markdown';
import type { Section, Spec, TaskEntry } from '../types';
import { citationsIn } from './citations';
import type { Definition, Definitions, Resolution } from './definitions';

/** Returns the definitions that a text cites, without repeats. */
export function citedIn(text: string, definitions: Definitions): Resolution & { all: boolean } {
  const citations = citationsIn(text);
  const resolutions = citations.map((citation) => definitions.resolve(citation));
  return {
    found: [...new Set([...resolutions.flatMap(({ found }) => found), ...definitions.namedIn(text)])],
    missing: [...new Set(resolutions.flatMap(({ missing }) => missing))],
    all: citations.some(({ kind }) => kind === 'all'),
  };
}

/** For each criterion, the tasks that cite it or its whole requirement, in their own text or under their heading. */
export function citersOf(spec: Spec, definitions: Definitions): Map<Definition, TaskEntry[]> {
  const criteriaIn = (text: string): Definition[] =>
    citedIn(text, definitions).found.flatMap((definition) => definitions.leavesOf(definition));
  const ofSections = new Map<Section, Definition[]>();
  const citers = new Map<Definition, TaskEntry[]>();
  for (const entry of spec.entries) {
    const ofSection = ofSections.get(entry.section) ?? criteriaIn(textOf(entry.section.lead));
    ofSections.set(entry.section, ofSection);
    for (const criterion of new Set([...criteriaIn(textOf(entry.source)), ...(entry.parent ? [] : ofSection)])) {
      const entries = citers.get(criterion) ?? [];
      entries.push(entry);
      citers.set(criterion, entries);
    }
  }
  return citers;
}
