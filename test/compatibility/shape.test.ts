import { expect, test } from 'vitest';
import { breaksOf, eventBreaksOf } from './support/shape';

test.each([
  ['a new field', { a: 1 }, { a: 2, b: 1 }],
  ['other text', { label: 'Old' }, { label: 'New' }],
  ['more elements, in another order', [{ a: 1 }, { a: null }], [{ a: null }, { a: 2 }, { a: 3 }]],
  ['elements where there were none', { list: [] }, { list: [1] }],
  ['a field that only some elements had', [{ a: 1 }, {}], [{}, { a: 1 }, {}]],
  ['a reason or a next step that comes or goes', { reason: null, nextStep: 'Go' }, { reason: 'Why', nextStep: null }],
])('%s breaks nothing', (_, released, now) => {
  expect(breaksOf(released, now)).toEqual([]);
});

test.each([
  [{ a: { b: null } }, { a: {} }, '$.a.b is gone'],
  [{ a: 1 }, { a: '1' }, '$.a was number, and is string'],
  [{ a: {} }, { a: null }, '$.a was object, and is null'],
  [{ a: null }, { a: 0 }, '$.a was null, and is number'],
  [{ a: ['x'] }, { a: [{ text: 'x' }] }, '$.a[] was string, and is object'],
  [{ a: [1] }, { a: [] }, '$.a[] is gone'],
  [[{ a: 1 }, { a: 2 }], [{ a: 1 }, {}], '$[].a is left out of some'],
  [{ reason: null }, {}, '$.reason is gone'],
  [{ reason: 'Why' }, { reason: { text: 'Why' } }, '$.reason was string, and is object'],
])('%j to %j is a break', (released, now, line) => {
  expect(breaksOf(released, now)).toEqual([line]);
});

test('events are compared by their type, and a new type breaks nothing', () => {
  const released = [{ type: 'kept', a: 1 }, { type: 'changed', a: 1 }, { type: 'dropped' }];
  const now = [{ type: 'new' }, { type: 'changed' }, { type: 'kept', a: 2 }];

  expect(eventBreaksOf(released, now)).toEqual(['changed.a is gone', 'dropped is gone']);
});
