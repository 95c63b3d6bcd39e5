// Whole runs that several tests render.
import type { ReportInput } from '../../src/report/model';
import { RED, spent, Story } from './story';

const DIFF = `diff --git a/src/cart/total.ts b/src/cart/total.ts
index 3b18e51..9f2c4aa 100644
--- a/src/cart/total.ts
+++ b/src/cart/total.ts
@@ -1,5 +1,7 @@
 import type { Cart } from './cart';
 
 export function totalOf(cart: Cart): number {
-  return cart.lines.reduce((sum, line) => sum + line.price, 0);
+  const cents = cart.lines.reduce((sum, line) => sum + line.priceCents * line.quantity, 0);
+  // A voucher may be worth more than the cart.
+  return Math.max(0, cents - cart.discountCents);
 }
`;

const CORRECTION = '❌ `npm run unit` → ✅ `npm run test:unit` (the script was renamed)';
const PATTERN = 'Money is held in whole cents, and formatted only in `src/ui/price.ts`';

const criterion = (id: string, text: string, ...citedBy: string[]) => ({
  id,
  path: '.kiro/specs/checkout/requirements.md',
  text,
  citedBy,
});

/** A morning's run with one of everything, which ends on a question. */
export function checkoutRun(): ReportInput {
  const story = new Story([
    { title: 'Set up the checkout module', done: true },
    {
      title: 'Compute cart totals',
      subtasks: ['Add line totals in cents', 'Apply vouchers', '*Write property tests for rounding'],
    },
    { title: 'Validate the shipping address', subtasks: ['Check postcodes by country', 'Show errors beside fields'] },
    'Checkpoint - Ensure all tests pass',
    'Take card payments through `PaymentGateway`',
    'Send the confirmation email',
    'Reserve stock when an order is placed',
    'Add the order history page',
    { title: 'Add a load test for checkout', optional: true },
  ]);
  const checks = [
    { command: 'npm run test:unit', durationMs: 24_000 },
    { command: 'npm run lint', durationMs: 6200 },
  ];
  const output =
    'FAIL test/address.test.ts > accepts a Dutch postcode\nAssertionError: expected false to be true\n\nTests  1 failed | 41 passed';
  const build = (message: string, seconds: number, ...files: string[]) =>
    story.build(message, { seconds, usage: spent(seconds * 900, seconds / 420), files });
  const review = (approved: boolean, feedback: string) =>
    story.review(approved, feedback, { seconds: 64, usage: spent(41_000, 0.11) });
  const cart = ['src/cart/total.ts', 'test/cart/total.test.ts'];

  story.start(2);
  build('Added `totalOf` and voucher handling.', 312, ...cart)
    .learn(CORRECTION)
    .check(checks);
  review(
    false,
    'A voucher worth more than the cart gives a negative total. Requirement 1.2 says that it stops at zero.',
  ).fail('reviewer');
  build(
    'Totals are now computed in **whole cents** and never fall below zero.\n\n- `totalOf` multiplies by quantity\n- three new tests cover large vouchers',
    141,
    ...cart,
  );
  story.learn(PATTERN, 'pattern').check(checks);
  review(true, 'The total stops at zero, and a test covers it.').tick().start(3);
  build('Added postcode rules for twelve countries.', 268, 'src/address/validate.ts')
    .check([{ ...checks[0], ...RED, output }])
    .fail('checks');
  build(
    'Postcodes are checked by country, with or without a space.',
    96,
    'src/address/validate.ts',
    'src/ui/AddressForm.tsx',
  ).check(checks);
  review(true, '').tick().start(4).check(checks, 'checkpoint').tick().start(5);
  build(
    'Cards are charged through the gateway, with an idempotency key for each order.',
    455,
    'src/pay/charge.ts',
    'test/pay/charge.test.ts',
  );
  story.check([{ ...checks[0], status: 'flaky', output: 'Timeout in charge.test.ts' }]);
  review(true, '')
    .emit({ type: 'review-requested', ...story.where })
    .after(840)
    .person(true)
    .tick()
    .start(6);
  build('The email is sent once the payment is confirmed.', 204, 'src/mail/confirm.ts')
    .check([{ ...checks[0], ...RED }])
    .fail('checks');
  story.person(true, 'The mail sandbox is down today.', true).tick().start(7);
  build('Stock is reserved in the same transaction as the order.', 233, 'src/stock/reserve.ts').check(checks);
  const question = 'The design reserves stock for 15 minutes and requirement 4.1 says 30. Which is right?';
  review(false, `BLOCKED: ${question}`).emit({
    type: 'task-blocked',
    task: 6,
    block: { kind: 'question', reason: question },
  });
  story.end(
    'blocked',
    `Task 7 is blocked: ${question}`,
    'Answer with "ralph-loop reject --feedback TEXT", then "ralph-loop run".',
  );

  return story.input({
    spec: { name: 'checkout', path: '.kiro/specs/checkout/tasks.md' },
    diffs: new Map([[1, { text: DIFF, isCut: false }]]),
    memory: {
      corrections: [CORRECTION, '❌ floats for money → ✅ whole cents (rounding errors)'],
      patterns: [PATTERN],
    },
    criteria: [
      criterion('1.1', 'WHEN a line is added THE cart SHALL show the new total', '2.1', '2.3'),
      criterion('1.2', 'IF a voucher is worth more than the cart THEN the total SHALL be zero', '2.2'),
      criterion('2.1', 'WHEN a postcode does not fit its country THE form SHALL say so beside the field', '3.1', '3.2'),
      criterion('3.1', 'WHEN a payment is retried THE shop SHALL charge the card only once', '5'),
      criterion('3.2', 'WHEN a payment succeeds THE shop SHALL send a confirmation within a minute', '5', '6'),
      criterion('3.3', 'WHEN an order is cancelled THE shop SHALL refund the payment'),
      criterion('4.1', 'WHEN an order is placed THE shop SHALL reserve its stock for 30 minutes', '7'),
    ],
  });
}

/** A run in which every text that is not ours is `text`. */
export function runThatSays(text: string): ReportInput {
  const story = new Story([{ title: text, subtasks: [text] }, text]);
  const flags = [{ kind: 'test-deleted' as const, path: text, message: text, named: true }];
  story
    .start(1)
    .build(text, { files: [text], flags })
    .learn(text);
  story
    .check([{ ...RED, command: text, output: text }])
    .review(false, text)
    .fail('reviewer', text);
  story
    .build(text, { files: [text], flags })
    .check([{ command: text, status: 'flaky' }])
    .review(true, text)
    .tick();
  story
    .start(2)
    .startBuilder()
    .endAgent('builder', { outcome: 'failed', message: text, denied: [text] });
  story.emit({ type: 'task-blocked', task: 1, block: { kind: 'question', reason: text } }).end('blocked', text, text);
  return story.input({
    spec: { name: text, path: text },
    criteria: [{ id: text, path: text, text, citedBy: ['1.1', text] }],
    diffs: new Map([[0, { text: `diff --git ${text}\n@@ ${text}\n+${text}\n`, isCut: true }]]),
    memory: { corrections: [text], patterns: [text] },
  });
}

export function longRun(tasks: number): ReportInput {
  const numbers = Array.from({ length: tasks }, (_, index) => index + 1);
  const story = new Story(
    numbers.map((number) => ({ title: `Build part ${number} of the shop`, subtasks: ['Write it'] })),
  );
  for (const number of numbers) story.finish(number, `Part ${number} is built. ${'It has tests. '.repeat(20)}`);
  return story.end('complete').input({
    criteria: numbers.map((number) => criterion(`${number}.1`, `THE shop SHALL have part ${number}`, String(number))),
    diffs: new Map(numbers.map((number) => [number - 1, { text: DIFF, isCut: false }])),
  });
}

/** A Scout loop up to its Critic, in which every text that is not ours is `text`. Candidate 2 is deferred. */
export function scoutStory(text: string): Story {
  const candidate = { title: text, evidence: text, blocking: false };
  const candidates = (['HIGH', 'LOW'] as const).map((priority) => ({ ...candidate, priority }));
  const plan = { type: 'iteration-planned', candidate: 1, target: text, verify: text, caution: null } as const;
  const story = new Story([text]).emit({ type: 'scout-opened', goal: text });
  story.check([{ ...RED, command: text, output: `${text}.` }], 'baseline');
  story.consult('scout', { type: 'findings-reported', summary: text, candidates }, text);
  story.emit({ type: 'candidates-chosen', positions: [1], by: 'rule', isOrdered: false });
  story.consult('planner', plan, text).start(1);
  story.build(text, { files: [text], usage: spent(1000, 1) }).check([{ command: text }]);
  return story
    .review(true, text, { usage: spent(1000, 0.5) })
    .tick()
    .check([{}], 'final');
}

export function scoutRunThatSays(text: string): ReportInput {
  const verdict = {
    type: 'verdict',
    task: null,
    force: false,
    by: 'critic',
    approved: true,
    feedback: `${text}.`,
  } as const;
  return scoutStory(text).consult('critic', verdict, text).end('complete', 'Every candidate is done.').input();
}

/** Three tasks start together. The first lands, the second conflicts and is redone, and the third is blocked. */
export function parallelRun(): ReportInput {
  const story = new Story(['Add the cart', 'Add the prices', 'Add the wish list']);
  const inWorktree = (number: number) =>
    story
      .start(number, number)
      .build('Built.', { files: [`src/${number}.ts`] })
      .check()
      .review();
  inWorktree(1).meanwhile(90);
  inWorktree(2).meanwhile(90);
  inWorktree(3).emit({ type: 'task-blocked', task: 2, block: { kind: 'question', reason: 'May guests have one?' } });
  story.turnTo(1).land().check().tick();
  story.emit({ type: 'task-recalled', task: 1, reason: 'It conflicts in src/a.ts.' }).finish(2);
  return story.end('blocked', 'Task 3 needs an answer.').input();
}
