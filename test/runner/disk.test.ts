// A write that fails stops the run with its cause, costs no file, and is made up for by the next run.
import fs from 'node:fs';
import { expect, test } from 'vitest';
import { plainTasks, projectWith, sh, SPEC, TASKS, withPreload, withRoomFor, work } from '../support';

const FAILED_WRITE = /(EFBIG|SIGXFSZ)[^]*Free some disk space/i;

test('a journal that cannot grow', async () => {
  const project = projectWith({ tasks: 2 });

  const { stderr } = await project.exits(1, 'run', withRoomFor(3000));

  expect(stderr).toMatch(FAILED_WRITE);
  expect(stderr).not.toMatch(/^\s+at /m);
  expect(project.processes()).toEqual([]);
  await project.exits(0, 'run');
  expect(project.marks()).toBe('xx');
});

test('a task file that cannot be written', async () => {
  const tasks = `${'Some words of introduction.\n\n'.repeat(4000)}${plainTasks(1)}`;
  const project = projectWith({ tasks, config: { mode: 'manual' } });
  const run = project.start('run');
  await project.recorded('review-requested');
  await run.kill('SIGTERM');
  const before = project.files();

  expect((await project.exits(1, 'approve', withRoomFor(50_000))).stderr).toMatch(FAILED_WRITE);

  expect(project.files()).toEqual(before);
  await project.exits(0, 'run');
  expect(project.read(TASKS)).toBe(tasks.replace('[ ]', '[x]'));
  expect(project.launches('builder')).toHaveLength(1);
});

test('a tick that does not stay on the disk', async () => {
  const project = projectWith({ tasks: 2 });
  const swallowing = withPreload(`
    import fs from 'node:fs';
    const rename = fs.renameSync;
    fs.renameSync = (from, to) => (to.endsWith('/tasks.md') ? fs.rmSync(from) : rename(from, to));`);

  expect((await project.exits(1, 'run', swallowing)).stderr).toContain('did not stay as they were written');

  expect(project.order()).toEqual(['builder 1', 'reviewer 1']);
});

test('a snapshot that cannot be stored', async () => {
  const project = projectWith();
  project.sh('head -c 200000 /dev/urandom > photo.jpg');

  expect((await project.exits(1, 'run', withRoomFor(50_000))).stderr).toMatch(FAILED_WRITE);

  expect(project.launches()).toEqual([]);
  await project.exits(0, 'run');
});

test('a file that undo has no room to bring back', async () => {
  const text = 'line\n'.repeat(40_000);
  const project = projectWith({ files: { big: text }, script: { builder: [work, sh('echo small > big')] } });
  await project.exits(0, 'run');

  expect((await project.exits(1, 'undo', withRoomFor(50_000))).stderr).toMatch(FAILED_WRITE);

  expect(project.read('big')).toBe('small\n');
  await project.exits(0, 'note', '--feedback', 'Leave the big file alone.');
  expect([project.read('big'), project.marks()]).toEqual([text, ' ']);
});

test('a summary that cannot be written is a warning', async () => {
  const project = projectWith();
  fs.mkdirSync(project.path(`${SPEC}/summary.html`));

  expect((await project.exits(0, 'run')).stderr).toContain('summary.html could not be written');
});
