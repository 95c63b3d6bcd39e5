// `npm run bench`: measures the targets of docs/performance.md, and exits 1 where a target is missed.
import { spawnSync } from 'node:child_process';
import os from 'node:os';
import { parseArgs } from 'node:util';
import { runOrExit } from '../../scripts/dependencies.mjs';
import { benchMemory } from './memory.mjs';
import { benchOverhead, benchOverheadLarge } from './overhead.mjs';
import { benchParallel, benchParallelLarge } from './parallel.mjs';
import { disposeSandboxes } from './sandbox.mjs';
import { benchStatus } from './status.mjs';
import { isMissed, tableOf } from './table.mjs';
import { benchWaves } from './waves.mjs';

/** These parts hold the targets, and run when no part is named. */
const USUAL_PARTS = {
  overhead: benchOverhead,
  'overhead-large': benchOverheadLarge,
  status: benchStatus,
  memory: benchMemory,
  parallel: benchParallel,
  'parallel-large': benchParallelLarge,
};
const PARTS = {
  ...USUAL_PARTS,
  waves: benchWaves,
  // This part imports packages, which a fresh clone has only after the build.
  panel: async () => (await import('./panel.mjs')).benchPanel(),
};
const OPTIONS = { quick: { type: 'boolean' }, graph: { type: 'string' } };
const USAGE = `Usage: npm run bench -- [--quick] [--graph FILE] [${Object.keys(PARTS).join(' ')}]`;

const { names, options } = readArguments();
runOrExit(process.execPath, ['scripts/build.mjs']);
for (const signal of ['SIGINT', 'SIGTERM']) {
  process.on(signal, () => {
    disposeSandboxes();
    process.exit(130);
  });
}

const machine = describeMachine();
const figures = [];
for (const name of names) figures.push(...(await take(name)));
console.log(`${machine}\n\n${tableOf(figures)}`);
process.exitCode = figures.some(isMissed) ? 1 : 0;

function readArguments() {
  try {
    const { values, positionals } = parseArgs({ options: OPTIONS, allowPositionals: true });
    const unknown = positionals.find((name) => !Object.hasOwn(PARTS, name));
    if (unknown !== undefined) throw new Error(`There is no part named "${unknown}".`);
    const names = positionals.length > 0 ? positionals : Object.keys(USUAL_PARTS);
    return { names, options: { rounds: values.quick ? 1 : 3, graph: values.graph } };
  } catch (error) {
    console.error(`${error.message}\n${USAGE}`);
    process.exit(2);
  }
}

async function take(name) {
  const started = performance.now();
  console.error(`Measuring ${name}...`);
  try {
    return await PARTS[name](options);
  } catch (error) {
    console.error(error.message);
    return [{ name, failed: 'see the error above' }];
  } finally {
    console.error(`  ${Math.round((performance.now() - started) / 1000)} s`);
  }
}

function describeMachine() {
  const git = spawnSync('git', ['--version'], { encoding: 'utf8' }).stdout.trim().replace('version ', '');
  const hardware = `${os.availableParallelism()} cores (${os.cpus()[0].model}), ${Math.round(os.totalmem() / 2 ** 30)} GB`;
  const rounds = options.rounds === 1 ? 'One round' : `Best of ${options.rounds}`;
  return `${rounds} on ${hardware}, ${os.type()}, Node ${process.versions.node}, ${git}. Load at the start: ${os.loadavg()[0].toFixed(1)}.`;
}
