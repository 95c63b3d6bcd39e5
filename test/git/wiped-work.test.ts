// What a task may do to the uncommitted work of the task before it.
import { expect, test } from 'vitest';
import { benchWith, lines } from './workbench';

const TAX = 'export function tax(price) {\n  const rate = 0.07;\n  return Math.round(price * rate);\n}\n';
const LEVY = 'export const levy = (price, rate = 0.19) => Math.ceil(price * rate);\n';

async function wipedBy(second, { hasCleaned = false, mine = '' } = {}) {
  const bench = benchWith({ app: lines(), cart: lines() });
  const first = await bench.task(() =>
    bench.writeAll({ tax: TAX, app: lines() + TAX.replaceAll('tax', 'vat'), cart: lines('b first') }),
  );
  bench.sh(mine);
  return (await bench.task(second)).wiped({ earlier: [first], hasCleaned });
}

test.each([
  ['rewrite every line of its file', `echo '${LEVY}' > tax`],
  ['replace its file by another', `rm tax; echo '${LEVY}' > levy`],
  ['move its function out of a committed file', 'tail -4 app > vat; git checkout -q -- app'],
  ['change the one line that it changed', 'sed -i s/first/second/ cart'],
  ['take out its one line', 'sed -i "s/b first/b/" cart'],
  ['commit it and go on', 'git add -A; git commit -qm all; echo more >> app'],
])('a later task may %s', async (_, second) => {
  expect(await wipedBy(second)).toEqual([]);
});

test.each([
  ['delete its file for nothing', 'rm tax; echo hello > readme', {}, ['tax']],
  ['empty its file', ': > tax', {}, ['tax']],
  ['reset a file and add to it', 'git checkout -q -- app cart; echo hello | tee -a app cart', {}, ['app', 'cart']],
  [
    'reset a file and write much the same',
    `git checkout -q -- app; echo '${TAX.replace('tax', 'duty').replace('round', 'ceil')}' >> app`,
    {},
    ['app'],
  ],
  ['clean it away, whatever it then writes', `git clean -qfd; echo '${LEVY}' > levy`, { hasCleaned: true }, ['tax']],
  [
    'replace a file that the person has added to',
    `rm tax; echo '${LEVY}' > levy`,
    { mine: 'echo my note >> tax' },
    ['tax'],
  ],
])('it may not %s', async (_, second, options, wiped) => {
  expect(await wipedBy(second, options)).toEqual(wiped);
});
