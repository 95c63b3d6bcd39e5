import { DOUBLE_QUOTED, SINGLE_QUOTED, SLASH_COMMENTS, TRIPLE_QUOTED } from '../source-text';
import { annotated, type Language, skipCalls, skips, TEST_FOLDER } from './language';

const CASE = /[[,]\s*(?:\w*Fact|\w*Theory|Test|TestCase|TestCaseSource|(?:Data)?TestMethod)\s*(?=[(,\]])/g;
const IGNORED = /[[,]\s*(?:Ignore|Explicit)\s*(?=[(,\]])|\[\w+\([^)\]]*\b(?:Skip|Ignore)\s*=/g;
const DECLARATION = /\b(?:class|void|Task|ValueTask)\s+\w+|\b(?:public|internal)\s[^\n(=]*\w\(/g;
const SKIP_CALL = /\b(?:Assert\.(?:Ignore|Inconclusive|Skip\w*)|Skip\.If(?:Not)?)\(/g;

export const csharp: Language = {
  extension: /\.cs$/,
  syntax: {
    comments: [...SLASH_COMMENTS, String.raw`#if false\b[^]*?#e(?:ndif|lse)`],
    strings: [TRIPLE_QUOTED, '@"(?:""|[^"])*"', DOUBLE_QUOTED, SINGLE_QUOTED],
  },
  testName: /Tests?\.cs$/,
  alsoRuns: TEST_FOLDER,
  structure(source) {
    const cases = annotated(source, CASE, DECLARATION);
    const ignored = skips(annotated(source, IGNORED, DECLARATION));
    return { cases, modifiers: [...ignored, ...skipCalls(source, SKIP_CALL, cases, /\bvoid\s+Set[Uu]p\b/g)] };
  },
};
