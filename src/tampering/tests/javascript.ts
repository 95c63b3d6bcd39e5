import { closeOf, JAVASCRIPT_SYNTAX, matchAt, type Source, stringAt } from '../source-text';
import {
  type Language,
  type Modifier,
  skipCalls,
  skips,
  surrounding,
  TEST_FOLDER,
  type TestStructure,
} from './language';

const START = /(?<![\w$.])(?:(?:t|Deno|QUnit)\.)?([xf]?)(it|test|specify|describe|context|suite)(?=\s*[.(])/g;
/** One link of a chain such as `test.concurrent.each<Row>([…])('name', …)`. */
const LINK = /\s*(?:\.\s*(\w+)(?:<[^()]*>)?|(\(\s*)|(`))/y;
const SKIPS = ['skip', 'skipIf', 'runIf', 'todo', 'fixme', 'fail', 'fails', 'failing', 'ignore'];
const MODIFIERS = [
  ...SKIPS,
  'only',
  'each',
  'for',
  'prop',
  'concurrent',
  'sequential',
  'serial',
  'parallel',
  'describe',
];
const SKIP_CALL = /\b(?:this|t|ctx|context|test|testInfo)\.(?:skip|todo|fixme)\(|(?<![\w.])(?:pending|skip)\(/g;
const SET_UP = /\b(?:test\.)?before(?:Each|All)?\(/g;

/** JavaScript and TypeScript. */
export const javascript: Language = {
  extension: /\.[cm]?[jt]sx?$/,
  syntax: JAVASCRIPT_SYNTAX,
  testName: /(?:[._](?:test|spec|cy)|-test|e2e-spec|(?:^|\/)test(?:-(?!utils?|helpers?|setup)[^/]+)?)\.[cm]?[jt]sx?$/,
  alsoRuns: TEST_FOLDER,
  structure(source) {
    const cases: TestStructure['cases'] = [];
    const modifiers: Modifier[] = [];
    const loneSkips: number[] = [];
    for (const { 0: whole, 1: prefix, 2: word = '', index: from } of source.code.matchAll(START)) {
      const { words, first, to } = chainAt(source, from + whole.length);
      if (first === null || !words.every((one) => MODIFIERS.includes(one))) continue;
      const title = stringAt(source, first);
      const call = source.code.slice(first, to);
      const skipping = words.some((one) => SKIPS.includes(one));
      const hasBody = /,\s*(?:async\b|function\b|[\w$(])/.test(call);
      // Playwright's `test.skip(condition, 'reason')` declares no case, and neither does a test with no body yet.
      if (skipping && !hasBody) {
        if (title === null) loneSkips.push(from);
        continue;
      }
      const options = /^[^,{]*,\s*\{([^}]*)\}\s*,/.exec(call)?.[1] ?? '';
      const has = (option: string): boolean => new RegExp(String.raw`\b(?:${option})\b(?!\s*:\s*false)`).test(options);
      if (prefix === 'x' || skipping || has('skip|todo')) modifiers.push({ kind: 'skip', from, to });
      if (prefix === 'f' || words.includes('only') || has('only')) modifiers.push({ kind: 'only', from, to });
      if (['it', 'test', 'specify'].includes(word) && !words.includes('describe')) {
        cases.push({ name: title ?? /^[^,\n]*/.exec(source.text.slice(first, to))?.[0] ?? '', from, to });
      }
    }
    const outsideCases = loneSkips.filter((at) => !cases.some(({ from, to }) => from <= at && at < to));
    const declarations = new Set(cases.map(({ from }) => from));
    const calls = {
      ...source,
      code: source.code.replace(SKIP_CALL, (call, at: number) =>
        declarations.has(at) ? ' '.repeat(call.length) : call,
      ),
    };
    modifiers.push(
      ...skips(outsideCases.map((at) => surrounding(source.code, at))),
      ...skipCalls(calls, SKIP_CALL, cases, SET_UP),
    );
    return { cases, modifiers };
  },
};

/** The words of a chain of calls, where the first argument of its last call starts, and where it ends. */
function chainAt({ code, strings }: Source, start: number): { words: string[]; first: number | null; to: number } {
  const chain = { words: [] as string[], first: null as number | null, to: start };
  for (let link = matchAt(LINK, code, start); link; link = matchAt(LINK, code, chain.to)) {
    const [whole, word, open] = link;
    const end = link.index + whole.length;
    // What follows the declaration, such as Mocha's `.timeout(…)` or the next statement, is not part of the chain.
    if (chain.first !== null && !['each', 'for', 'prop', 'skipIf', 'runIf'].includes(chain.words.at(-1) ?? '')) break;
    if (word !== undefined) {
      chain.words.push(word);
      chain.first = null;
      chain.to = end;
    } else if (open === undefined) {
      chain.to = strings.get(end - 1) ?? end;
    } else {
      chain.first = end;
      chain.to = Math.max(end, closeOf(code, end - open.length));
      if (strings.has(end) && /,/.test(code.slice(end, chain.to))) break;
    }
  }
  return chain;
}
