import { expect, test } from 'vitest';
import { DEFAULT_PERMISSIONS, describePermissions, mayRun } from '../../src/agents/permissions';

test.each([
  [DEFAULT_PERMISSIONS, 'edit files, run any shell command and install dependencies'],
  [{ shell: false, network: true }, 'edit files and use the network, but run no shell command'],
  [
    { shell: ['npm test', 'make'], network: true },
    'edit files, use the network, and run only these commands: npm test, make',
  ],
])('the first start explains %o', (permissions, words) => {
  expect(describePermissions(permissions)).toBe(`The builder may ${words}; the reviewer may only read.`);
});

test.each([
  ['npm test', true],
  ['npm test -- login', true],
  ['npm test 2>&1', true],
  ['make && npm test', true],
  ['npm testify', false],
  ['npm install', false],
  ['npm test; touch a', false],
  ['npm test && touch a', false],
  ['npm test\ntouch a', false],
  ['npm test $(touch a)', false],
  ['npm test > a', false],
  ['', false],
])('under a list of commands, %j may run: %s', (command, allowed) => {
  expect(mayRun({ shell: ['npm test', 'make'], network: true }, command)).toBe(allowed);
});
