// How much sooner 8 independent tasks of 5 s end on 8 workers than on one.
import { PEERS } from './peers.mjs';
import { bestOf } from './rounds.mjs';
import { inSandbox, LARGE, SMALL } from './sandbox.mjs';
import { ralphLoop, timeTasks, us } from './tools.mjs';

const agent = { seconds: 5 };
const IN_TURN = { tasks: 8, jobs: 1 };
const TOGETHER = { tasks: 8, jobs: 8 };

export async function benchParallel({ rounds, withPeers }) {
  const peers = withPeers ? PEERS : [];
  const [inTurn, ours, ...theirs] = await bestOf(rounds, [
    trialOf(us, SMALL, IN_TURN),
    ...[us, ...peers].map((tool) => trialOf(tool, SMALL, TOGETHER)),
  ]);
  return [
    seconds('8 tasks of 5 s, 20 files: 1 job', inTurn.ms),
    seconds('The same, 8 jobs', ours.ms),
    { name: 'Sooner with 8 jobs, 20 files', value: inTurn.ms / ours.ms, unit: 'times', least: 7 },
    ...beside(peers, theirs, ours, '20 files'),
  ];
}

export async function benchParallelLarge({ rounds, withPeers }) {
  const peers = withPeers ? PEERS : [];
  const [inTurn, ours, ...theirs] = await bestOf(rounds, [
    trialOf(us, LARGE, IN_TURN),
    { take: coldThenWarm },
    ...peers.map((tool) => trialOf(tool, LARGE, TOGETHER)),
  ]);
  return [
    seconds('8 tasks of 5 s, 20,000 files: 1 job', inTurn.ms),
    seconds('The same, 8 jobs, cold pool', ours.ms),
    seconds('The same, 8 jobs, warm pool', ours.warmMs),
    { name: 'Sooner with 8 jobs, 20,000 files, warm pool', value: inTurn.ms / ours.warmMs, unit: 'times', least: 6 },
    ...beside(peers, theirs, ours, '20,000 files, cold'),
  ];
}

function trialOf(tool, size, job) {
  const time = async (sandbox) => ({ ms: await timeTasks(sandbox, tool, job) });
  return { tool, take: () => inSandbox({ size, agent, files: tool.files(job) }, time) };
}

/** A second spec in the same repository and home finds the worktrees that the first one left. */
function coldThenWarm() {
  const next = ralphLoop('more-parts');
  const files = { ...us.files(TOGETHER), ...next.files(TOGETHER) };
  return inSandbox({ size: LARGE, agent, files }, async (sandbox) => {
    const ms = await timeTasks(sandbox, us, TOGETHER);
    sandbox.flush();
    return { ms, warmMs: await timeTasks(sandbox, next, TOGETHER) };
  });
}

const seconds = (name, ms) => ({ name, value: ms / 1000, unit: 's' });

function beside(peers, theirs, ours, setting) {
  return peers.flatMap(({ name }, index) => [
    seconds(`8 jobs, ${setting}: ${name}`, theirs[index].ms),
    { name: `The same, ours against ${name}`, value: ours.ms / theirs[index].ms, unit: 'times', limit: 1 },
  ]);
}
