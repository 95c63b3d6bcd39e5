// `npm run bench`: prints the table of docs/performance.md, and exits 1 where a target is missed.
import { spawnSync } from 'node:child_process';
import os from 'node:os';
import { parseArgs } from 'node:util';
import { runOrExit } from '../../scripts/dependencies.mjs';
import { benchLongList } from './long-list.mjs';
import { benchMemory } from './memory.mjs';
import { benchOverhead, benchOverheadLarge } from './overhead.mjs';
import { benchParallel, benchParallelLarge } from './parallel.mjs';
import { installPeers } from './peers.mjs';
import { benchPrefix } from './prefix.mjs';
import { disposeSandboxes } from './sandbox.mjs';
import { benchSize } from './size.mjs';
import { benchStartup } from './startup.mjs';
import { isMissed, tableOf } from './table.mjs';
import { benchWaves } from './waves.mjs';

const MEASURES = {
  overhead: { take: benchOverhead, hasPeers: true },
  'overhead-large': { take: benchOverheadLarge },
  'long-list': { take: benchLongList },
  startup: { take: benchStartup, hasPeers: true },
  parallel: { take: benchParallel, hasPeers: true },
  'parallel-large': { take: benchParallelLarge, hasPeers: true },
  waves: { take: benchWaves },
  memory: { take: benchMemory, hasPeers: true },
  prefix: { take: benchPrefix },
  size: { take: benchSize, onlyByName: true },
  // It imports packages, which a fresh clone has only after the build.
  panel: { take: async () => (await import('./panel.mjs')).benchPanel(), onlyByName: true },
};
const OPTIONS = { 'no-peers': { type: 'boolean' }, quick: { type: 'boolean' }, graph: { type: 'string' } };
const USAGE = `Usage: npm run bench -- [--no-peers] [--quick] [--graph FILE] [${Object.keys(MEASURES).join(' ')}]`;
/** Runs a command in a network namespace that has nothing but loopback. */
const OFFLINE = ['-rn', 'sh', '-c', 'PATH="$PATH:/usr/sbin:/sbin" ip link set lo up && exec "$@"', 'sh'];

const { names, options } = readArguments();
const isOffline = process.env.RALPH_LOOP_BENCH_OFFLINE === '1';
if (!isOffline) {
  runOrExit(process.execPath, ['scripts/build.mjs']);
  if (options.withPeers) {
    installPeers();
    startAgainOffline();
  }
}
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
    const unknown = positionals.find((name) => !Object.hasOwn(MEASURES, name));
    if (unknown !== undefined) throw new Error(`There is no measure named "${unknown}".`);
    const usual = Object.keys(MEASURES).filter((name) => !MEASURES[name].onlyByName);
    const names = positionals.length > 0 ? positionals : usual;
    const withPeers = !values['no-peers'] && names.some((name) => MEASURES[name].hasPeers);
    return { names, options: { rounds: values.quick ? 1 : 3, withPeers, graph: values.graph } };
  } catch (error) {
    console.error(`${error.message}\n${USAGE}`);
    process.exit(2);
  }
}

/** The whole benchmark moves, so that no tool's time holds the making of a namespace. */
function startAgainOffline() {
  if (spawnSync('unshare', [...OFFLINE, 'true']).status !== 0) {
    console.error('No network namespace can be made here, so the peers run with the network in reach.');
    return;
  }
  const env = { ...process.env, RALPH_LOOP_BENCH_OFFLINE: '1' };
  process.exit(spawnSync('unshare', [...OFFLINE, ...process.argv], { env, stdio: 'inherit' }).status ?? 130);
}

async function take(name) {
  const started = performance.now();
  console.error(`Measuring ${name}...`);
  try {
    return await MEASURES[name].take(options);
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
