import assert from 'node:assert/strict';
import { test } from 'node:test';
import { split } from '../src/split.js';

test('an even total gives equal shares', () => {
  assert.deepEqual(split(9000, 3), [3000, 3000, 3000]);
});

test('no cent is lost when the total does not divide evenly', () => {
  assert.deepEqual(split(10000, 3), [3334, 3333, 3333]);
});
