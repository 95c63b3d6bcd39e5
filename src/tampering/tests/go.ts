import { DOUBLE_QUOTED, SINGLE_QUOTED, SLASH_COMMENTS } from '../source-text';
import { declared, type Language, skipCalls, skips } from './language';

const CASE = /^func\s+(?:\([^)]*\)\s*)?((?:Test(?!Main\b)|Fuzz|Example)\w*)\(/gm;
const SUBTEST = /\b\w+\.Run\(("\s*),\s*func\b/g;
const SKIP_CALL = /(?:\b[tf]|\.T\(\))\.Skip(?:f|Now)?\(/g;

export const go: Language = {
  extension: /\.go$/,
  syntax: {
    // A build constraint looks like a comment, and can take a whole file out of the run.
    comments: ['//(?!go:build ).*', ...SLASH_COMMENTS.slice(1)],
    strings: [DOUBLE_QUOTED, SINGLE_QUOTED, '`[^`]*`'],
  },
  testName: /(?:^|\/)[^/_.][^/]*_test\.go$/,
  structure(source) {
    // Subtests come first, so that a skip applies to the innermost case.
    const cases = [...declared(source, SUBTEST).reverse(), ...declared(source, CASE)];
    const constrained = /^\/\/go:build /m.test(source.code) ? [{ from: 0, to: source.code.length }] : [];
    return { cases, modifiers: [...skips(constrained), ...skipCalls(source, SKIP_CALL, cases)] };
  },
};
