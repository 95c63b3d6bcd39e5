// A real Kiro spec with a dependency graph, against the least time in which its waves could be done.
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { ROOT } from '../../scripts/dependencies.mjs';
import { bestOf } from './rounds.mjs';
import { inSandbox } from './sandbox.mjs';
import { filesOf, runCommand, taskFileOf, timeTasks } from './specs.mjs';

const [TASK_S, CHECK_S] = [2, 0.5];
const WARM_UP = { tasks: 8, jobs: 8 };
/** The file is another project's, so it is read from a corpus beside the repository. */
const IN_CORPUS = '../shared/corpus/kiro/VitaliAndrushkevich-pulse-notification-channels/tasks.md';

export async function benchWaves({ rounds, graph }) {
  const file = graph ?? besideRepository(IN_CORPUS);
  if (!graph && !fs.existsSync(file)) return [{ name: 'Wave graph', notRun: 'name a tasks.md with --graph' }];
  const text = fs.readFileSync(file, 'utf8').replace(/^( *- )\[.\]/gm, '$1[ ]');
  const stages = stagesOf(text);
  const [{ ms }] = await bestOf(rounds, [() => timeGraph(text, stages)]);

  const pathOf = (checksOf) =>
    stages.reduce((sum, { length }) => sum + (length > 0 ? TASK_S + checksOf(length) * CHECK_S : CHECK_S), CHECK_S);
  // Side by side, the tasks are checked together in their worktrees, and then one by one in the main tree.
  const landing = pathOf((count) => (count > 1 ? 1 + count : 1));
  const ideal = pathOf(() => 1);
  const seconds = ms / 1000;
  return [
    { name: `Wave graph of ${stages.flat().length} tasks, warm pool`, value: seconds, unit: 's' },
    { name: 'Its critical path, with a check for each landing', value: landing, unit: 's' },
    { name: 'The run against that path', value: seconds / landing, unit: 'times' },
    { name: 'Its critical path, with one check for each wave', value: ideal, unit: 's' },
    { name: 'The run against that shorter path', value: seconds / ideal, unit: 'times' },
  ];
}

/** From the main working tree, should this be a linked one. */
function besideRepository(file) {
  const { stdout } = spawnSync('git', ['rev-parse', '--git-common-dir'], { cwd: ROOT, encoding: 'utf8' });
  return path.resolve(ROOT, stdout.trim() || '.git', '..', file);
}

/**
 * The ids that can run together, in order, with none for a checkpoint. They are read here and not by the product, so
 * that a poor schedule cannot lengthen the path that it is judged by.
 */
function stagesOf(text) {
  const json = /^```json\s*(\{\s*"waves"[^`]*)```/m.exec(text)?.[1];
  if (!json) throw new Error('The task file has no JSON block with "waves".');
  const waves = JSON.parse(json).waves.map((wave) => (wave.tasks ?? wave).map(String));
  const tasks = [...text.matchAll(/^ *- \[ \] (\d+(?:\.\d+)*)\.? (.*)/gm)].map(([, id, title]) => ({ id, title }));
  const leaves = tasks.filter(({ id }) => !tasks.some((other) => other.id.startsWith(`${id}.`)));
  const stages = [];
  let pending = [];
  const close = () => {
    stages.push(...waves.map((wave) => wave.filter((id) => pending.includes(id))).filter(({ length }) => length > 0));
    pending = [];
  };
  for (const { id, title } of leaves) {
    const isCheckpoint = /^(final )?checkpoint/i.test(title);
    if (!isCheckpoint && waves.some((wave) => wave.includes(id))) {
      pending.push(id);
    } else {
      close();
      stages.push(isCheckpoint ? [] : [id]);
    }
  }
  close();
  return stages;
}

function timeGraph(text, stages) {
  return inSandbox({ files: { ...filesOf(WARM_UP), [taskFileOf('graph')]: text } }, async (sandbox) => {
    await timeTasks(sandbox, WARM_UP);
    sandbox.setAgent({ seconds: TASK_S });
    // Exit 0 says that every box is ticked.
    const ms = await sandbox.time([
      ...runCommand({ spec: 'graph', jobs: WARM_UP.jobs }),
      '--check',
      `sleep ${CHECK_S}`,
    ]);
    const [done, expected] = [sandbox.workDone() - WARM_UP.tasks, stages.flat().length];
    if (done !== expected) throw new Error(`The graph has ${expected} tasks, and ${done} were built.`);
    return { ms };
  });
}
