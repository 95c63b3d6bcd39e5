// The files beside the task file are replaced in one step, whatever happens in the middle.
import fs from 'node:fs';
import { expect, test } from 'vitest';
import { projectWith, SPEC, withPreload, withRoomFor } from '../support';

test('progress.md stays whole on a full disk', async () => {
  const notes = '# Progress\n\n' + 'A note of my own.\n'.repeat(6000);
  const project = projectWith({ files: { [`${SPEC}/progress.md`]: notes }, config: { mode: 'manual' } });
  const run = project.start('run');
  await project.recorded('review-requested');
  await run.kill('SIGTERM');

  const { code } = await project.cli('approve', withRoomFor(50_000));

  expect(project.read(`${SPEC}/progress.md`).length).toBe(notes.length);
  expect(code).toBe(1);
});

test.each(['tasks.md', 'progress.md', 'summary.html'])('a crash while %s is replaced leaves no draft', async (name) => {
  const project = projectWith({ config: { reviewer: 'none' } });
  const dying = withPreload(`
    import fs from 'node:fs';
    for (const method of ['rename', 'renameSync']) {
      const rename = fs[method];
      fs[method] = (from, to, ...rest) => to.endsWith('/${name}') ? process.kill(process.pid, 'SIGKILL') : rename(from, to, ...rest);
    }`);
  expect((await project.cli('run', dying)).signal).toBe('SIGKILL');

  await project.exits(0, 'run');

  expect(fs.readdirSync(project.path(SPEC))).toEqual(['progress.md', 'specs_time.md', 'summary.html', 'tasks.md']);
});
