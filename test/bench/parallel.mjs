// How much sooner 8 independent tasks of 5 s end with 8 jobs than with one.
import { bestOf } from './rounds.mjs';
import { inSandbox, LARGE, SMALL } from './sandbox.mjs';
import { filesOf, timeTasks } from './specs.mjs';

const agent = { seconds: 5 };
const IN_TURN = { tasks: 8, jobs: 1 };
const TOGETHER = { tasks: 8, jobs: 8 };

export async function benchParallel({ rounds }) {
  const [inTurn, together] = await bestOf(rounds, [trialOf(SMALL, IN_TURN), trialOf(SMALL, TOGETHER)]);
  return [
    seconds('8 tasks of 5 s, 20 files: 1 job', inTurn.ms),
    seconds('The same, 8 jobs', together.ms),
    { name: 'Sooner with 8 jobs, 20 files', value: inTurn.ms / together.ms, unit: 'times', least: 6.7 },
  ];
}

export async function benchParallelLarge({ rounds }) {
  const [inTurn, { ms, warmMs }] = await bestOf(rounds, [trialOf(LARGE, IN_TURN), coldThenWarm]);
  return [
    seconds('8 tasks of 5 s, 20,000 files: 1 job', inTurn.ms),
    seconds('The same, 8 jobs, cold pool', ms),
    seconds('The same, 8 jobs, warm pool', warmMs),
    { name: 'Sooner with 8 jobs, 20,000 files, warm pool', value: inTurn.ms / warmMs, unit: 'times', least: 6 },
  ];
}

function trialOf(size, job) {
  const time = async (sandbox) => ({ ms: await timeTasks(sandbox, job) });
  return () => inSandbox({ size, agent, files: filesOf(job) }, time);
}

/** A second spec in the same repository and home finds the worktrees that the first one left. */
function coldThenWarm() {
  const next = { ...TOGETHER, spec: 'more-parts' };
  const files = { ...filesOf(TOGETHER), ...filesOf(next) };
  return inSandbox({ size: LARGE, agent, files }, async (sandbox) => {
    const ms = await timeTasks(sandbox, TOGETHER);
    sandbox.flush();
    return { ms, warmMs: await timeTasks(sandbox, next) };
  });
}

const seconds = (name, ms) => ({ name, value: ms / 1000, unit: 's' });
