import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { Limits } from '../../src/process/limits';

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

function limitsOf(timeoutMs: number, silenceMs?: number) {
  const reached: string[] = [];
  const limits = new Limits({ timeoutMs, silenceMs, onReached: (limit) => reached.push(limit), now: () => Date.now() });
  const after = (ms: number) => (vi.advanceTimersByTime(ms), reached);
  return { limits, after };
}

test('a night of sleep is no time-out', () => {
  const { after } = limitsOf(60_000, 30_000);
  vi.setSystemTime(Date.now() + 8 * 3600_000);
  expect(after(20_000)).toEqual([]);
  expect(after(10_000)).toEqual(['silence']);
});

test('output puts off the silence limit, but not the time-out', () => {
  const { limits, after } = limitsOf(10_000, 6000);
  after(5000);
  limits.noteOutput();
  expect(after(4999)).toEqual([]);
  expect(after(1)).toEqual(['timeout']);
});

test('the silence limit starts anew after a tool call', () => {
  const { limits, after } = limitsOf(Infinity, 5000);
  limits.holdSilence(true);
  after(60_000);
  limits.holdSilence(false);
  expect(after(4999)).toEqual([]);
  expect(after(1)).toEqual(['silence']);
});

test('a process that has given its result lingers, whichever limit comes first', () => {
  const { limits, after } = limitsOf(3000, 1000);
  limits.endAfter(5000);
  expect(after(3000)).toEqual(['lingered']);
});

test('nothing is left running after a stop', () => {
  const { limits } = limitsOf(1000);
  limits.stop();
  limits.endAfter(10);
  expect(vi.getTimerCount()).toBe(0);
});
