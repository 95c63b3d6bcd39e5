// Every command that reads a run shows all of one that a release stored. json.test.ts compares the JSON in full.
import { expect, test } from 'vitest';
import { STORED_RUNS } from './support/releases';

test.each(STORED_RUNS)('$release: the run $name opens, and reading it changes nothing', async (stored) => {
  const project = stored.open();
  const before = { files: project.files(), git: project.gitState() };
  const printed = async (...args) => (await project.exits(0, ...args)).stdout;
  const { tasks, lessons, scout, spec } = stored.report;

  const [status, markdown] = [await printed('status'), await printed('report', '--format', 'markdown')];
  const json = await printed('report', '--format', 'json');
  const diffs = [await printed('diff')];
  const changed = tasks.filter(({ diff }) => diff);
  for (const { name } of changed) diffs.push(await printed('diff', '--task', name));

  expect({ files: project.files(), git: project.gitState() }).toEqual(before);
  await printed('report');
  const page = project.read(spec.path.replace('tasks.md', 'summary.html'));

  for (const text of [status, markdown, json, page]) {
    for (const { title } of tasks) expect(text).toContain(title.replace('(P) ', ''));
  }
  const said = [
    ...tasks.flatMap(({ attempts }) => attempts).flatMap(({ verdicts }) => verdicts.map(({ feedback }) => feedback)),
    ...lessons.map(({ text }) => text.replace(/^.*✅ | \(.*$/g, '')),
    scout?.goal ?? '',
  ];
  for (const text of [json, page]) {
    for (const words of said) expect(text).toContain(words.replace('BLOCKED: ', ''));
  }
  const [latest, ...byTask] = diffs.map((text) => text.trimEnd());
  expect(byTask).toEqual(changed.map(({ diff }) => diff.text.trimEnd()));
  expect(byTask).toContain(latest);
  expect([project.read(project.journal()), project.launches()]).toEqual([stored.journal, []]);
});
