import assert from 'node:assert/strict';
import { test } from 'node:test';
import { receipt } from '../src/receipt.js';

test('a receipt has a line for each person, and the total last', () => {
  const text = receipt({ cents: 10000, tipPercent: 15, names: ['Red', 'Green', 'Blue'] });

  assert.deepEqual(text.split('\n'), ['Red     38.34', 'Green   38.33', 'Blue    38.33', 'Total  115.00']);
});

test('a bill with no names is refused', () => {
  assert.throws(() => receipt({ cents: 10000, tipPercent: 15, names: [] }), /Name at least one person/);
});
