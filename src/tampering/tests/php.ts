import { blockEnd, closeOf, stringAt } from '../source-text';
import { annotated, declared, type Language, type Modifier, skipCalls } from './language';

const ANNOTATION = /#\[(?:[\w\\]*\\)?Test\]|\/\*\*(?=(?:(?!\*\/)[^])*@test\b)/g;
const PEST_CASE = /^[ \t]*(?:it|test)\(\s*/gm;
const SKIP_CALL = /\bmarkTest(?:Skipped|Incomplete)\(|\)\s*->(?:skip\w*|todo)\(/g;

export const php: Language = {
  extension: /\.php$/,
  syntax: {
    // A doc comment with @test declares a test, so its opening stays, and the rest of it is blanked.
    comments: [
      '//.*',
      String.raw`#(?!\[).*`,
      String.raw`/\*(?!\*(?:(?!\*/)[^])*@test\b)[^]*?\*/`,
      String.raw`(?<=@test\b)[^]*?\*/`,
    ],
    strings: [String.raw`"(?:\\[^]|[^"\\])*"`, String.raw`(?<!\w)'(?:\\[^]|[^'\\])*'`],
  },
  testName: /(?:Test|Cest)\.php$/,
  structure(source) {
    const { code } = source;
    const marked = annotated(source, ANNOTATION, /\bfunction\s+\w+/g).filter(({ name }) => !name.startsWith('test'));
    const cases = [...declared(source, /\bfunction\s+(test\w*)/g), ...marked];
    const modifiers: Modifier[] = [];
    for (const { 0: whole, index: from } of code.matchAll(PEST_CASE)) {
      const range = { from, to: blockEnd(code, from) };
      cases.push({ ...range, name: stringAt(source, from + whole.length) ?? '' });
      const chained = code.slice(closeOf(code, from), range.to);
      if (chained.includes('->only(')) modifiers.push({ ...range, kind: 'only' });
    }
    return { cases, modifiers: [...modifiers, ...skipCalls(source, SKIP_CALL, cases, /\bfunction\s+setUp\w*/g)] };
  },
};
