// Rule 15: nothing waits for ever, and nothing fails in silence.
import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { runGit } from '../../src/git/git';
import { gate, projectWith, repositoryWith, until, work } from '../support';

async function awaitingReview() {
  const project = projectWith();
  const run = project.start('run', '--mode', 'manual');
  await project.recorded('review-requested');
  return { project, run };
}

test('a command to a suspended run fails, and is not carried out when the run wakes', async () => {
  const { project, run } = await awaitingReview();
  run.child.kill('SIGSTOP');

  expect((await project.exits(1, 'approve')).stderr).toContain('does not answer');

  run.child.kill('SIGCONT');
  await project.exits(0, 'note', '--feedback', 'It is awake.');
  expect(await project.states()).toEqual(['awaiting-review']);
  run.child.kill('SIGSTOP');
  await project.exits(0, 'stop');
  expect((await run.ended).code).toBe(130);
});

test('`stop` ends a run whose git waits for a signer, and the next run makes the commit', async () => {
  const project = projectWith();
  const signer = path.join(project.stage, 'signer');
  fs.writeFileSync(signer, '#!/bin/sh\ntouch "$STAGE/sign.reached"\nexec sleep 600\n', { mode: 0o755 });
  project.sh(`git config commit.gpgSign true; git config gpg.program '${signer}'`);
  const run = project.start('run', '--commit');
  await project.reached('sign');

  await project.exits(0, 'stop');

  expect((await run.ended).code).toBe(130);
  await until(() => project.processes().length === 0);
  project.git('config', 'commit.gpgSign', 'false');
  await project.exits(0, 'run', '--commit');
  expect(project.git('log', '-1', '--format=%s')).toBe('Add the cart');
});

test('a call of git that outlasts its limit fails with its name', async () => {
  const { root } = repositoryWith();
  const env = { GIT_CONFIG_COUNT: '1', GIT_CONFIG_KEY_0: 'alias.wait', GIT_CONFIG_VALUE_0: '!sleep 600' };

  await expect(runGit(root, ['wait'], { env, limitMs: 100 })).rejects.toThrow('"git wait" had not ended after 0.1s');
});

test('a report that a full disk cuts short is exit 1, and a reader that has gone is no error', async () => {
  const project = projectWith();
  await project.exits(0, 'run');
  const inShell = (script) => ({ wrap: (command) => ['sh', '-c', script, 'sh', ...command] });

  const { stderr } = await project.exits(1, 'report', '--json', inShell('ulimit -f 1; "$@" > "$STAGE/report"'));

  expect(stderr).toContain('The output could not be written');
  await project.exits(
    0,
    'report',
    '--json',
    inShell('("$@"; echo $? > "$STAGE/code") | true; exit $(cat "$STAGE/code")'),
  );
});

test("a run in a copy of the repository leaves the original's run and agent alone", async () => {
  const project = projectWith({ script: { builder: [work, gate('build')] } });
  const run = project.start('run');
  await project.reached('build');
  project.sh('cp -a . ../copy');
  project.script({});

  await project.exits(0, 'stop', { cwd: '../copy' });
  await project.exits(0, 'run', { cwd: '../copy' });

  expect(await project.states()).toEqual(['running']);
  project.release('build');
  expect((await run.ended).code).toBe(0);
});

test('a copy of a linked worktree is refused, since git takes it for the original', async () => {
  const project = projectWith();
  project.sh('git worktree add -q ../linked; cp -a ../linked ../copy');

  expect((await project.exits(2, 'run', { cwd: '../copy' })).stderr).toContain('is a copy of the git worktree');
  await project.exits(0, 'status', { cwd: '../linked' });
});

test('logs and a cache that cannot be pruned stop nothing', async () => {
  const project = projectWith({ tasks: 2 });
  await project.exits(0, 'run', '--task', '1');
  fs.symlinkSync('nowhere', path.join(path.dirname(project.journal()), 'logs', 'broken'));
  project.sh('mkdir -p "$HOME/.cache/ralph-loop"; touch "$HOME/.cache/ralph-loop/worktrees"');

  await project.exits(0, 'run');

  expect(project.marks()).toBe('xx');
});
