import assert from 'node:assert/strict';
import { test } from 'node:test';
import { formatMoney } from '../src/money.js';

test('a refund is written with one minus sign', () => {
  assert.equal(formatMoney(-250), '-2.50');
  assert.equal(formatMoney(-5), '-0.05');
});
