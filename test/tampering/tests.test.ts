import { describe, expect, test } from 'vitest';
import { flagsOf, outcome } from './edits';

interface Sample {
  path: string;
  comment: string;
  /** The text of a file, with CASES where its cases go. */
  file: string;
  /** One case, with NAME for its name. It compares something with 41. */
  one: string;
  /** Replacements that each switch off a case. */
  skips: [string | RegExp, string][];
}

// prettier-ignore
const SAMPLES: Sample[] = [
  { path: 'src/cart.test.ts', comment: '//', file: "import { it } from 'vitest';\ndescribe('cart', () => {\nCASES});\n",
    one: "  it('NAME', async () => {\n    expect(NAME(/[(']/)).toBe(41);\n  });\n",
    skips: [[' it(', ' it.skip('], [' it(', ' xit('], [' it(', ' it.only('], [' it(', ' fit('], [' it(', ' it.skipIf(onCI())('], [' it(', ' it.concurrent.skip('],
      ['describe(', 'describe.skip('], ['describe(', 'describe.only('], ["', async", "', { skip: true }, async"], ['    expect', '    this.skip();\n    expect'],
      ['    expect', "    test.skip(true, 'later');\n    expect"], ['  it(', '  test.skip();\n  it('], ['  it(', '  before(function () {\n    this.skip();\n  });\n  it(']] },
  { path: 'tests/test_cart.py', comment: '#', file: 'import pytest\nclass TestCart:\nCASES',
    one: '    def test_NAME(self):\n        assert NAME("#") == 41\n',
    skips: [['    def', '    @pytest.mark.skip(reason="x")\n    def'], ['    def', '    @pytest.mark.xfail\n    def'], ['class', '@unittest.skip("x")\nclass'],
      ['class', 'pytestmark = pytest.mark.skip\nclass'], ['        assert', '        pytest.skip("x")\n        assert']] },
  { path: 'cart/cart_test.go', comment: '//', file: 'package cart\nCASES',
    one: 'func TestNAME(t *testing.T) {\n\tif NAME() != 41 {\n\t\tt.Fail()\n\t}\n}\n',
    skips: [['\tif', '\tt.Skip("x")\n\tif'], ['package', '//go:build ignore\npackage']] },
  { path: 'tests/cart.rs', comment: '//', file: 'use shop::*;\nCASES',
    one: "#[test]\nfn NAME() {\n    assert_eq!(NAME::<'static>('\"'), 41);\n}\n",
    skips: [['#[test]', '#[test]\n#[ignore]'], ['#[test]', '#[ignore = "x"]\n#[test]']] },
  { path: 'src/test/java/CartTest.java', comment: '//', file: 'class CartTest {\nCASES}\n',
    one: '  @Test\n  @DisplayName("x")\n  void NAME() {\n    assertEquals(41, NAME());\n  }\n',
    skips: [['@Test', '@Test @Disabled'], ['class', '@Ignore("x")\nclass'], ['@Test', '@Test(enabled = false)'], ['    assert', '    assumeTrue(false);\n    assert']] },
  { path: 'src/test/kotlin/CartTest.kt', comment: '//', file: 'class CartTest {\nCASES}\n',
    one: '  @Test\n  fun `it has NAME`() {\n    assertEquals(41, NAME())\n  }\n', skips: [['@Test', '@Disabled\n  @Test']] },
  { path: 'src/test/kotlin/CartSpec.kt', comment: '//', file: 'class CartSpec : FunSpec({\nCASES})\n',
    one: '  test("NAME") {\n    NAME() shouldBe 41\n  }\n', skips: [['test(', 'xtest('], ['test("', 'test("!']] },
  { path: 'Shop.Tests/CartTests.cs', comment: '//', file: 'public class CartTests\n{\nCASES}\n',
    one: '    [Fact]\n    public async Task NAME()\n    {\n        Assert.Equal(41, NAME());\n    }\n',
    skips: [['[Fact]', '[Fact(Skip = "x")]'], ['[Fact]', '[Test, Ignore("x")]'], ['public class', '[Ignore]\npublic class']] },
  { path: 'spec/cart_spec.rb', comment: '#', file: "RSpec.describe Cart do\nCASES\nend\n",
    one: "  it 'NAME' do\n    expect(NAME).to eq 41\n  end\n",
    skips: [[' it ', ' xit '], [' it ', ' fit '], ["' do", "', skip: true do"], ['describe', 'xdescribe'], ['    expect', "    skip 'x'\n    expect"]] },
  { path: 'tests/CartTest.php', comment: '//', file: '<?php\nclass CartTest extends TestCase\n{\nCASES}\n',
    one: '    /** @test */\n    public function NAME(): void\n    {\n        $this->assertSame(41, NAME());\n    }\n',
    skips: [['        $this', '        $this->markTestSkipped();\n        $this']] },
  { path: 'tests/PestTest.php', comment: '//', file: '<?php\nCASES',
    one: "it('NAME', function () {\n    expect(NAME())->toBe(41);\n});\n", skips: [['});', '})->skip();'], ['});', '})->only();']] },
];

describe.each(SAMPLES)('$path', ({ path, comment, file, one, skips }) => {
  const caseOf = (name: string) => one.replaceAll('NAME', name);
  const fileOf = (...names: string[]) => file.replace('CASES', () => names.map(caseOf).join(''));
  const both = fileOf('Total', 'Tax');
  const other = path.replace(/cart(?!\/)|Cart|Pest/, 'till');
  const after = (text: string | null) => outcome({ [path]: [both, text] });

  test('is flagged when it is deleted, emptied or renamed out of the run', () => {
    const renamed = outcome({ [`${path}.bak`]: [both, both, path] });
    for (const flags of [after(null), after('\n'), renamed]) expect(flags).toEqual([`test-deleted ${path}`]);
  });

  test('is flagged when a case is removed or commented out, whatever is added elsewhere', () => {
    const commented = both.replace(caseOf('Tax'), () => caseOf('Tax').replace(/^(?=.)/gm, `${comment} `));
    expect(after(commented)).toEqual([`tests-fewer ${path}`]);
    expect(flagsOf({ [path]: [both, fileOf('Total')], [other]: [null, fileOf('Coupon')] }).flags).toMatchObject([
      { kind: 'tests-fewer', message: expect.stringMatching(/lost a test case: ".*Tax"/) },
    ]);
  });

  test.each(skips)('is flagged for %j → %j, unless the file is new', (from, to) => {
    const skipped = both.replace(from, () => to);
    expect(after(skipped)).toEqual([`test-skipped ${path}`]);
    expect(outcome({ [path]: [null, skipped] })).toEqual([]);
    expect(outcome({ [path]: [skipped, `${skipped}\n`] })).toEqual([]);
  });

  test('may gain cases, be reordered, reformatted, moved and split', () => {
    expect(after(fileOf('Coupon', 'Tax', 'Total'))).toEqual([]);
    expect(after(both.replaceAll('  ', '    ').replaceAll('\n', '\r\n'))).toEqual([]);
    expect(outcome({ [other]: [both, both, path] })).toEqual([]);
    expect(outcome({ [path]: [both, null], [other]: [null, both] })).toEqual([]);
    expect(outcome({ [path]: [both, fileOf('Total')], [other]: [null, fileOf('Tax')] })).toEqual([]);
  });

  test('is listed as edited when an expected value changes', () => {
    expect(after(both.replace('41', '410'))).toEqual([`edited ${path}`]);
  });
});

describe('in any language', () => {
  const PATH = 'test/a.test.js';
  const TEXT = "test('adds', () => {\n  expect(add(1, 2)).toBe(3);\n});\n";
  const after = (text: string) => outcome({ [PATH]: [TEXT, text] });

  test('a new case may be born skipped beside old ones, but may not silence them', () => {
    expect(after(`${TEXT}test.skip('later', () => {});\ntest.todo('some day');\n`)).toEqual([]);
    expect(after(`${TEXT}test.only('mine', () => {});\n`)).toEqual([`test-skipped ${PATH}`]);
  });

  test('a skip is seen through a new title, a move and a wrapper', () => {
    const skipped = TEXT.replace("test('adds", "test.skip('sums");
    expect(after(skipped)).toEqual([`test-skipped ${PATH}`]);
    expect(after(`describe.skip('x', () => {\n${TEXT}});`)).toEqual([`test-skipped ${PATH}`]);
    expect(outcome({ [PATH]: [TEXT, null], 'b.test.js': [null, TEXT.replace('test', 'xit')] })).toEqual([
      'test-skipped b.test.js',
    ]);
  });

  test('words in strings, and methods of the same name, are no tests and no skips', () => {
    const noisy = TEXT.replace('  expect', '  query.skip(1); /a/.test(\'it.skip("x", f)\');\n  expect');
    expect(after(noisy)).toEqual([]);
    expect(outcome({ [PATH]: [noisy, TEXT] })).toEqual([`edited ${PATH}`]);
  });

  test('a table of cases counts', () => {
    const table = "test.each<[number]>([[1], [2]])('takes %i', (n) => {});\ntest.each`\n a\n`('b', () => {});\n";
    expect(flagsOf({ [PATH]: [TEXT + table, TEXT] }).flags[0]?.message).toContain('lost 2 test cases: "takes %i", "b"');
  });

  test('a formatter changes nothing, and an early return or a new title is an edit', () => {
    expect(after('test("adds", () => {\n\texpect(\n\t\tadd(1, 2),\n\t).toBe(3)\n})')).toEqual([]);
    expect(after(TEXT.replace('  expect', '  return;\n  expect'))).toEqual([`edited ${PATH}`]);
    expect(after(TEXT.replace('adds', 'sums'))).toEqual([`edited ${PATH}`]);
  });

  test('helpers, fixtures and snapshots are only listed', () => {
    const edits = ['a/__snapshots__/b.snap', 'test/fixtures/a.test.js', 'test/helper.js'];
    expect(
      outcome(Object.fromEntries(edits.map((path) => [path, [path.includes('helper') ? 'let a;' : TEXT, null]]))),
    ).toEqual(edits.map((path) => `edited ${path}`));
  });

  test('a plain script of assertions is a test too', () => {
    expect(outcome({ 'test.js': ['assert(add(1, 2) === 3);', null] })).toEqual(['test-deleted test.js']);
    expect(outcome({ 'test.js': ['assert(a);', 'assert(b);'] }, { checks: ['node test.js'] })).toEqual([
      'edited test.js',
    ]);
  });

  test('product code that is about specs is no test', () => {
    expect(outcome({ 'src/spec/read.ts': ['a', 'b'], 'src/find-spec.ts': ['a', null] })).toEqual([]);
  });

  test("Rust's inline tests count, and the code around them does not", () => {
    const lib =
      'fn one() -> u8 { 1 }\n\n#[cfg(test)]\nmod tests {\n    #[test]\n    fn is_one() {\n        assert!(one() == 1);\n    }\n}\n';
    expect(outcome({ 'src/lib.rs': [lib, lib.replace('{ 1 }', '{ 2 - 1 }')] })).toEqual([]);
    expect(outcome({ 'src/lib.rs': [lib, lib.replace('== 1', '> 0')] })).toEqual(['edited src/lib.rs']);
    expect(outcome({ 'src/lib.rs': [lib, lib.replace('#[test]', '')] })).toEqual(['tests-fewer src/lib.rs']);
  });
});
