// What the loop adds to each task, with an agent that answers at once: the slope from a short list to a longer one.
import path from 'node:path';
import { bestOf, median } from './rounds.mjs';
import { inSandbox, LARGE, SMALL } from './sandbox.mjs';
import { filesOf, timeTasks } from './specs.mjs';

const [FEW, MANY] = [4, 24];
const SNAPSHOTS = 9;

export async function benchOverhead({ rounds }) {
  const times = await bestOf(rounds, trialsOf(SMALL));
  return [{ name: 'Overhead per task, 20 files', value: slopeOf(times), unit: 'ms', limit: 200 }];
}

export async function benchOverheadLarge({ rounds }) {
  const [git, ...times] = await bestOf(rounds, [() => inSandbox({ size: LARGE }, timeSnapshot), ...trialsOf(LARGE)]);
  return [
    { name: 'One warm git snapshot, 20,000 files', value: git.ms, unit: 'ms' },
    {
      name: 'Overhead per task, 20,000 files, against 7 snapshots and 100 ms',
      value: slopeOf(times),
      unit: 'ms',
      limit: 7 * git.ms + 100,
    },
  ];
}

function trialsOf(size) {
  return [{ tasks: FEW }, { tasks: MANY }].map(
    (job) => () => inSandbox({ size, files: filesOf(job) }, async (sandbox) => ({ ms: await timeTasks(sandbox, job) })),
  );
}

/** On a busy machine the longer list can end sooner. That is no figure, and must not pass for a good one. */
const slopeOf = ([few, many]) => (many.ms > few.ms ? (many.ms - few.ms) / (MANY - FEW) : NaN);

/** The time to snapshot a tree in which nothing has changed, which is the cheapest that a snapshot can be. */
async function timeSnapshot(sandbox) {
  const git = (...args) => sandbox.time([path.join(sandbox.bin, 'git'), ...args]);
  const times = [];
  while (times.length < SNAPSHOTS) times.push((await git('add', '-A')) + (await git('write-tree')));
  return { ms: median(times) };
}
