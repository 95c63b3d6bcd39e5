// A run that a release stored goes on to its end, and what that release did can still be taken back.
import path from 'node:path';
import { expect, test } from 'vitest';
import { CHECK, DONE, remove, sh, SPEC, work } from '../support';
import { storedRuns } from './support/releases';
import { plan, SCOUT_TASKS } from './support/scouting.mjs';

/** Runs this command to DONE. It may add to the journal and to progress.md, and take nothing from them. */
async function completes(project, ...args) {
  const progress = path.posix.join(path.posix.dirname((await project.status()).spec), 'progress.md');
  const [journal, notes] = [project.read(project.journal()), project.read(progress).split('\n')];

  expect((await project.exits(0, ...args)).stdout).toContain(DONE);

  expect((await project.status()).state).toBe('complete');
  expect(project.read(project.journal()).slice(0, journal.length)).toBe(journal);
  expect(project.read(progress).split('\n')).toEqual(expect.arrayContaining(notes));
}

async function undoes(project, ...latestFirst) {
  for (const task of latestFirst) await project.exits(0, 'undo', '--task', task);
}

const sourceOf = (project) => Object.keys(project.files()).flatMap((file) => /^src\/(.*)\.txt$/.exec(file)?.[1] ?? []);
const roles = (project) => project.launches().map(({ role }) => role);

test.each(storedRuns('finished'))('$release: a finished run is not redone, and can be reopened', async (stored) => {
  const project = stored.open();
  const commits = project.gitState();

  await completes(project, 'run');
  expect(project.launches()).toEqual([]);

  await project.exits(0, 'reopen', '--task', '2', '--feedback', 'Refuse zero too.');
  await completes(project, 'run');

  expect(project.order()).toEqual(['builder 2', 'reviewer 2']);
  for (const words of ['Refuse zero too.', 'prices in cents', 'Money is a whole number.']) {
    expect(project.prompts('builder')[0]).toContain(words);
  }
  expect(project.gitState()).toBe(commits);
});

test.each(storedRuns('finished'))('$release: finished tasks are undone, committed or not', async (stored) => {
  const project = stored.open();
  const commits = project.gitState();
  expect(project.git('rev-parse', 'HEAD')).toBe(stored.report.tasks[0].commit);

  await project.exits(0, 'undo');

  expect([project.marks(), sourceOf(project)]).toEqual(['x  ', ['task-1']]);
  expect(project.files()).toMatchObject({ 'notes.txt': 'Old\n', 'unused.txt': 'Unused\n' });

  await project.exits(0, 'undo', '--task', '1');

  expect([project.marks(), sourceOf(project)]).toEqual(['   ', []]);
  expect(project.read(`${SPEC}/progress.md`)).not.toContain('prices in cents');
  expect(project.gitState()).toBe(commits);
});

test.each(storedRuns('blocked-attempts'))('$release: a task that failed gets fresh attempts', async (stored) => {
  const project = stored.open({ 'builder 2': [remove('red'), work] });

  await completes(project, 'run');

  expect(project.order()).toEqual(['builder 2', 'reviewer 2', 'builder 3', 'reviewer 3']);
  expect(project.launches('builder')[0]).toMatchObject({
    attempt: 3,
    prompt: expect.stringContaining('The total is off by 2 francs.'),
  });
});

test.each(storedRuns('blocked-attempts'))('$release: a task that failed is undone', async (stored) => {
  const project = stored.open();
  await project.exits(3, 'approve');

  await project.exits(0, 'undo');

  expect([project.marks(), sourceOf(project), project.read('red')]).toEqual(['x  ', ['task-1'], null]);
});

test.each(storedRuns('blocked-question'))('$release: a question is answered, and its flags kept', async (stored) => {
  const project = stored.open();
  const { stdout } = await project.exits(0, 'status');
  for (const flag of ['--max-cost 5', `--check '${CHECK}'`, "--check 'test -f .gitignore'"]) {
    expect(stdout).toContain(flag);
  }

  await project.exits(0, 'reject', '--feedback', 'Tax is included.');
  await completes(project, 'run', '--max-cost', '5', '--check', CHECK, '--check', 'test -f .gitignore');

  expect(project.order()).toEqual(['builder 2', 'reviewer 2', 'builder 3', 'reviewer 3']);
  for (const prompt of project.prompts('builder')) {
    for (const answer of ['Swiss francs.', 'Tax is included.']) expect(prompt).toContain(answer);
  }
  await undoes(project, '3', '2', '1');
  expect([project.marks(), sourceOf(project)]).toEqual(['   ', []]);
});

test.each(storedRuns('awaiting-review'))('$release: a task that awaits review is approved', async (stored) => {
  const project = stored.open();

  await project.exits(0, 'approve');
  await completes(project, 'run');

  expect(project.launches()).toEqual([]);
  expect((await project.status()).tasks).toMatchObject(Array(2).fill({ state: 'done', verified: true }));
  await project.exits(0, 'undo');
  expect([project.marks(), sourceOf(project)]).toEqual(['x ', ['task-1']]);
});

test.each(storedRuns('awaiting-review'))('$release: a task that awaits review is sent back', async (stored) => {
  const project = stored.open();

  await project.exits(0, 'reject', '--feedback', 'Round half up.');
  const run = project.start('run');
  await project.recorded('review-requested', 3);
  await project.exits(0, 'approve');

  expect(await run.ended).toMatchObject({ code: 0, stdout: expect.stringContaining(DONE) });
  expect(project.order()).toEqual(['builder 2', 'reviewer 2']);
  expect(project.prompts('builder')[0]).toContain('Round half up.');
});

// Worktrees lie in the user's cache, which may be emptied at any time. So none is stored, and the snapshots must do.
test.each(storedRuns('side-by-side'))('$release: a task in a worktree goes on from its files', async (stored) => {
  const project = stored.open({ 'builder 1': [sh('cat src/half.txt'), work] });
  expect(sourceOf(project)).toEqual(['task-2']);

  await project.exits(0, 'reject', '--feedback', 'Swiss francs.');
  await completes(project, 'run', '--jobs', '2');

  expect(project.order()).toEqual(['builder 1', 'reviewer 1', 'builder 3', 'reviewer 3']);
  expect(project.launches('builder')[0]).toMatchObject({
    prompt: expect.stringContaining('Swiss francs.'),
    results: [{ text: 'Half a cart\n' }],
  });
  expect(sourceOf(project)).toEqual(['half', 'task-1', 'task-2', 'task-3']);
  await undoes(project, '3', '1', '2');
  expect([project.marks(), sourceOf(project)]).toEqual(['   ', []]);
});

test.each(storedRuns('side-by-side'))('$release: a task in a worktree is approved as it is', async (stored) => {
  const project = stored.open();

  await project.exits(0, 'approve');

  expect([project.marks(), project.read('src/half.txt'), project.launches()]).toEqual(['xx ', 'Half a cart\n', []]);
});

test.each(storedRuns('scout-question'))("$release: a Planner's question is answered", async (stored) => {
  const project = stored.open({ planner: [plan(2)] });

  await project.exits(0, 'reject', '--feedback', 'For a minute at most.');
  await completes(project, 'scout');

  expect(roles(project)).toEqual(['planner', 'builder', 'reviewer', 'critic']);
  for (const role of ['planner', 'builder']) expect(project.prompts(role)[0]).toContain('For a minute at most.');
  await undoes(project, '2', '1');
  expect([project.marks(SCOUT_TASKS), sourceOf(project)]).toEqual(['  ', []]);
});

test.each(storedRuns('scout-killed'))('$release: a loop killed under its Critic needs only that', async (stored) => {
  const project = stored.open();

  await completes(project, 'scout');

  expect(roles(project)).toEqual(['critic']);
  await project.exits(0, 'undo');
  expect([project.marks(SCOUT_TASKS), sourceOf(project)]).toEqual(['x ', ['task-1']]);
});

test.each(storedRuns('scout-finished'))('$release: a finished loop is redone only where undone', async (stored) => {
  const project = stored.open({ planner: [plan(2)] });
  expect((await project.exits(0, 'report', '--format', 'markdown')).stdout).toContain('The cart adds up once.');

  await completes(project, 'scout');
  expect(project.launches()).toEqual([]);

  await project.exits(0, 'undo');
  expect([project.marks(SCOUT_TASKS), sourceOf(project)]).toEqual(['x ', ['task-1']]);
  await completes(project, 'scout');

  expect(roles(project)).toEqual(['planner', 'builder', 'reviewer', 'critic']);
});
