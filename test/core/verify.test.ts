import { expect, test } from 'vitest';
import { isNarrowedCheck } from '../../src/core/scout/verify';

const CHECKS = ['npm test', 'cd api && pytest', 'make test', './gradlew test', 'go test ./...', 'lint; '];

test.each([
  'npm test',
  'npm test -- test/cart.test.js',
  'npm test -- -t "adds two items"',
  'npm test 테스트/장바구니.test.js',
  "cd api && pytest tests/test_cart.py::test_total -k 'a and b' --maxfail=1",
  'make test TESTS=cart',
  './gradlew test --tests shop.CartTest',
  'go test ./... -run TestCart -count=20',
])('%s runs without asking', (command) => {
  expect(isNarrowedCheck(command, CHECKS)).toBe(true);
});

test.each([
  ...['; ', ' && ', ' | ', ' & ', '\n', ' > '].map((operator) => `npm test${operator}touch made`),
  ...['$(id)', '`id`', '$HOME', '%PATH%', '*', '~', '"a$b"', '"open', '{a,b}', '# note', 'a\\ b'].map(
    (word) => `npm test ${word}`,
  ),
  'npm testing',
  'npm test:e2e',
  'npm run deploy',
  'FOO=1 npm test',
  'npm test /etc',
  'npm test ../other',
  'npm test --url=https://example.invalid',
  'npm test --script-shell=other',
  'cd api && pytest --basetemp=src',
  'go test ./... -exec "rm -r src"',
  'make test deploy',
  './gradlew test publish',
  'lint; reboot',
])('%j needs consent', (command) => {
  expect(isNarrowedCheck(command, CHECKS)).toBe(false);
});
