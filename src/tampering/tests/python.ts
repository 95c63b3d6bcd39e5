import { DOUBLE_QUOTED, SINGLE_QUOTED, TRIPLE_QUOTED } from '../source-text';
import { annotated, declared, type Language, skipCalls, skips, surrounding } from './language';

const CASE = /\b(?:async\s+)?def\s+(test\w*)/g;
const DECORATOR = /@(?:[\w.]+\.)?(?:skip\w*|xfail|expectedFailure)\b/g;
const DECLARATION = /\b(?:def|class)\s+\w+/g;
const SKIP_CALL = /\bpytest\.(?:skip|xfail|importorskip)\(|\.skipTest\(|\braise\s+(?:unittest\.)?SkipTest\b/g;
const SET_UP = /\bdef\s+(?:setUp|setup_)\w*/g;
const SKIPS_ALL_AROUND = /\bpytestmark\s*=\s*(?:\[[^\]]*?)?[\w.]*\.(?:skip|xfail)|\b__test__\s*=\s*False/g;
const SKIPS_MODULE = /\ballow_module_level\s*=\s*True|^(?:\w+ = )?pytest\.importorskip\(|^raise\s+\S*SkipTest/m;

export const python: Language = {
  extension: /\.py$/,
  syntax: { comments: ['#.*'], strings: [TRIPLE_QUOTED, "'''[^]*?'''", DOUBLE_QUOTED, SINGLE_QUOTED] },
  testName: /(?:(?:^|\/)(?:tests?|test_[^/]*)|_tests?)\.py$/,
  structure(source) {
    const { code } = source;
    const cases = declared(source, CASE);
    const skipped = [
      ...annotated(source, DECORATOR, DECLARATION),
      ...[...code.matchAll(SKIPS_ALL_AROUND)].map(({ index }) => surrounding(code, index)),
      ...(SKIPS_MODULE.test(code) ? [{ from: 0, to: code.length }] : []),
    ];
    return { cases, modifiers: [...skips(skipped), ...skipCalls(source, SKIP_CALL, cases, SET_UP)] };
  },
};
