import { blockEnd, DOUBLE_QUOTED, SINGLE_QUOTED, SLASH_COMMENTS, stringAt, TRIPLE_QUOTED } from '../source-text';
import { annotated, declared, type Language, type Modifier, skipCalls, skips } from './language';

const CASE = /@(?:[\w.]+\.)?(?:Test|ParameterizedTest|RepeatedTest|TestFactory|TestTemplate|Property)\b/g;
const DISABLED = /@(?:[\w.]+\.)?(?:(?:Disabled|Enabled(?:If|On|For))\w*|Ignore\b|Test\s*\([^)]*\benabled\s*=\s*false)/g;
const DECLARATION = /\b(?:class|object)\s+\w+|\bfun\s+(?:\w+|`\s*)\(|\b(?:void|boolean)\s+\w+|>\s+\w+\(/g;
const JUNIT_3_CASE = /\bpublic\s+void\s+(test\w*)/g;
const KOTEST_CASE = /(?<![\w.])(x?)(?:test|it|should|then|Then|scenario|expect)\((?=")|^[ \t]*(?="\s*\{)/gm;
const ASSUMPTION = /\b(?:assume(?:True|False|That)|Assumptions\.abort|new SkipException)\(/g;
const SET_UP = /\b(?:void|fun)\s+(?:setUp|setup|before)\w*/g;

/** Java and Kotlin. */
export const jvm: Language = {
  extension: /\.(?:java|kt)$/,
  syntax: { comments: SLASH_COMMENTS, strings: [TRIPLE_QUOTED, DOUBLE_QUOTED, SINGLE_QUOTED, '`[^`\\n]*`'] },
  testName: /^(?!(?:.*\/)?src\/main\/).*(?:Tests?|IT|Spec)\.(?:java|kt)$/,
  alsoRuns: /(?:^|\/)(?:tests?|src\/\w+Test)\//,
  structure(source) {
    const cases = annotated(source, CASE, DECLARATION);
    if (/\bextends\s+TestCase\b/.test(source.code)) cases.push(...declared(source, JUNIT_3_CASE));
    const modifiers: Modifier[] = skips(annotated(source, DISABLED, DECLARATION));
    for (const { 0: whole, 1: off, index: from } of source.code.matchAll(KOTEST_CASE)) {
      const title = stringAt(source, from + whole.length) ?? '';
      const range = { from, to: blockEnd(source.code, from) };
      cases.push({ ...range, name: title.replace(/^(?:!|f:)/, '') });
      if (off || title.startsWith('!')) modifiers.push({ ...range, kind: 'skip' });
      if (title.startsWith('f:')) modifiers.push({ ...range, kind: 'only' });
    }
    return { cases, modifiers: [...modifiers, ...skipCalls(source, ASSUMPTION, cases, SET_UP)] };
  },
};
