// A program that reads a release's JSON keeps working: each field is there, with its type, and the facts are the same.
import { expect, test } from 'vitest';
import { projectWith } from '../support';
import { CALLS } from './support/calls.mjs';
import { correctedReport } from './support/corrections';
import { factsOfLines, factsOfReport, factsOfStatus } from './support/facts';
import { STORED_CALLS, STORED_RUNS } from './support/releases';
import { breaksOf, eventBreaksOf } from './support/shape';

test.each(STORED_RUNS)('$release: the status and the report of the run $name', async (stored) => {
  const project = stored.open();

  const status = await project.status();
  const report = JSON.parse((await project.exits(0, 'report', '--format', 'json')).stdout);

  expect(breaksOf(stored.status, status)).toEqual([]);
  expect(status).toMatchObject(factsOfStatus(stored.status));
  const released = correctedReport(stored.report, report);
  expect(breaksOf(released, report)).toEqual([]);
  expect(report).toMatchObject(factsOfReport(released));
});

test.each(STORED_CALLS)('$release: what the call $name prints, and its exit code', async ({ name, printed }) => {
  const { options, play } = CALLS[name];
  const linesOf = (text) =>
    text
      .trimEnd()
      .split('\n')
      .map((line) => JSON.parse(line));

  const [released, now] = [printed, await play(projectWith(options))].map(linesOf);

  expect(released[0].type ? eventBreaksOf(released, now) : breaksOf(released, now)).toEqual([]);
  expect(factsOfLines(now)).toMatchObject(factsOfLines(released));
  expect(now.at(-1).type).toBe(released.at(-1).type);
});
