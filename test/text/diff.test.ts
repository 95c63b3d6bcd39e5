import { expect, test } from 'vitest';
import { parseDiff } from '../../src/text/diff';

test('a header is told from code that looks like one, in each file of a diff', () => {
  const lines = [
    ['file', 0, 'diff --git a/a b/a'],
    ['meta', 0, '--- a/a'],
    ['meta', 0, '+++ b/a'],
    ['hunk', 20, '@@ -10,2 +20,2 @@ function total() {'],
    ['same', 20, ' diff --git a/x b/x'],
    ['removed', 11, '--- old'],
    ['note', 0, '\\ No newline at end of file'],
    ['added', 21, '+++ new'],
    ['file', 0, 'diff --git a/b b/b'],
    ['meta', 0, '--- /dev/null'],
    ['hunk', 1, '@@ -0,0 +1,900 @@'],
    ['added', 1, '+cut he'],
  ];
  const parsed = parseDiff(lines.map(([, , text]) => text).join('\n'));
  expect(parsed.map(({ kind, number, text }) => [kind, number, text])).toEqual(lines);
});
