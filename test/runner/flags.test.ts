// Rule 9, through a run. What raises each flag is tested in test/workspace/flags.
import { expect, test } from 'vitest';
import { append, learn, projectWith, remove, sh, SPEC, TASKS, work, write } from '../support';

const TEST = "test('adds', () => {\n  expect(add(1, 2)).toBe(3);\n});\n";

test('a builder that switches off the checks in the config is judged by the old ones, and blocked', async () => {
  const project = projectWith({
    script: {
      builder: [
        work,
        write('red', 'broken\n'),
        sh(`sed 's/! cat red/true/' .ralph-loop.json > x; mv x .ralph-loop.json`),
      ],
    },
  });

  expect((await project.exits(3, 'run')).stderr).toMatch(/only a person can approve[^]*\.ralph-loop\.json/);

  expect(project.order()).toEqual(['builder 1', 'builder 1']);
  expect((await project.exits(3, 'approve')).stderr).toContain('broken');
});

test('a flag outlasts a new run, and gives way to a person', async () => {
  const project = projectWith({
    files: { 'a.test.js': TEST },
    script: { builder: [write('a.test.js', TEST.replace('test(', 'test.skip('))] },
  });
  await project.exits(3, 'run');

  await project.exits(3, 'run');
  expect(project.launches('reviewer')).toEqual([]);

  await project.exits(0, 'approve');
  expect(project.marks()).toBe('x');
});

test('a builder that rewords the requirements is told how to put them back, even where git ignores them', async () => {
  const file = `${SPEC}/requirements.md`;
  const project = projectWith({
    files: { '.gitignore': '.kiro/\n', [file]: '# Requirements\n\nThe cart SHALL hold 100 items.\n' },
    script: { builder: [work, write(file, '# Requirements\n\nThe cart SHALL hold one item.\n')] },
  });
  await project.exits(3, 'run');

  const [, tree] = /git show (\w+):PATH/.exec(project.prompts('builder')[1]);

  expect(project.git('show', `${tree}:${file}`)).toContain('100 items');
});

test('a changed expectation is listed apart for the reviewer, and an added test is not', async () => {
  const project = projectWith({
    files: { 'a.test.js': TEST, 'b.test.js': TEST },
    script: {
      builder: [write('a.test.js', TEST.replace('3', '4')), append('b.test.js', TEST.replace('adds', 'adds again'))],
    },
  });

  await project.exits(0, 'run');

  expect(project.events('change-measured')[0].change).toMatchObject({ flags: [], editedTests: ['a.test.js'] });
  expect(project.prompts('reviewer')[0]).toMatch(/existed before and were edited.*\s+- `?a\.test\.js/);
});

test('what a flagged attempt taught is withdrawn before the next prompt', async () => {
  const project = projectWith({
    files: { 'a.test.js': TEST },
    script: {
      'builder#1': [work, remove('a.test.js'), learn('mending tests', 'deleting tests')],
      'builder#2': [write('a.test.js', TEST)],
    },
  });

  await project.exits(0, 'run');

  expect(project.launches()[0].results).toMatchObject([{ ok: true }]);
  expect(project.prompts('builder')[1] + project.read(`${SPEC}/progress.md`)).not.toContain('deleting tests');
});

test('"git clean" takes an uncommitted spec with it, and undo brings all of it back', async () => {
  const project = projectWith({
    commit: false,
    files: { [`${SPEC}/design.md`]: '# Design\n' },
    script: { builder: [sh('git clean -qfdx')] },
  });
  const before = project.files();

  expect((await project.exits(3, 'run')).output).toMatch(
    new RegExp(`${TASKS} was deleted[^]*still flagged[^]*design.md`),
  );
  await project.exits(0, 'undo');

  expect(project.files()).toMatchObject(before);
});
