import { expect, test } from 'vitest';
import { STORIES } from './story.mjs';
import { trial, undisturbed } from './trial.mjs';

test.each(Object.keys(STORIES).map((name, index) => ({ name, seed: index + 1 })))(
  'a run that is killed on its way ends as an undisturbed one does: $name',
  { timeout: 180_000 },
  async ({ name, seed }) => {
    const expected = await undisturbed(name);
    expect(expected.outcome).toMatchObject({ state: 'complete', redone: [], feedbackKept: true, processes: [] });

    expect(await trial(seed, expected)).not.toEqual([]);
  },
);
