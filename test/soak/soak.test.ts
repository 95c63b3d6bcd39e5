import { expect, test } from 'vitest';
import { TASKS } from '../support';
import { trial, undisturbed } from './trial.mjs';

test.each([
  { commit: false, seed: 1 },
  { commit: true, seed: 2 },
])(
  'a run that is killed on its way ends as an undisturbed one does: %o',
  { timeout: 180_000 },
  async ({ commit, seed }) => {
    const expected = await undisturbed(commit);
    expect(expected.outcome).toMatchObject({ state: 'complete', redone: [], feedbackKept: true, processes: [] });
    expect(expected.outcome.files[TASKS]).not.toContain('[ ]');
    expect(expected.outcome.commits.split('\n')).toHaveLength(commit ? 4 : 1);

    expect(await trial(seed, expected)).not.toEqual([]);
  },
);
