import { expect, test } from 'vitest';
import { STORIES } from './story.mjs';
import { trial, undisturbed } from './trial.mjs';
import { meddle } from './meddling.mjs';

test.each(Object.keys(STORIES).map((name, index) => ({ name, seed: index + 1 })))(
  'a run that is killed on its way ends as an undisturbed one does: $name',
  { timeout: 180_000 },
  async ({ name, seed }) => {
    const expected = await undisturbed(name);
    expect(expected.outcome).toMatchObject({ state: 'complete', redone: [], feedbackKept: true, processes: [] });

    expect(await trial(seed, expected)).not.toEqual([]);
  },
);

test.each([1, 2])(
  'a person who rewrites and moves the spec gets no false tick, and loses no line: seed %i',
  { timeout: 180_000 },
  async (seed) => {
    expect(await meddle(seed)).toHaveLength(5);
  },
);
