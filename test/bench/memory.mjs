// The peak memory of a run's largest process, where the agent prints 200 MB.
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { PEERS } from './peers.mjs';
import { bestOf } from './rounds.mjs';
import { inSandbox } from './sandbox.mjs';
import { timeTasks, us } from './tools.mjs';

const NAME = 'Peak memory, 200 MB of output';
const JOB = { tasks: 1 };
/** It reports the kernel's own high-water mark, which polling could miss in a process's last moment. */
const GNU_TIME = ['/usr/bin/time', '-f', '%M'];

export async function benchMemory({ rounds, withPeers }) {
  if (spawnSync(GNU_TIME[0], [...GNU_TIME.slice(1), 'true']).status !== 0)
    return [{ name: NAME, notRun: `it needs GNU time as ${GNU_TIME[0]}` }];
  const peers = withPeers ? PEERS : [];
  const [ours, ...theirs] = await bestOf(rounds, [us, ...peers].map(trialOf));
  return [
    { name: `${NAME}: ${us.name}`, value: ours.peakMb, unit: 'MB', below: 150 },
    ...peers.flatMap(({ name }, index) => [
      { name: `${NAME}: ${name}`, value: theirs[index].peakMb, unit: 'MB' },
      { name: `The same, ours against ${name}`, value: ours.peakMb / theirs[index].peakMb, unit: 'times', below: 1 },
    ]),
  ];
}

function trialOf(tool) {
  const measure = async (sandbox) => {
    const report = path.join(sandbox.base, 'peak-kb');
    const ms = await timeTasks(sandbox, tool, JOB, [...GNU_TIME, '-o', report]);
    return { ms, peakMb: Number(fs.readFileSync(report, 'utf8')) / 1024 };
  };
  return { tool, take: () => inSandbox({ files: tool.files(JOB), agent: { outputMb: 200 } }, measure) };
}
