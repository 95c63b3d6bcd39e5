import { blockEnd, DOUBLE_QUOTED, SINGLE_QUOTED, stringAt } from '../source-text';
import { declared, type Language, type Modifier, skipCalls } from './language';

const BLOCK =
  /^[ \t]*(?:RSpec\.)?([xf]?)(it|its|specify|example|scenario|test|describe|context|feature)\b(?![ \t]*[=.])[ \t(]*(.*)/gm;
const SUITES = ['describe', 'context', 'feature'];
const SKIP_CALL = /^[ \t]*(?:skip|pending|omit)\b(?![ \t]*[=.:])/gm;

export const ruby: Language = {
  extension: /\.rb$/,
  syntax: { comments: ['#.*', '^=begin[^]*?^=end'], strings: [DOUBLE_QUOTED, SINGLE_QUOTED] },
  testName: /(?:_(?:spec|test)|(?:^|\/)test_(?!helper\.)[^/]*)\.rb$/,
  structure(source) {
    const cases = declared(source, /\bdef\s+(test_\w+)/g);
    const modifiers: Modifier[] = [];
    for (const { 0: whole, 1: prefix, 2: word = '', 3: rest = '', index: from } of source.code.matchAll(BLOCK)) {
      const range = { from, to: blockEnd(source.code, from) };
      const end = from + whole.length;
      const name = stringAt(source, end - rest.length) ?? source.text.slice(end - rest.length, end).trim();
      if (!SUITES.includes(word)) cases.push({ ...range, name });
      if (prefix === 'x' || /,\s*(?::(?:skip|pending)\b|(?:skip|pending):(?!\s*false))/.test(rest))
        modifiers.push({ ...range, kind: 'skip' });
      if (prefix === 'f' || /,\s*(?::focus\b|focus:(?!\s*false))/.test(rest))
        modifiers.push({ ...range, kind: 'only' });
    }
    return { cases, modifiers: [...modifiers, ...skipCalls(source, SKIP_CALL, cases, /\b(?:before|setup)\b/g)] };
  },
};
