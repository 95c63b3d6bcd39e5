import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { projectWith, reject, work } from '../support';

const logsOf = (journal) => path.join(path.dirname(journal), 'logs');

test.each([
  { days: 31, isFinished: true, isPruned: true },
  { days: 29, isFinished: true, isPruned: false },
  { days: 31, isFinished: false, isPruned: false },
])('the snapshots and logs of another spec: %o', async ({ days, isFinished, isPruned }) => {
  const project = projectWith({
    files: { '.kiro/specs/blog/tasks.md': '- [x] 1. Add posts\n' },
    config: { reviewer: 'none' },
    script: { builder: isFinished ? [work] : [work, reject('BLOCKED: Which?')] },
  });
  await project.exits(isFinished ? 0 : 3, 'run', 'shop');
  const journal = project.journal();
  const then = new Date(Date.now() - days * 24 * 3600 * 1000);
  fs.utimesSync(journal, then, then);

  await project.exits(0, 'run', 'blog');
  project.git('gc', '-q', '--prune=now');

  expect(fs.existsSync(logsOf(journal))).toBe(!isPruned);
  expect((await project.cli('diff', 'shop')).output).toContain(isPruned ? 'have been pruned' : '+task 1');
  expect((await project.cli('undo', 'shop')).output).toContain(isPruned ? 'have been pruned' : 'is undone');
  await project.exits(0, 'report', 'shop');
});

test("a spec's oldest logs go once they are over 200 MB together", async () => {
  const project = projectWith({ tasks: '- [x] 1. Add the cart\n' });
  await project.exits(0, 'run');
  const old = ['0-old.log', '1-newer.log'].map((name) => path.join(logsOf(project.journal()), name));
  for (const file of old) {
    fs.writeFileSync(file, '');
    fs.truncateSync(file, 150 * 2 ** 20);
  }

  await project.exits(0, 'run');

  expect(old.map((file) => fs.existsSync(file))).toEqual([false, true]);
});
