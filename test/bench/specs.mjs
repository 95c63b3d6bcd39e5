// The specs that the benchmark runs. A job is `{ spec, tasks, jobs }`: a spec's name, its length and the value of --jobs.
import path from 'node:path';
import { ROOT } from '../../scripts/dependencies.mjs';

export const CLI = [process.execPath, path.join(ROOT, 'dist', 'cli.js')];

const DEFAULT_SPEC = 'parts';
const CONFIG = { agent: 'claude', reviewer: 'none', mode: 'auto', checks: [] };

export const taskFileOf = (spec = DEFAULT_SPEC) => `.kiro/specs/${spec}/tasks.md`;

/** A config with no reviewer and no check, and a list of independent tasks. */
export function filesOf({ spec, tasks }) {
  const lines = Array.from({ length: tasks }, (_, index) => `- [ ] ${index + 1}. (P) Build part ${index + 1}\n`);
  return { '.ralph-loop.json': JSON.stringify(CONFIG), [taskFileOf(spec)]: lines.join('') };
}

export const runCommand = ({ spec = DEFAULT_SPEC, jobs = 1 }) => [...CLI, 'run', spec, '--jobs', String(jobs)];

/** The time of one run, in milliseconds. A run that leaves work undone is an error. */
export async function timeTasks(sandbox, job, wrapper = []) {
  const before = sandbox.workDone();
  const ms = await sandbox.time([...wrapper, ...runCommand(job)]);
  const done = sandbox.workDone() - before;
  const ticked = sandbox.read(taskFileOf(job.spec)).match(/^- \[x\]/gm)?.length ?? 0;
  if (done !== job.tasks || ticked !== job.tasks)
    throw new Error(`Of ${job.tasks} tasks, the run did ${done} and ticked ${ticked}:\n${sandbox.output()}`);
  return ms;
}
