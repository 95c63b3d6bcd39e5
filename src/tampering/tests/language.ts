import { blockEnd, type Source, type Span, type Syntax } from '../source-text';

export interface Language {
  extension: RegExp;
  syntax: Syntax;
  /** Paths that say by their name that they hold tests. */
  testName: RegExp;
  /** Other paths from which the usual runners take tests. */
  alsoRuns?: RegExp;
  /** Where a file that is not a test file keeps tests, in a language that mixes them with the code. */
  inlineTests?: (source: Source) => Span[];
  outline(source: Source): Outline;
}

export interface Outline {
  cases: (Span & { name: string })[];
  /** Each applies to the cases that start inside it. */
  marks: Mark[];
}

export interface Mark extends Span {
  kind: 'skip' | 'only';
}

export const TEST_FOLDER = /(?:^|\/)(?:tests?|__tests__|(?<!src\/)spec|e2e|[\w.]+\.\w*Tests?)\//i;

/** Cases that are each a declaration, whose name is the pattern's first group. */
export function declared({ code, text }: Source, pattern: RegExp): Outline['cases'] {
  return [...code.matchAll(pattern)].map(({ 0: whole, 1: name = '', index }) => {
    const at = index + whole.lastIndexOf(name);
    return { name: text.slice(at, at + name.length), from: index, to: blockEnd(code, at) };
  });
}

/** Each match with the declaration that follows it. `declaration` finds that from the end of the match. */
export function annotated(source: Source, annotation: RegExp, declaration: RegExp): Outline['cases'] {
  return [...source.code.matchAll(annotation)].flatMap((match) => {
    declaration.lastIndex = match.index + match[0].length;
    const found = declaration.exec(source.code);
    if (!found) return [];
    const last = found.index + found[0].length - 1;
    const name = /(\w+|`[^`]+`)\W*$/.exec(source.text.slice(found.index, last + 1))?.[1]?.replaceAll('`', '') ?? '';
    return [{ name, from: match.index, to: blockEnd(source.code, last) }];
  });
}

export function skips(spans: Span[]): Mark[] {
  return spans.map(({ from, to }) => ({ kind: 'skip', from, to }));
}

/** A call that skips at run time applies to its own case, or from a set-up to those around that. */
export function skipCalls({ code }: Source, call: RegExp, cases: Span[], setUp?: RegExp): Mark[] {
  const setUps = setUp
    ? [...code.matchAll(setUp)].map(({ index }) => ({ from: index, to: blockEnd(code, index) }))
    : [];
  return skips(
    [...code.matchAll(call)].flatMap(({ index }) => {
      const holds = ({ from, to }: Span): boolean => from <= index && index < to;
      const own = cases.find(holds) ?? setUps.filter(holds).map(({ from }) => surrounding(code, from))[0];
      return own ? [own] : [];
    }),
  );
}

/** The block that holds the line at this offset; for a line with no indent, the file. */
export function surrounding(code: string, offset: number): Span {
  const lines = code.slice(0, offset + 1).split('\n');
  const indentOf = (line: string): number => line.search(/\S|$/);
  const indent = indentOf(code.slice(code.lastIndexOf('\n', offset) + 1));
  const opener = lines.findLastIndex((line) => /\S/.test(line) && indentOf(line) < indent);
  if (opener === -1) return { from: 0, to: code.length };
  const from = lines.slice(0, opener).reduce((sum, line) => sum + line.length + 1, 0);
  return { from, to: blockEnd(code, from) };
}
