import { fromRoot, staysInside } from '../files';
import { layoutOf } from '../formats';
import type { SpecLocation } from '../types';
import type { Citation } from './citations';
import { readDocument } from './document';
import { clausesIn } from './requirements';

export const MAX_DOCUMENT_BYTES = 5 * 1024 * 1024;
const MAX_RANGE = 200;

export interface Definition {
  id: string;
  path: string;
  text: string;
}

export interface Resolution {
  found: Definition[];
  /** The ids that lead to nothing, as they were written. */
  missing: string[];
}

/** Holds everything that a spec's documents define, and finds it by any spelling of its id. */
export class Definitions {
  /** The file of requirements, from the root. */
  readonly mainPath: string | null;
  private readonly byKey = new Map<string, Definition>();
  private readonly partsByKey = new Map<string, Definition[]>();
  private readonly families = new Set<string>();
  private readonly named: Definition[] = [];

  constructor(location: SpecLocation) {
    const { format, folder, taskFile } = layoutOf(location);
    const files = (format.definitions?.(folder) ?? []).filter((file) => file !== taskFile);
    const readable = files.filter((file) => staysInside(location.root, file) || staysInside(folder, file));
    const main = readable.find((file) => !isDesign(file));
    this.mainPath = main === undefined ? null : fromRoot(location.root, main);
    for (const file of readable) {
      const path = fromRoot(location.root, file);
      for (const { id, text } of clausesIn(readDocument(file, MAX_DOCUMENT_BYTES) ?? '')) {
        // A design numbers its own sections and repeats the requirements' ids, so only its properties are taken from
        // it.
        if (!isDesign(file) || id.startsWith('Property ')) this.add({ id, path, text });
      }
    }
  }

  get isEmpty(): boolean {
    return this.byKey.size === 0;
  }

  /** The definitions that have no parts, in the order of their files. */
  get leaves(): Definition[] {
    return [...this.byKey].filter(([key]) => !this.partsByKey.has(key)).map(([, definition]) => definition);
  }

  /** The criteria of a requirement, or the definition itself where it has none. */
  leavesOf(definition: Definition): Definition[] {
    return this.partsByKey.get(keyOf(definition.id))?.flatMap((part) => this.leavesOf(part)) ?? [definition];
  }

  /** Returns the definitions that have a name in place of a number, if that name occurs in this text. */
  namedIn(text: string): Definition[] {
    const lowered = this.named.length > 0 ? text.toLowerCase() : '';
    return this.named.filter(({ id }) => lowered.includes(id.toLowerCase()));
  }

  resolve(citation: Citation): Resolution {
    if (citation.kind === 'all') return { found: [], missing: [] };
    const { first, last, labelled } = citation;
    const family = familyOf(keyOf(first));
    const isKnown = this.families.has(family);
    // UTF-16 and SHA-256 look like references too.
    if (!labelled && !isKnown) return { found: [], missing: [] };
    // "FR-1.2" or "AC-1.2" is often written for what the requirements call 1.2.
    const isAlias = !isKnown && (family === 'FR' || (family === 'AC' && first.includes('.')));
    const keyFor = (id: string): string => (isAlias ? '' : family) + numberOf(keyOf(id));
    const end = last === null ? first : lastInFull(first, last);
    return {
      found: this.between(keyFor(first), keyFor(end)).flatMap((key) => this.at(key)),
      missing: [...new Set([first, end])].filter((id) => this.at(keyFor(id)).length === 0),
    };
  }

  /** In a bugfix, a reference to section 2 means all of its clauses, since no heading has that id. */
  private at(key: string): Definition[] {
    const whole = this.byKey.get(key);
    return whole ? [whole] : (this.partsByKey.get(key) ?? []);
  }

  private between(first: string, last: string): string[] {
    const [stem, from] = split(first);
    const [lastStem, to] = split(last);
    const count = (start: number, end: number): number[] =>
      Array.from({ length: Math.min(Math.max(end - start + 1, 0), MAX_RANGE) }, (_, index) => start + index);
    if (stem === lastStem && from <= to) return count(from, to).map((number) => `${stem}${number}`);
    if (!stem.endsWith('.') || !lastStem.endsWith('.') || stem === lastStem) return [first, last];
    // A range such as 1.3-2.2 runs on through the criteria of the requirements between its ends.
    return this.between(stem.slice(0, -1), lastStem.slice(0, -1))
      .flatMap((whole) => this.partsByKey.get(whole) ?? [])
      .map(({ id }) => keyOf(id))
      .filter((key) => {
        const [own, number] = split(key);
        return (own !== stem || number >= from) && (own !== lastStem || number <= to);
      });
  }

  private add(definition: Definition): void {
    const isNamed = !/^(?:[A-Za-z]{1,8}[- ]?)?[\d.]+$/.test(definition.id);
    const key = isNamed ? `${definition.path}#${definition.id}` : keyOf(definition.id);
    if (this.byKey.has(key)) return;
    this.byKey.set(key, definition);
    if (isNamed) {
      this.named.push(definition);
      return;
    }
    this.families.add(familyOf(key));
    if (!key.includes('.')) return;
    const whole = key.slice(0, key.lastIndexOf('.'));
    const parts = this.partsByKey.get(whole) ?? [];
    parts.push(definition);
    this.partsByKey.set(whole, parts);
  }
}

const isDesign = (file: string): boolean => file.endsWith('design.md');

/** Normalises an id, so that FR-001 equals fr1, and R2.1 equals REQ-2.1 and 2.1. */
function keyOf(id: string): string {
  return id
    .toUpperCase()
    .replace(/[- ]/g, '')
    .replace(/^R(?:EQ)?(?=\d)/, '')
    .replace(/(?<!\d)0+(?=\d)/g, '');
}

const familyOf = (key: string): string => key.replace(/[\d.]/g, '');
const numberOf = (key: string): string => key.replace(/[^\d.]/g, '');

/** Splits a key into its last number and what comes before it. */
function split(key: string): [string, number] {
  const start = key.search(/\d+$/);
  return [key.slice(0, start), Number(key.slice(start))];
}

/** The range 2.1-4 ends at 2.4. */
function lastInFull(first: string, last: string): string {
  return first.includes('.') && /^\d+$/.test(last) ? first.slice(0, first.lastIndexOf('.') + 1) + last : last;
}
