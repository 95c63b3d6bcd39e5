// The tree's rows and keys, with no page.
import { describe, expect, test } from 'vitest';
import type { SpecView, TaskView } from '../../src/editor/panel/view-types';
import { EMPTY_MODEL, reduce } from '../../webview/model';
import { moveFor } from '../../webview/tree/keys';
import { type Filter, labelOf, rowsOf } from '../../webview/tree/rows';

const spec = (name: string, state = 'idle') => ({ id: name, name, state }) as SpecView;
const attempt = (number: number) => ({ number, steps: [{ label: 'Builder' }] });
const task = (key: number, title: string, rest = {}) =>
  ({ key, name: String(key + 1), title, state: 'open', cautions: [], attempts: [], ...rest }) as unknown as TaskView;

const MODEL = {
  scouts: {},
  specs: [spec('shop', 'running'), spec('blog')],
  tasks: {
    shop: [
      task(0, 'Add the cart', { state: 'done', needsLook: true, attempts: [attempt(1)] }),
      task(1, 'Pay', { state: 'blocked', attempts: [attempt(1), attempt(2)] }),
    ],
    blog: [task(0, 'Add a feed')],
  },
};
const ALL: Filter = { text: '', state: 'all' };

function drawn(filter = ALL, toggled = {}, model = MODEL): string[] {
  return rowsOf(model, filter, toggled).map((row) => ' '.repeat(row.level - 1) + labelOf(row));
}

describe('the rows', () => {
  test('open the current task and its latest attempt, and no other', () => {
    expect(drawn()).toEqual([
      'shop',
      ' Add the cart',
      ' Pay',
      '  Attempt 1',
      '  Attempt 2',
      '   Builder',
      'blog',
      ' Add a feed',
    ]);
  });

  test('of many specs open only those that are up to something', () => {
    const specs = [...MODEL.specs, spec('docs'), spec('mail')];

    expect(drawn(ALL, {}, { ...MODEL, specs }).slice(-3)).toEqual(['blog', 'docs', 'mail']);
  });

  test('stay as the person left them, unless that would hide what a filter found', () => {
    const closed = { shop: false, blog: false };

    expect(drawn(ALL, closed)).toEqual(['shop', 'blog']);
    expect(drawn({ ...ALL, text: ' ADD ' }, closed)).toEqual(['shop', ' Add the cart', 'blog', ' Add a feed']);
  });

  test('fit every word and the state', () => {
    expect(drawn({ text: 'add blog', state: 'all' })).toEqual(['blog', ' Add a feed']);
    expect(drawn({ text: '', state: 'marked' })).toEqual(['shop', ' Add the cart']);
    expect(drawn({ text: 'feed', state: 'waiting' })).toEqual([]);
  });

  test('know their place among their siblings', () => {
    const places = rowsOf(MODEL, ALL, {}).map(({ position, siblings }) => `${position}/${siblings}`);

    expect(places).toEqual(['1/2', '1/2', '2/2', '1/2', '2/2', '1/1', '2/2', '1/1']);
  });
});

test.each([
  ['shop', 'ArrowUp', 'go shop'],
  ['shop', 'ArrowRight', 'go Add the cart'],
  ['shop', 'ArrowLeft', 'toggle shop'],
  ['shop', 'PageDown', 'go Attempt 1'],
  ['Add the cart', 'ArrowRight', 'toggle Add the cart'],
  ['Builder', 'ArrowRight', 'go Builder'],
  ['Builder', 'ArrowLeft', 'go Attempt 2'],
  ['Add a feed', 'ArrowDown', 'go Add a feed'],
  ['Add a feed', 'a', 'go Add the cart'],
  ['Pay', ' ', 'select Pay'],
  ['Pay', 'Tab', null],
])('on %s, %j does %s', (from, key, expected) => {
  const rows = rowsOf(MODEL, ALL, {});

  const move = moveFor(key, rows, rows.map(labelOf).indexOf(from), 3);

  expect(move && `${move.type} ${labelOf(move.row)}`).toBe(expected);
});

test('a patch replaces, reorders and drops tasks, and a spec that is gone takes its tasks along', () => {
  const tasks = { shop: { order: [2, 1], changed: [task(2, 'Ship')] } };

  const model = reduce({ ...EMPTY_MODEL, ...MODEL }, { type: 'tree', notices: [], specs: [spec('shop')], tasks });

  expect(model.tasks).toEqual({ shop: [task(2, 'Ship'), MODEL.tasks.shop[1]] });
});
