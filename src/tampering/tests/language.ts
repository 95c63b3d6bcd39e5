import { blockEnd, type Source, type Syntax, type TextRange } from '../source-text';

export interface Language {
  extension: RegExp;
  syntax: Syntax;
  /** Matches the paths whose name shows that they hold tests. */
  testName: RegExp;
  /** Other paths from which the usual runners take tests. */
  alsoRuns?: RegExp;
  /** Finds the tests inside a source file, in a language that mixes them with the code. */
  inlineTests?: (source: Source) => TextRange[];
  structure(source: Source): TestStructure;
}

export interface TestStructure {
  cases: (TextRange & { name: string })[];
  /** A modifier applies to the cases that start inside its range. */
  modifiers: Modifier[];
}

export interface Modifier extends TextRange {
  kind: 'skip' | 'only';
}

export const TEST_FOLDER = /(?:^|\/)(?:tests?|__tests__|(?<!src\/)spec|e2e|[\w.]+\.\w*Tests?)\//i;

/** Finds the cases that are declarations. The pattern's first group is the case's name. */
export function declared({ code, text }: Source, pattern: RegExp): TestStructure['cases'] {
  return [...code.matchAll(pattern)].map(({ 0: whole, 1: name = '', index }) => {
    const at = index + whole.lastIndexOf(name);
    return { name: text.slice(at, at + name.length), from: index, to: blockEnd(code, at) };
  });
}

/** Finds the cases that an annotation modifiers. `declaration` is searched for from the end of each annotation. */
export function annotated(source: Source, annotation: RegExp, declaration: RegExp): TestStructure['cases'] {
  return [...source.code.matchAll(annotation)].flatMap((match) => {
    declaration.lastIndex = match.index + match[0].length;
    const found = declaration.exec(source.code);
    if (!found) return [];
    const last = found.index + found[0].length - 1;
    const name = /(\w+|`[^`]+`)\W*$/.exec(source.text.slice(found.index, last + 1))?.[1]?.replaceAll('`', '') ?? '';
    return [{ name, from: match.index, to: blockEnd(source.code, last) }];
  });
}

export function skips(ranges: TextRange[]): Modifier[] {
  return ranges.map(({ from, to }) => ({ kind: 'skip', from, to }));
}

/** A call that skips at run time applies to its own case or, in a set-up, to all cases of the block. */
export function skipCalls({ code }: Source, call: RegExp, cases: TextRange[], setUp?: RegExp): Modifier[] {
  const setUps = setUp
    ? [...code.matchAll(setUp)].map(({ index }) => ({ from: index, to: blockEnd(code, index) }))
    : [];
  return skips(
    [...code.matchAll(call)].flatMap(({ index }) => {
      const holds = ({ from, to }: TextRange): boolean => from <= index && index < to;
      const own = cases.find(holds) ?? setUps.filter(holds).map(({ from }) => surrounding(code, from))[0];
      return own ? [own] : [];
    }),
  );
}

/** The block that holds the line at this offset; for a line with no indent, the file. */
export function surrounding(code: string, offset: number): TextRange {
  const lines = code.slice(0, offset + 1).split('\n');
  const indentOf = (line: string): number => line.search(/\S|$/);
  const indent = indentOf(code.slice(code.lastIndexOf('\n', offset) + 1));
  const opener = lines.findLastIndex((line) => /\S/.test(line) && indentOf(line) < indent);
  if (opener === -1) return { from: 0, to: code.length };
  const from = lines.slice(0, opener).reduce((sum, line) => sum + line.length + 1, 0);
  return { from, to: blockEnd(code, from) };
}
