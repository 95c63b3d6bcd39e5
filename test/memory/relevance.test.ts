import { expect, test } from 'vitest';
import { mostRelevant } from '../../src/memory/relevance';

const FILLER = Array.from(
  { length: 3000 },
  (_, n) => `❌ use the old tool${n} in src → ✅ use the new one (it is gone)`,
);

test('lines that all fit stay in their order', () => {
  const lines = ['about carts', 'about login'];
  expect(mostRelevant(lines, { text: 'login', files: [] }, 100)).toEqual({ kept: lines, leftOut: 0 });
});

test.each([
  ['its words', 'Use the invoices in the new export', [], 'Round each invoice once'],
  ['its identifiers', 'Add a payment gateway', [], 'Never mock `PaymentGateway`'],
  ['its files', 'Tidy up', ['src/db/schema.sql'], 'Regenerate after editing schema.sql.'],
  ['Russian', 'Добавить корзину', [], 'Корзина хранится в сессии'],
  ['Japanese', '請求書を出力する', [], '請求書の金額は整数で持つ'],
  ['Korean', '장바구니를 추가', [], '장바구니는 세션에 저장'],
])('among thousands, the line that bears on the task comes first: %s', (_, text, files, line) => {
  const { kept, leftOut } = mostRelevant([line, ...FILLER], { text, files }, 2000);
  expect(kept[0]).toBe(line);
  expect(kept.length + leftOut).toBe(3001);
  expect(Buffer.byteLength(kept.map((each) => `- ${each}\n`).join(''))).toBeLessThanOrEqual(2000);
});

test('among equals the latest are kept, and a line that is too long does not shut out the rest', () => {
  const lines = ['one', 'two', 'six', 'login '.repeat(50)];
  expect(mostRelevant(lines, { text: 'login', files: [] }, 12)).toEqual({ kept: ['six', 'two'], leftOut: 2 });
});
