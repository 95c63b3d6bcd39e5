// The order of an attempt's steps, in examples. The simulation covers their combinations.
import { expect, test } from 'vitest';
import { decide, decideWithoutRun } from '../../src/core/decide';
import { RED, Story } from '../report/story';

const started = () => new Story(['A', 'B']).emit({ type: 'baseline-skipped' }).start(1);
const compared = (story, moved = null) =>
  story.emit({ type: 'tree-observed', ...story.where, tree: moved ? 'u' : 't', moved });
const nameOf = (step) => step.event?.type ?? step.role ?? step.cause ?? step.type;

test.each([
  ['a build', (story) => story.startBuilder().endAgent('builder', {}), 'measure'],
  ['its measure', (story) => story.build(), 'check'],
  ['red checks', (story) => story.build().check([RED]), 'attempt-failed'],
  ['green checks', (story) => story.build().check(), 'reviewer'],
  ['a rejection', (story) => story.build().check().review(false, 'No.'), 'attempt-failed'],
  ['a question', (story) => story.build().check().review(false, 'BLOCKED: Which?'), 'task-blocked'],
  ['an approval', (story) => story.build().check().review(), 'compare-files'],
  ['files that are as they were checked', (story) => compared(story.build().check().review()), 'start-tick'],
  ['files that have changed', (story) => compared(story.build().check().review(), 'own'), 'measure'],
  [
    'all that, in manual mode',
    (story) => compared(story.emit({ type: 'mode-changed', mode: 'manual' }).build().check().review()),
    'review-requested',
  ],
])('after %s', (_, work, next) => {
  expect(nameOf(decide(work(started()).state))).toBe(next);
});

test("a person's approval runs red checks again, and is refused if they stay red, unless it is forced", () => {
  const approved = (force) => {
    const story = started().build().check([RED]).fail('checks');
    story.emit({ type: 'task-blocked', task: 0, block: { kind: 'attempts', reason: '' } }).end('blocked');
    return compared(story.person(true, '', force));
  };

  expect(nameOf(decideWithoutRun(approved(false).state))).toBe('check');
  expect(nameOf(decideWithoutRun(approved(false).check().state))).toBe('start-tick');
  expect(decideWithoutRun(approved(false).check([RED]).state).event).toMatchObject({
    type: 'approval-refused',
    cause: 'red',
  });
  expect(nameOf(decideWithoutRun(approved(true).state))).toBe('start-tick');
});

test('the waits for a rate limit reach their limit, however long each takes to record', () => {
  const story = new Story(['A']).emit({ type: 'baseline-skipped' }).start(1).startBuilder();
  let waits = 0;
  for (; waits < 100; waits++) {
    story.endAgent('builder', { outcome: 'rate-limited' });
    story.emit({
      type: 'change-measured',
      ...story.where,
      change: { base: 't', tree: 't', files: [], fileCount: 0, flags: [], editedTests: [], outside: [] },
    });
    const step = decide(story.state);
    if (step.type === 'end-run') break;
    story.after(0.005).emit(step.event);
    story
      .after((Date.parse(step.event.until) - Date.parse(story.now)) / 1000 + 0.01)
      .emit({ type: 'wait-ended' })
      .startAgent('builder');
  }

  // 30 s, doubled each time, pass the default of 6 hours with the tenth wait.
  expect([waits, decide(story.state)]).toEqual([10, { type: 'end-run', cause: 'rate-limited' }]);
});
