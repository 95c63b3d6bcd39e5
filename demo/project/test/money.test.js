import assert from 'node:assert/strict';
import { test } from 'node:test';
import { formatMoney, parseMoney } from '../src/money.js';

test('an amount is read as whole cents', () => {
  assert.equal(parseMoney('12.5'), 1250);
  assert.throws(() => parseMoney('twelve'), RangeError);
});

test('an amount is written with two decimals', () => {
  assert.equal(formatMoney(1205), '12.05');
});
