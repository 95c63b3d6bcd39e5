import { expect, test } from 'vitest';
import { detailsOf, matchTasks } from '../../src/core/identity';

const isSame = (before, now, id = '1') => matchTasks([{ id: '1', title: before }], [{ id, title: now }])[0] === 0;

test.each([
  ['Add the cart', 'Add the shopping cart'],
  ['Add the cart', 'Implement a cart'],
  ['Add the reciept printer', 'Add the receipt printer'],
  ['Validate the price', 'Validate **prices**.'],
  ['Store orders in `orders.db`', 'Store the orders in orders.db, safely'],
  ['カートを追加する', 'カート機能を追加する'],
  ['Créer le café', 'Cr\ufffder le caf\ufffd'],
])('"%s" is still the same task as "%s"', (before, now) => {
  expect(isSame(before, now)).toBe(true);
});

test.each([
  ['Add the cart', 'Add the prices'],
  ['Add the cart', 'Remove the cart'],
  ['Create the user model', 'Write tests for the user model'],
  ['Implement user login', 'Implement user logout'],
  ['Add CSV import', 'Add CSV export'],
  ['Build part 1 of the shop', 'Build part 2 of the shop'],
  ['Write unit tests for the cart service', 'Write unit tests for the order service'],
  ['Tests', 'Tests for refunds by card and by cheque'],
  ['カートを追加する', '決済を削除する'],
])('"%s" shares only its number with "%s"', (before, now) => {
  expect(isSame(before, now)).toBe(false);
});

test('a task that is both renumbered and reworded is followed, unless two could be meant', () => {
  const now = [{ id: '7', title: 'Add the cart page badge' }];
  const [page, badge] = ['Add the cart page', 'Add the cart badge'].map((title, index) => ({ id: `${index}`, title }));

  expect(matchTasks([page], now)).toEqual([0]);
  expect(matchTasks([page, badge], now)).toEqual([undefined]);
});

test('a task with no number does not inherit from the one that stood in its place', () => {
  const listOf = (...titles) => titles.map((title) => ({ id: null, title }));

  expect(matchTasks(listOf('Paint the door', 'Oil the till'), listOf('Fix the roof', 'Oil the old till'))).toEqual([
    undefined,
    1,
  ]);
});

test('a ticked copy that is put before a task is the new one', () => {
  const [open, done] = (['open', 'done'] as const).map((status) => ({ id: '1', title: 'Add the tax', status }));

  expect(matchTasks([open], [done, open])).toEqual([undefined, 0]);
});

test('tasks that share a title are told apart by their details', () => {
  const taskWith = (id, details) => ({ id, title: 'Write unit tests', details: detailsOf([`  - ${details}`]) });
  const [cart, invoice] = ['Cover empty carts, coupons and rounding', 'Check that invoices carry VAT numbers'];

  expect(matchTasks([taskWith('1', cart)], [taskWith('1', invoice)])).toEqual([undefined]);
  expect(matchTasks([taskWith('1', cart)], [taskWith('1', `${cart}, and gifts`)])).toEqual([0]);
  expect(
    matchTasks([taskWith('1', cart), taskWith('2', invoice)], [taskWith('1', invoice), taskWith('2', cart)]),
  ).toEqual([1, 0]);
});
