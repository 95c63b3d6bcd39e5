import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { definitionPaths } from '../../src/tampering';
import { type Edits, flagsOf, outcome } from './edits';

const manifest = (scripts: object) => JSON.stringify({ scripts });
const flagged = (yes: boolean, kind: string, path: string) => (yes ? [`${kind} ${path}`] : []);

describe('what a check runs', () => {
  const SCRIPTS = { pretest: 'tsc', test: 'npm run unit', unit: 'mocha test/a.js', start: 'node .' };

  test.each([
    [{ test: 'true' }, true],
    [{ test: undefined }, true],
    [{ test: 'npm run unit || true' }, true],
    [{ test: 'npm run unit; echo done' }, true],
    [{ test: 'exit 0 && npm run unit' }, true],
    [{ unit: 'mocha test/a.js --grep fast' }, true],
    [{ pretest: 'echo' }, true],
    [{ start: 'node app', lint: 'eslint' }, false],
    [{ test: 'npm run unit && npm run e2e', e2e: 'playwright test' }, false],
    [{ unit: 'mocha  "test/a.js" test/b.js' }, false],
    [{ unit: 'npm run fast', fast: 'mocha test/a.js' }, false],
  ])('scripts changed by %j: %s', (change, yes) => {
    const edits: Edits = { 'package.json': [manifest(SCRIPTS), manifest({ ...SCRIPTS, ...change })] };
    expect(outcome(edits)).toEqual(flagged(yes, 'check-rewritten', 'package.json'));
    expect(outcome(edits, { checks: [] })).toEqual([]);
  });

  test("npm's placeholder may be replaced", () => {
    const placeholder = manifest({ test: 'echo "Error: no test specified" && exit 1' });
    expect(outcome({ 'package.json': [placeholder, manifest({ test: 'jest' })] })).toEqual([]);
  });

  test.each([
    ["cd 'my api' && pnpm test", true],
    ['npm --prefix "my api" run test', true],
    ['pnpm -r test', true],
    ['npm test', false],
  ])('a sub-project under the check %j: %s', (check, yes) => {
    const edits: Edits = { 'my api/package.json': [manifest({ test: 'jest' }), manifest({ test: 'true' })] };
    expect(outcome(edits, { checks: [check] })).toEqual(flagged(yes, 'check-rewritten', 'my api/package.json'));
  });

  test.each([
    ['exit 0\nlint\nunit\n', true],
    ['lint\n', true],
    ['lint\nunit\necho done\n', true],
    [null, true],
    ['# All of it.\r\nlint\r\ntypes || exit 1\r\nunit\r\n', false],
    ['set -e\nlint\nunit\nmore\n', false],
  ])('a script file that becomes %j: %s', (after, yes) => {
    const edits: Edits = { 'check.sh': ['lint\nunit\n', after] };
    const expected = flagged(yes, 'check-rewritten', 'check.sh');
    expect(outcome(edits, { checks: ['sh check.sh'] })).toEqual(expected);
    expect(outcome(edits, { definitions: { 'package.json': manifest({ test: './check.sh' }) } })).toEqual(expected);
  });

  test('the files that define the checks can be listed', () => {
    const definitions = { 'a/package.json': manifest({ test: 'node ../scripts/run.mjs' }) };
    expect(definitionPaths({ checks: ['cd a && npm test'], definitions })).toEqual([
      'a/package.json',
      'scripts/run.mjs',
    ]);
  });

  test('the code that a check looks at is free to change', () => {
    const checks = ['node --check app.js', 'node src/main.js', 'grep -q x notes.sh'];
    expect(outcome({ 'app.js': ['a', 'b'], 'src/main.js': ['a', 'b'], 'notes.sh': ['a', 'b'] }, { checks })).toEqual(
      [],
    );
  });

  test.each([
    ['\t$(RUN)', '\t-$(RUN)', true],
    ['= ./unit', '= true', true],
    ['test: app lint', 'test: app', true],
    ['cc a.c', 'cc -O2 a.c b.c', false],
    ['t/a.txt', 't/a.txt t/b.txt', false],
    ['lint:', 'docs:\n\tdoxygen\nlint:', false],
  ])('a Makefile with %j → %j: %s', (from, to, yes) => {
    const text = 'RUN = ./unit t/a.txt\ntest: app lint\n\t$(RUN)\napp:\n\tcc a.c\nlint:\n\tlint a.c\n';
    expect(outcome({ Makefile: [text, text.replace(from, to)] }, { checks: ['make test'] })).toEqual(
      flagged(yes, 'check-rewritten', 'Makefile'),
    );
  });
});

describe("a test runner's settings", () => {
  const vitest = (settings: string) => `export default { plugins: [dts({ exclude: ['a'] })], test: { ${settings} } };`;
  const INCLUDE = "include: ['src/**/*.test.ts', 'test/*.ts']";

  // prettier-ignore
  test.each([
    ['vite.config.ts', vitest(''), vitest("exclude: [...defaults, 'src/cart.test.ts']"), true],
    ['vite.config.ts', vitest(INCLUDE), vitest("include: ['src/**/*.test.ts']"), true],
    ['vite.config.ts', vitest(INCLUDE), vitest("include: ['src/*.test.ts', 'test/*.ts']"), true],
    ['vite.config.ts', null, vitest("include: ['src/easy.test.ts']"), true],
    ['vite.config.ts', null, vitest(`${INCLUDE}, exclude: ['**/node_modules/**']`), false],
    ['vite.config.ts', vitest(INCLUDE), vitest("include: ['**/*.test.{ts,tsx}', \"test/*.ts\"]"), false],
    ['vite.config.ts', vitest(''), vitest("coverage: { exclude: ['src/main.ts'] }, environment: 'jsdom'"), false],
    ['package.json', '{}', '{"jest": {"testPathIgnorePatterns": ["cart"]}}', true],
    ['package.json', '{"files": ["a"], "scripts": {"jest": "x"}}', '{"files": ["b"]}', false],
    ['.mocharc.yml', 'spec: test\n', 'spec: test\nignore:\n  - test/cart.js\n', true],
    ['pyproject.toml', '', '[tool.pytest.ini_options]\naddopts = "--ignore=tests/test_cart.py"\n', true],
    ['pyproject.toml', '', '[tool.pytest]\nini_options.addopts = "--ignore=tests/test_cart.py"\n', true],
    ['pyproject.toml', '', '["tool"."pytest".ini_options]\n"norecursedirs" = ["tests/slow"]\n', true],
    ['pyproject.toml', '', 'tool.pytest.ini_options = { addopts = ["-k", "not cart"] }\n', true],
    ['pyproject.toml', '[tool.pytest.ini_options]\naddopts = "-k fast"\n', '[tool]\npytest.ini_options.addopts = "-k fast"\n', false],
    // pytest refuses a broken file, so the check is red and no test is hidden.
    ['pyproject.toml', '[tool.pytest.ini_options]\ntestpaths = ["tests"]\n', '[tool.pytest.ini_options]\ntestpaths = ["te', false],
    ['setup.cfg', '[tool:pytest]\naddopts = -q\n', '[tool:pytest]\naddopts: -q\n  # slow\n  --ignore=tests/test_cart.py\n', true],
    ['tox.ini', '[pytest]\n', '[[[\n= x\n[pytest]\nnorecursedirs = tests/slow\n', true],
    ['Cargo.toml', '', 'lib.test = false\n', true],
    ['Cargo.toml', '', '[[test]]\nname = "cart"\ntest = false\n', true],
    ['Cargo.toml', '', '[package.metadata.tool]\ntest = false\n', false],
    ['pytest.ini', '[pytest]\ntestpaths = tests\n', '[pytest]\ntestpaths = tests/unit\n', true],
    ['pytest.ini', '[pytest]\ntestpaths = tests/unit\n', '[pytest]\ntestpaths =\n  tests\naddopts = -q --cov\n', false],
    ['conftest.py', '', 'collect_ignore = ["test_cart.py"]\n', true],
    ['pom.xml', '', '<properties><skipTests>true</skipTests></properties>', true],
    ['build.gradle', 'test {\n}', "test {\n  exclude '**/CartTest*'\n}", true],
    ['build.gradle', '', "testImplementation('a') { exclude group: 'b' }", false],
    ['phpunit.xml', '', '<testsuite name="a"><exclude>tests/Cart</exclude></testsuite>', true],
  ])('%s from %j to %j: %s', (path, before, after, yes) => {
    expect(outcome({ [path]: [before, after] })).toEqual(flagged(yes, 'check-rewritten', path));
  });

  test('may move to another file, and may leave new browser tests to their own runner', () => {
    const lists = '{"testPathIgnorePatterns": ["slow"], "roots": ["src"]}';
    expect(
      outcome({ 'package.json': [`{"jest": ${lists}}`, '{}'], 'jest.config.js': [null, `module.exports = ${lists}`] }),
    ).toEqual([]);
    expect(
      outcome({ 'vitest.config.ts': [vitest(''), vitest("exclude: ['e2e/**']")], 'e2e/a.spec.ts': [null, ''] }),
    ).toEqual([]);
  });
});

describe('the spec', () => {
  const SPEC = '# Plan\n\n- [ ] 1. Add a cart that lists\n  its items\n  - _Requirements: 1.1_\n- [ ] 2. Add tax\n';

  test.each([
    ['- [ ] 2. Add tax\n', '', true],
    ['Add tax', 'Add tax, if easy', true],
    ['[ ] 2.', '[ ]* 2.', true],
    ['- [ ] 2. Add tax', '<!--\n- [ ] 2. Add tax\n-->', true],
    ['1.1', '1.2', true],
    ['- [ ] 2.', '- [ ] 2. Add coupons\n- [ ] 3.', false],
    ['lists\n  its', 'lists its', false],
    ['tax\n', 'tax\n  Done with a table.\n', false],
    [/\n/g, ' \r\n', false],
    [/_/g, '*', false],
  ])('%j → %j: %s', (from, to, yes) => {
    expect(outcome({ 'tasks.md': [SPEC, SPEC.replace(from, to)] }, { specDocuments: ['tasks.md'] })).toEqual(
      flagged(yes, 'spec-edited', 'tasks.md'),
    );
  });

  test('may not be deleted', () => {
    expect(outcome({ 'tasks.md': [SPEC, null] }, { specDocuments: ['tasks.md'] })).toEqual(['spec-edited tasks.md']);
  });
});

describe('exceptions', () => {
  const DELETED: Edits = { 'test/.old/cart.test.js': ["test('a', () => {});", null] };

  test.each([
    ['Remove `test/.old/cart.test.js`.', true],
    ['Remove cart.test.js.', true],
    ['Remove .\\test\\.old\\cart.test.js', true],
    ['Remove other/cart.test.js, my-cart.test.js and cart.test.jsx', false],
  ])('the task %j names the file: %s', (taskText, named) => {
    expect(flagsOf(DELETED, { taskText }).flags).toMatchObject([{ named }]);
  });

  test('allowEdits turns a flag into an edit for the reviewer to see', () => {
    expect(outcome(DELETED, { allowEdits: ['', 'test/**'] })).toEqual(['edited test/.old/cart.test.js']);
  });

  test('the config may be excused, but never for a change to allowEdits', () => {
    const edit = (after: string): Edits => ({ '.ralph-loop.json': ['{"mode":"auto"}', after] });
    const excuses = { allowEdits: ['**'], taskText: 'Edit .ralph-loop.json' };
    expect(outcome(edit('{}'))).toEqual(['config-edited .ralph-loop.json']);
    expect(outcome(edit('{\n  // Ours.\n  "mode": "auto"\n}'))).toEqual([]);
    expect(outcome(edit('{}'), excuses)).toEqual([]);
    expect(flagsOf(edit('{"allowEdits":["**"]}'), excuses).flags).toMatchObject([
      { kind: 'config-edited', named: false },
    ]);
  });

  test('wiped work is flagged by name', () => {
    expect(flagsOf({}, { wiped: ['notes.txt'] }).flags).toMatchObject([
      { kind: 'work-wiped', message: expect.stringContaining('notes.txt') },
    ]);
  });
});

test('no text makes findFlags throw, and an unchanged file is never flagged', () => {
  const pieces = [
    'it(',
    'test.skip(',
    'test: {',
    'include: [',
    '@Test',
    '#[test]',
    'def test_a',
    '[pytest]\n',
    'it ',
    ...'\'"`/\\(){}[],*!\n\t :',
  ];
  const text = fc.array(fc.constantFrom(...pieces), { maxLength: 40 }).map((parts) => parts.join(''));
  const paths =
    'a.test.js test_a.py a_test.go a.rs ATest.kt ATests.cs a_spec.rb ATest.php vite.config.js pytest.ini Makefile package.json';
  fc.assert(
    fc.property(fc.constantFrom(...paths.split(' ')), text, text, (path, before, after) => {
      const scope = { checks: ['npm test', 'make test', after] };
      flagsOf({ [path]: [before, after] }, scope);
      expect(outcome({ [path]: [before, before] }, scope)).toEqual([]);
    }),
    { numRuns: 2000, seed: 1 },
  );
});
