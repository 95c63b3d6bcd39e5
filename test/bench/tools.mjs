// What is compared. A tool gives the files for a list of tasks, the command that runs them, and how many it has ticked.
import fs from 'node:fs';
import path from 'node:path';
import { ROOT } from '../../scripts/dependencies.mjs';

export const CLI = [process.execPath, path.join(ROOT, 'dist', 'cli.js')];

export const titlesOf = (count) => Array.from({ length: count }, (_, index) => `Build part ${index + 1}`);
export const ticksIn = (text) => text.match(/^ *- \[x\]/gim)?.length ?? 0;

/** Ralph Loop on the spec of this name. Like the peers, it runs with no reviewer and no check. */
export function ralphLoop(spec = 'parts') {
  const file = `.kiro/specs/${spec}/tasks.md`;
  return {
    name: 'Ralph Loop',
    file,
    files: ({ tasks }) => ({
      '.ralph-loop.json': JSON.stringify({ agent: 'claude', reviewer: 'none', mode: 'auto', checks: [] }),
      [file]: titlesOf(tasks)
        .map((title, index) => `- [ ] ${index + 1}. (P) ${title}\n`)
        .join(''),
    }),
    command: ({ jobs = 1 }) => [...CLI, 'run', spec, '--jobs', String(jobs)],
    ticked: (sandbox) => ticksIn(sandbox.read(file)),
  };
}

export const us = ralphLoop();

/** The time of one run, in milliseconds. A run that leaves work undone has none. */
export async function timeTasks(sandbox, tool, job, wrapper = []) {
  const before = sandbox.workDone();
  const ms = await sandbox.time([...wrapper, ...tool.command(job)]);
  const [done, ticked] = [sandbox.workDone() - before, tool.ticked(sandbox, job)];
  if (done !== job.tasks || ticked !== job.tasks)
    throw new Error(`Of ${job.tasks} tasks, ${tool.name} did ${done} and ticked ${ticked}:\n${sandbox.output()}`);
  return ms;
}

/** The events of the sandbox's only journal. */
export function journalOf(sandbox) {
  const folder = sandbox.path('.git/ralph-loop');
  const file = fs.readdirSync(folder, { recursive: true }).find((name) => path.basename(name) === 'journal.jsonl');
  const lines = fs.readFileSync(path.join(folder, file), 'utf8').trimEnd().split('\n');
  return lines.map((line) => JSON.parse(line));
}
