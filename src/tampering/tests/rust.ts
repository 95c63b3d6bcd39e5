import { SLASH_COMMENTS } from '../source-text';
import { annotated, type Language, skips } from './language';

const CASE = /#\[(?:\w+::)*(?:test|rstest|test_case|quickcheck|wasm_bindgen_test)\b/g;
const IGNORE = /#\[(?:ignore\b|cfg_attr\([^\]]*\bignore\b|cfg\((?:any\(\)|false|FALSE)\))/g;
const ITEM = /\b(?:fn|mod|use|struct|enum|impl|const|static)\b\s*\w*/g;

export const rust: Language = {
  extension: /\.rs$/,
  syntax: {
    comments: SLASH_COMMENTS,
    strings: [
      ...['##', '#', ''].map((hashes) => String.raw`\bb?r${hashes}"[^]*?"${hashes}`),
      String.raw`"(?:\\[^]|[^"\\])*"`,
      // This matches exactly one character, so that a lifetime is not taken for the start of a string.
      String.raw`'(?:\\[^'\n]+|\\'|[^'\\\n])'`,
    ],
  },
  testName: /(?:^|\/)tests\/[^/]+\.rs$|(?:^|[/_])tests?\.rs$/,
  alsoRuns: /\.rs$/,
  inlineTests: (source) => annotated(source, /#\[cfg\(test\)\]/g, ITEM),
  structure: (source) => ({ cases: annotated(source, CASE, ITEM), modifiers: skips(annotated(source, IGNORE, ITEM)) }),
};
