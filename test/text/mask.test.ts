import { expect, test } from 'vitest';
import { createMask } from '../../src/text/mask';

const env = {
  STRIPE_SECRET: 'p@ss/w.rd"1',
  db_password: 'correct-horse',
  SIGNING_KEY: 'first-line-of-the-key\nsecond-line-of-the-key',
  MAX_TOKENS: '200000',
  SSH_AUTH_SOCK: '/run/agent.sock',
  GIT_AUTHOR_NAME: 'Ada Lovelace',
  USE_AUTH: 'true',
  UNSET_TOKEN: undefined,
};
const mask = createMask({ root: '/home/ada/my shop', home: '/home/ada', env });

test.each([
  ['at /home/ada/my shop/src/a.ts:3', 'at ./src/a.ts:3'],
  ['file:///home/ada/my%20shop/a.ts', 'file://./a.ts'],
  ['-I/home/ada/include, in /home/ada.', '-I~/include, in ~.'],
  ['p@ss/w.rd"1 p@ss/w.rd\\"1 p%40ss%2Fw.rd%221', '[masked] [masked] [masked]'],
  ['login with correct-horse', 'login with [masked]'],
  ['+first-line-of-the-key\n+second-line-of-the-key', '+[masked]\n+[masked]'],
  ['postgres://shop:s3cret@db/shop', 'postgres://shop:[masked]@db/shop'],
  ['Authorization: Bearer abcdef0123456789abcdef', 'Authorization: Bearer [masked]'],
])('%j becomes %j', (text, masked) => {
  expect(mask(text)).toBe(masked);
});

// Put together here, so that no scanner takes this file for a leak.
const body = 'Ab1'.repeat(14);
const pem = (edge: string) => `-----${edge} RSA PRIVATE KEY-----`;

test.each([
  ...['sk-ant-', 'ghp_', 'github_pat_', 'glpat-', 'npm_', 'xoxb-', 'AIza', 'sk_live_'].map((prefix) => prefix + body),
  `AKIA${'A1'.repeat(8)}`,
  `eyJ${body}.eyJ${body}.${body}`,
  `${pem('BEGIN')}\n${body}\nAb==\n${pem('END')}`,
  `${pem('BEGIN')}\n+${body}\n+${body}`,
])('the token %j is masked, also on a removed line of a diff', (token) => {
  expect(mask(`key = "${token}";\n-${token} ok`)).toBe('key = "[masked]";\n-[masked] ok');
});

test('what is no secret stays', () => {
  const text =
    '200000 true /run/agent.sock Ada Lovelace /home/adam task-runner-with-a-long-name-2 http://localhost:3000/a@b';
  expect(mask(text)).toBe(text);
});

test('Windows paths are found in any case and with any slash', () => {
  const onWindows = createMask({ root: 'C:\\Users\\Ada\\shop', home: 'C:\\Users\\Ada', env: {} });
  expect(onWindows('c:/users/ada/shop/a.ts "C:\\\\Users\\\\Ada\\\\b" C:\\Users\\Ada\\shop\\c')).toBe(
    './a.ts "~\\\\b" .\\c',
  );
});

test("a container's short folders do not eat into relative paths", () => {
  const inContainer = createMask({ root: '/app', home: '/', env: {} });
  expect(inContainer('/app/src/app/page.ts and ./app/b')).toBe('./src/app/page.ts and ./app/b');
});

test('megabytes of near misses come back unchanged', () => {
  for (const piece of ['eyJ-', 'sk-', '://a', 'Bearer a', `${pem('BEGIN')}.`, '\\', 'a']) {
    const text = piece.repeat(1_000_000 / piece.length);
    expect(mask(text) === text, piece).toBe(true);
  }
});
