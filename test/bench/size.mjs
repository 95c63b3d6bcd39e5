// Time and peak memory of `ralph-loop tasks --json` as a spec grows. Build first, then: node test/bench/size.mjs
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { fileURLToPath } from 'node:url';

const CLI = fileURLToPath(new URL('../../dist/cli.js', import.meta.url));
/** Loaded before the command line, it reports what the process used on file descriptor 3. */
const PROBE = "process.on('exit', () => require('node:fs').writeSync(3, JSON.stringify(process.resourceUsage())));";

const SIZES = [100, 1000, 10_000];
const RUNS = 5;
const FORMATS = { kiro: kiroSpec, 'prd.json': stories };

/** Each figure is `{ name, value, unit }`, with `limit` where it has a target. */
export function benchSize() {
  const rows = measureSize();
  return Object.keys(FORMATS).flatMap((format) => {
    const own = rows.filter((row) => row.format === format);
    const growth = (what, key) => ({
      name: `${format}: ${what}, 10,000 tasks against 1,000`,
      value: Number((own[2][key] / own[1][key]).toFixed(1)),
      unit: 'times',
      limit: 10,
    });
    const figuresOf = ({ tasks, wallMs, cpuMs, peakMb }) => [
      { name: `${format}: time, ${tasks.toLocaleString('en')} tasks`, value: wallMs, unit: 'ms' },
      { name: `${format}: CPU time, ${tasks.toLocaleString('en')} tasks`, value: cpuMs, unit: 'ms' },
      { name: `${format}: peak memory, ${tasks.toLocaleString('en')} tasks`, value: peakMb, unit: 'MB' },
    ];
    return [...own.flatMap(figuresOf), growth('CPU time', 'cpuMs'), growth('peak memory', 'peakMb')];
  });
}

/** One row for each format and size. The figures are medians, and include Node's own start. */
function measureSize() {
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'ralph-loop-size-'));
  try {
    const probe = path.join(folder, 'probe.cjs');
    fs.writeFileSync(probe, PROBE);
    return Object.entries(FORMATS).flatMap(([format, filesFor]) =>
      SIZES.map((tasks) => {
        const root = path.join(folder, `${format}-${tasks}`);
        for (const [file, text] of Object.entries(filesFor(tasks))) {
          fs.mkdirSync(path.dirname(path.join(root, file)), { recursive: true });
          fs.writeFileSync(path.join(root, file), text);
        }
        const samples = Array.from({ length: RUNS }, () => measure(root, probe, tasks));
        const median = (key) => Math.round(samples.map((sample) => sample[key]).sort((a, b) => a - b)[RUNS >> 1]);
        return { format, tasks, wallMs: median('wallMs'), cpuMs: median('cpuMs'), peakMb: median('peakMb') };
      }),
    );
  } finally {
    fs.rmSync(folder, { recursive: true, force: true });
  }
}

function measure(cwd, probe, count) {
  const started = performance.now();
  const { status, output } = spawnSync(process.execPath, ['--require', probe, CLI, 'tasks', '--json'], {
    cwd,
    encoding: 'utf8',
    stdio: ['ignore', 'pipe', 'pipe', 'pipe'],
    maxBuffer: Infinity,
  });
  const wallMs = performance.now() - started;
  const [, stdout, stderr, usage] = output;
  if (status !== 0) throw new Error(`"tasks --json" failed: ${stderr}`);
  const { tasks, warnings } = JSON.parse(stdout);
  if (tasks.length !== count || warnings.length > 0)
    throw new Error(`Of ${count} tasks, ${tasks.length} were read, with ${warnings.length} warnings.`);
  const { userCPUTime, systemCPUTime, maxRSS } = JSON.parse(usage);
  return { wallMs, cpuMs: (userCPUTime + systemCPUTime) / 1000, peakMb: maxRSS / 1024 };
}

/** Groups of a task and four subtasks. Each subtask cites a criterion, so the requirements grow with the tasks. */
function kiroSpec(count) {
  const [tasks, requirements] = [['# Implementation Plan'], ['# Requirements']];
  for (let index = 0; index < count; index++) {
    const [group, step] = [Math.floor(index / 5) + 1, index % 5];
    const id = `${group}.${step}`;
    if (step === 0) {
      tasks.push('', `- [ ] ${group}. Build part ${group}`);
      requirements.push('', `### Requirement ${group}`, '', '#### Acceptance Criteria', '');
    } else {
      tasks.push(`  - [ ] ${id} Handle case ${step}`, `    - Write it in \`src/part-${group}.ts\`, with tests`);
      tasks.push(`    - _Requirements: ${id}_`);
      requirements.push(`${step}. WHEN case ${step} occurs THEN part ${group} SHALL handle it`);
    }
  }
  return {
    '.kiro/specs/large/tasks.md': `${tasks.join('\n')}\n`,
    '.kiro/specs/large/requirements.md': `${requirements.join('\n')}\n`,
  };
}

function stories(count) {
  const userStories = Array.from({ length: count }, (_, index) => ({
    id: `US-${index + 1}`,
    title: `Build part ${index + 1}`,
    acceptanceCriteria: ['It handles each case', 'It has tests'],
    priority: index + 1,
    passes: false,
  }));
  return { 'prd.json': JSON.stringify({ userStories }, null, 2) };
}

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  const figures = benchSize();
  console.table(figures);
  process.exitCode = figures.some(({ value, limit }) => value > limit) ? 1 : 0;
}
