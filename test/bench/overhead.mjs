// What the loop adds to each task, with an agent that answers at once: the slope from a short list to a longer one.
import path from 'node:path';
import { ralphTui, ralphTuiWithNoDelay, ralphy } from './peers.mjs';
import { bestOf, median } from './rounds.mjs';
import { inSandbox, LARGE, SMALL } from './sandbox.mjs';
import { timeTasks, us } from './tools.mjs';

const [FEW, MANY] = [4, 24];
const SNAPSHOTS = 9;

export async function benchOverhead({ rounds, withPeers }) {
  const tools = withPeers ? [us, ralphy, ralphTui, ralphTuiWithNoDelay] : [us];
  const times = await bestOf(
    rounds,
    tools.flatMap((tool) => trialsOf(tool, SMALL)),
  );
  const slopes = new Map(tools.map((tool, index) => [tool, slopeOf(times.slice(2 * index))]));
  const ratio = slopes.get(us) / slopes.get(ralphTui);
  return [
    ...tools.map((tool) => ({
      name: `Overhead per task, 20 files: ${tool.name}`,
      value: slopes.get(tool),
      unit: 'ms',
    })),
    ...(withPeers ? [{ name: 'The same, ours against ralph-tui', value: ratio, unit: 'times', limit: 0.1 }] : []),
  ];
}

export async function benchOverheadLarge({ rounds }) {
  const snapshot = { take: () => inSandbox({ size: LARGE }, timeSnapshot) };
  const [git, ...times] = await bestOf(rounds, [snapshot, ...trialsOf(us, LARGE)]);
  return [
    { name: 'One warm git snapshot, 20,000 files', value: git.ms, unit: 'ms' },
    {
      name: 'Overhead per task, 20,000 files, against 4 snapshots and 30 ms',
      value: slopeOf(times),
      unit: 'ms',
      limit: 4 * git.ms + 30,
    },
  ];
}

function trialsOf(tool, size) {
  return [FEW, MANY].map((tasks) => ({
    tool,
    take: () =>
      inSandbox({ size, files: tool.files({ tasks }) }, async (sandbox) => ({
        ms: await timeTasks(sandbox, tool, { tasks }),
      })),
  }));
}

/** On a busy machine the longer list can end sooner. That is no figure, and must not pass for a good one. */
const slopeOf = ([few, many]) => (many.ms > few.ms ? (many.ms - few.ms) / (MANY - FEW) : NaN);

/** Of a tree in which nothing has changed, which is the cheapest that a snapshot can be. */
async function timeSnapshot(sandbox) {
  const git = (...args) => sandbox.time([path.join(sandbox.bin, 'git'), ...args]);
  const times = [];
  while (times.length < SNAPSHOTS) times.push((await git('add', '-A')) + (await git('write-tree')));
  return { ms: median(times) };
}
