// Rules 12, 13 and 15. test/soak kills runs at random; these are the moments that chance would seldom hit.
import fs from 'node:fs';
import { expect, test } from 'vitest';
import {
  dyingBefore,
  followedBy,
  gate,
  hang,
  projectWith,
  reject,
  sh,
  SPEC,
  TASKS,
  turns,
  until,
  work,
} from '../support';

const DAEMON = sh(
  `node -e "require('child_process').spawn('sleep', ['600'], { detached: true, stdio: 'ignore' }).unref()"`,
);

async function dies(project, before, ...args) {
  expect((await project.cli(...args, dyingBefore(before))).signal).toBe('SIGKILL');
}

test('killed between the commit and its record, a run makes no second commit or entry', async () => {
  const project = projectWith({ config: { commit: true } });
  await dies(project, 'task-ticked', 'run');
  expect((await project.status()).state).toBe('interrupted');

  await project.exits(0, 'run');

  expect(project.order()).toEqual(['builder 1', 'reviewer 1']);
  expect(project.git('log', '--format=%s')).toBe('Add the cart\nStart');
  expect(project.read(`${SPEC}/progress.md`).match(/Add the cart/g)).toHaveLength(1);
  expect((await project.status()).tasks).toMatchObject([{ verified: true, tickedByHand: false }]);
});

test('an undo that was killed is finished by the next command, and spares an edit made since', async () => {
  const project = projectWith({ config: { reviewer: 'none' } });
  await project.exits(0, 'run');
  await dies(project, 'task-undone', 'undo');
  project.write('src/task-1.txt', 'mine\n');

  await project.exits(0, 'note', '--feedback', 'Try again.');

  expect(project.events('task-undone')).toHaveLength(1);
  expect([project.marks(), project.read('src/task-1.txt')]).toEqual([' ', 'mine\n']);
});

test('an approval that was killed before its tick is carried out by the next run', async () => {
  const project = projectWith({ script: { builder: [work, reject('BLOCKED: Good enough?')] } });
  await project.exits(3, 'run');
  await dies(project, 'tick-started', 'approve');

  await project.exits(0, 'run');

  expect([project.order(), project.marks()]).toEqual([['builder 1'], 'x']);
});

test("a killed runner's agent is ended by stop, and the boxes that it ticked meanwhile are put back", async () => {
  const tickAll = sh(`sed 's/\\[ \\]/[x]/' ${TASKS} > x; mv x ${TASKS}`);
  const project = projectWith({ tasks: 2, script: { builder: [DAEMON, gate('build'), tickAll, gate('ticked')] } });
  const run = project.start('run');
  await project.reached('build');
  await run.kill();
  project.release('build');
  await project.reached('ticked');
  expect(await project.states()).not.toContain('done');

  expect((await project.exits(0, 'stop')).stdout).toContain('2 processes');

  expect([project.processes(), project.marks()]).toEqual([[], '  ']);
});

test('a run on another spec ends what a killed one left before it starts an agent', async () => {
  const project = projectWith({
    files: { '.kiro/specs/blog/tasks.md': '- [ ] 1. Add posts\n' },
    script: { builder: turns([gate('first')], [gate('second')]) },
  });
  const run = project.start('run', 'shop');
  await project.reached('first');
  await run.kill();

  project.start('run', 'blog');
  await project.reached('second');

  const alive = project.processes().map(({ pid }) => pid);
  expect(project.launches().map(({ pid }) => alive.includes(pid))).toEqual([false, true]);
});

test.each(['SIGINT', 'SIGTERM', 'SIGHUP'])(
  '%s ends a check that ignores it, before the run says that it stopped',
  async (signal) => {
    const check = `[ ! -e src ] || [ -e "$STAGE/check.reached" ] || { trap '' INT HUP; touch "$STAGE/check.reached"; sleep 600; }`;
    const project = projectWith({ config: { checks: [check], reviewer: 'none' } });
    const run = project.start('run');
    await project.reached('check');

    expect((await run.kill(signal)).code).toBe(130);

    expect(project.processes()).toEqual([]);
    expect(await project.status()).toMatchObject({ state: 'stopped', tasks: [{ attempts: 1 }] });
    await project.exits(0, 'run');
    expect(project.order()).toEqual(['builder 1']);
  },
);

test('of runs that start at once one is live, and the others name it', async () => {
  const project = projectWith({ script: { builder: [work, gate('build')] } });
  const runs = [1, 2, 3].map(() => project.start('run'));
  await project.reached('build');
  await until(() => runs.filter(({ hasEnded }) => hasEnded).length === 2);
  const live = runs.find(({ hasEnded }) => !hasEnded);
  project.release('build');

  for (const run of runs.filter((each) => each !== live))
    expect(await run.ended).toMatchObject({
      code: 2,
      stderr: expect.stringContaining(`${TASKS} (process ${live.child.pid})`),
    });
  expect((await live.ended).code).toBe(0);
  expect(project.events('run-started')).toHaveLength(1);
});

test('a linked worktree has a run and a journal of its own', async () => {
  const project = projectWith({ script: { builder: turns([gate('main'), hang()], [work]) } });
  project.git('worktree', 'add', '-q', '../linked');
  project.start('run');
  await project.reached('main');

  await project.exits(0, 'run', { cwd: '../linked' });

  expect(project.marks(`../linked/${TASKS}`)).toBe('x');
  expect(await project.states()).toEqual(['running']);
});

test('a run outlives the reader of its output', async () => {
  const project = projectWith();

  await project.cli('run', followedBy('2>&1 | head -1'));

  expect((await project.status()).state).toBe('complete');
});

test('an end of the journal that a power cut filled with zeros is dropped', async () => {
  const project = projectWith({ tasks: 2, config: { reviewer: 'none' } });
  await project.exits(0, 'run', '--task', '1');
  fs.appendFileSync(project.journal(), `{"v":1,"type":"run-st${'\0'.repeat(100)}\n`);

  await project.exits(0, 'run');

  expect(project.order()).toEqual(['builder 1', 'builder 2']);
  expect(project.events('run-ended')).toHaveLength(2);
});
