// The oldest stored journal, from before runs could be side by side, and journals that cannot be read.
// test/compatibility has the runs that each release left.
import fs from 'node:fs';
import { expect, test } from 'vitest';
import { projectWith } from '../support';

const read = (name) => fs.readFileSync(new URL(`../fixtures/journal-1/${name}`, import.meta.url), 'utf8');

/** The stored project, with its snapshots and its journal where the runner had put them. */
function storedProject() {
  const { store, path, files, snapshots } = JSON.parse(read('repository.json'));
  const project = projectWith();
  const becomes = (texts) => {
    project.sh('git add -A; git rm -rqf .');
    project.writeAll(texts);
  };
  for (const [ref, texts] of Object.entries(snapshots)) {
    becomes(texts);
    project.sh(`git add -A; git update-ref ${ref} "$(git write-tree)"`);
  }
  becomes(files);
  project.git('reset', '-q');
  project.writeAll({ [`${store}/path`]: path, [`${store}/journal.jsonl`]: read('journal.jsonl') });
  return project;
}

test('a journal of format 1 opens, and its run goes on from where it was cut off', async () => {
  const project = storedProject();

  expect(await project.status()).toMatchObject({
    state: 'interrupted',
    iterations: 7,
    tasks: [
      { state: 'done', attempts: 2, verified: true },
      { state: 'handed-back' },
      { state: 'skipped' },
      { state: 'awaiting-review', attempts: 3 },
      { state: 'open', attempts: 0 },
    ],
  });
  expect((await project.exits(0, 'diff')).stdout).toContain('+task 4, attempt 3');

  const run = project.start('run');
  await project.recorded('run-started', 4);
  await project.exits(0, 'approve');

  expect(await run.ended).toMatchObject({ code: 3, stderr: expect.stringContaining('It needs your login') });
  expect(await project.states()).toEqual(['done', 'handed-back', 'skipped', 'done', 'done']);
  expect(project.order()).toEqual(['builder 5', 'reviewer 5']);
  expect(project.prompts('builder')[0]).toContain('Swiss francs.');
  expect(project.marks()).toBe('x x  xx');
  expect(project.read(project.journal()).startsWith(read('journal.jsonl'))).toBe(true);
  expect(project.read('.kiro/specs/shop/summary.html')).toContain('A negative price is accepted.');
});

test.each([
  ['of a later format', (journal) => `${journal}{"v":1000,"type":"notice"}\n`, /newer version[^]*Update/],
  ['with an unknown event', (journal) => `${journal}{"v":1,"type":"invented"}\n`, /newer version[^]*Update/],
  [
    'that is damaged in the middle',
    (journal) => journal.replace('\n{', '\n?'),
    /Line 2 of .* is damaged[^]*Move that file aside/,
  ],
])('a journal %s is refused and left as it is', async (_, edit, problem) => {
  const project = projectWith();
  const { store, path } = JSON.parse(read('repository.json'));
  const journal = edit(read('journal.jsonl'));
  project.writeAll({ [`${store}/path`]: path, [`${store}/journal.jsonl`]: journal });

  expect((await project.exits(1, 'run')).stderr).toMatch(problem);

  expect([project.read(project.journal()), project.launches()]).toEqual([journal, []]);
});
