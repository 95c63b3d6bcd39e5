// The peak memory of a run's largest process, where the agent prints 200 MB.
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { bestOf } from './rounds.mjs';
import { inSandbox } from './sandbox.mjs';
import { filesOf, timeTasks } from './specs.mjs';

const NAME = 'Peak memory, 200 MB of output';
const JOB = { tasks: 1 };
/** It reports the kernel's own high-water mark, which polling could miss in a process's last moment. */
const GNU_TIME = ['/usr/bin/time', '-f', '%M'];

export async function benchMemory({ rounds }) {
  if (spawnSync(GNU_TIME[0], [...GNU_TIME.slice(1), 'true']).status !== 0)
    return [{ name: NAME, notRun: `it needs GNU time as ${GNU_TIME[0]}` }];
  const trial = () => inSandbox({ files: filesOf(JOB), agent: { outputMb: 200 } }, measure);
  const [{ peakMb }] = await bestOf(rounds, [trial]);
  return [{ name: NAME, value: peakMb, unit: 'MB', below: 200 }];
}

async function measure(sandbox) {
  const report = path.join(sandbox.base, 'peak-kb');
  const ms = await timeTasks(sandbox, JOB, [...GNU_TIME, '-o', report]);
  return { ms, peakMb: Number(fs.readFileSync(report, 'utf8')) / 1024 };
}
