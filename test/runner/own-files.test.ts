// The runner's reports get in no check's way, and no agent can destroy what they hold.
import { fileURLToPath } from 'node:url';
import { expect, test } from 'vitest';
import { append, approve, gate, learn, projectWith, sh, SPEC, TASKS, work, write } from '../support';

const PROGRESS = `${SPEC}/progress.md`;
const PRETTIER = `node '${fileURLToPath(new URL('../../node_modules/prettier/bin/prettier.cjs', import.meta.url))}'`;
/** Objects to any report that has text, as a linter does. */
const LINT = "! find . -name progress.md -size +0 -o -name summary.html -size +0 | grep -v '^./.git/'";

test("Prettier passes over committed reports of another spec, and still fails the builder's own file", async () => {
  const project = projectWith({
    files: {
      '.prettierignore': '.ralph-loop.json\n',
      '.kiro/specs/old/tasks.md': '- [x] 1. Done\n',
      '.kiro/specs/old/summary.html': '<p  >Ralph Loop',
    },
    config: {
      checks: [`${PRETTIER} --check $(git ls-files -co '*.html' '*.md' '*.js')`],
      checkRetries: 0,
      reviewer: 'none',
    },
    script: { 'builder#1': [write('a.js', 'a( )')], 'builder#2': [write('a.js', 'a();\n')] },
  });

  await project.exits(0, 'run', 'shop');

  const [, failure] = /Its output:(.*?)```/s.exec(project.prompts('builder')[1]);
  expect(failure).toContain('a.js');
  expect(failure).not.toContain('summary.html');
  expect(project.git('status', '--porcelain', '.kiro/specs/old')).toBe('');
});

test('reports that were set aside come back after a crash, with what was written in their place', async () => {
  const wait = 'if [ ! -e .kiro/specs/shop/progress.md ]; then touch $STAGE/check.reached; sleep 600; fi';
  const project = projectWith({ config: { checks: [`${wait}; ${LINT}`], checkRetries: 0 } });
  project.write(PROGRESS, '# Corrections\n\n- Never touch the billing tables\n');
  const run = project.start('run');
  await project.reached('check');
  await run.kill('SIGKILL');
  project.write(PROGRESS, 'A note\n');

  await project.exits(0, 'stop');

  expect(project.read(PROGRESS)).toMatch(/billing tables.*A note/s);
});

test('a builder in a worktree learns and is told the lessons while a check runs without the reports', async () => {
  const inMain =
    '[ -d .git ] && [ -e src/task-1.txt ] && [ ! -e src/task-2.txt ] && [ ! -e .kiro/specs/shop/progress.md ]';
  const wait = `if ${inMain}; then touch $STAGE/aside.reached; until [ -e $STAGE/aside.released ]; do sleep 0.1; done; fi`;
  const project = projectWith({
    tasks: '- [ ] 1. (P) Add the cart\n- [ ] 2. (P) Add the prices\n',
    config: { checks: [`${wait}; ${LINT}`], checkRetries: 0, jobs: 2 },
    script: { 'builder 2': [gate('build'), learn('tabs', 'blanks'), work], 'reviewer 2': [gate('review'), approve()] },
  });
  project.write(PROGRESS, '# Corrections\n\n- Never touch the billing tables\n');
  const run = project.start('run');
  await project.reached('aside');
  project.release('build');
  await project.reached('review');
  for (const name of ['review', 'aside']) project.release(name);

  expect((await run.ended).code).toBe(0);
  expect(project.prompts('reviewer').at(-1)).toContain('billing tables');
  expect(project.read(PROGRESS)).toMatch(/billing tables\n- ❌ tabs/);
});

test.each([
  ['deletes one line', sh(`sed -i /billing/d ${PROGRESS}`), /billing/],
  ['resets it to the committed version', sh(`git checkout -q -- ${PROGRESS}`), /❌ tabs.*Task 1/s],
  ['writes its notes over it', write(PROGRESS, 'My notes\n'), /billing.*Task 1.*My notes/s],
  ['fills it with junk', sh(`head -c 6000000 /dev/zero > ${PROGRESS}`), /billing.*Task 1/s],
])('progress.md is whole after a builder that %s', async (_, step, kept) => {
  const project = projectWith({
    tasks: 2,
    files: { [PROGRESS]: '# Corrections\n\n- Never touch the billing tables\n' },
    config: { reviewer: 'none' },
    script: { 'builder 1': [work, learn('tabs', 'blanks')], 'builder 2': [work, step] },
  });

  await project.exits(0, 'run');

  expect(project.read(PROGRESS)).toMatch(kept);
});

test('a correction that is added by hand while a builder runs stays, and nothing is said', async () => {
  const project = projectWith({
    files: { [PROGRESS]: '# Corrections\n\n- One\n' },
    script: { builder: [work, append(PROGRESS, '- Two\n')] },
  });

  const { stdout } = await project.exits(0, 'run');

  expect([project.read(PROGRESS).includes('- One\n- Two\n'), stdout.includes('put back')]).toEqual([true, false]);
});

test('the second plan in a folder keeps reports of its own when the first is put away', async () => {
  const project = projectWith({
    files: { 'plans/one.md': '- [ ] 1. Paint the door\n', 'plans/two.md': '- [ ] 1. Oil the till\n' },
    config: { reviewer: 'none' },
    script: { builder: [append('log.txt', 'work\n')] },
  });
  const reports = () => Object.keys(project.files()).filter((file) => /progress/.test(file));
  for (const plan of ['one', 'two']) await project.exits(0, 'run', `plans/${plan}.md`);
  expect(reports()).toEqual(['plans/progress.md', 'plans/two.progress.md']);

  project.sh('mkdir plans/done; mv plans/one.md plans/done');
  for (const plan of ['done/one', 'two']) await project.exits(0, 'run', `plans/${plan}.md`);

  expect(reports()).toEqual(['plans/done/progress.md', 'plans/two.progress.md']);
  expect(project.read('plans/done/summary.html')).toContain('Paint the door');
});

test.each([
  [PROGRESS, '- A correction\n'.repeat(400_000), 'larger than 5 MB'],
  [TASKS, `- [ ] 1. Add the cart\n${'  More about it.\n'.repeat(15_000)}`, 'longer than 200 kB'],
])('an oversized %s is refused before any agent runs', async (file, text, problem) => {
  const project = projectWith({ files: { [file]: text } });

  expect((await project.exits(2, 'run')).stderr).toContain(problem);
  expect([project.launches(), project.read(file) === text]).toEqual([[], true]);
});

test("a report that was set aside is not written over another branch's own", async () => {
  const wait = `if [ ! -s ${PROGRESS} ]; then touch $STAGE/check.reached; until [ -e $STAGE/check.released ]; do sleep 0.1; done; fi`;
  const project = projectWith({
    files: { [PROGRESS]: 'Of main\n' },
    config: { checks: [`${wait}; ${LINT}`], checkRetries: 0 },
  });
  project.sh(
    `git switch -qc other; echo Of other > ${PROGRESS}; git commit -qam other; git switch -q main; echo Unsaved >> ${PROGRESS}`,
  );
  const run = project.start('run');
  await project.reached('check');
  project.git('switch', '-qf', 'other');
  project.release('check');

  expect([(await run.ended).code, project.read(PROGRESS)]).toEqual([3, 'Of other\n']);
  project.git('switch', '-q', 'main');
  await project.exits(0, 'stop');
  expect(project.read(PROGRESS)).toBe('Of main\nUnsaved\n');
});
