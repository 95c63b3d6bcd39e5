// Exit 2: the cause and the next step, with nothing started and nothing changed.
import { expect, test } from 'vitest';
import { projectWith, TASKS } from '../support';

async function expectRefusal(project, args, cause) {
  const before = project.files();

  const { stderr } = await project.exits(2, ...args);

  expect(stderr).toMatch(cause);
  expect(stderr.trim().split('\n').length).toBeGreaterThan(1);
  expect(stderr).not.toMatch(/^\s+at |Unexpected error/m);
  expect([project.launches(), project.files()]).toEqual([[], before]);
}

test.each([
  ['', /No command/],
  ['rnu', /Did you mean run/],
  ['run --max-iterations 0', /whole number/],
  ['run --max-attempts 1O', /whole number/],
  ['run --max-cost $5', /above 0/],
  ['run --max-minutes Infinity', /above 0/],
  ['-3 shop', /whole number/],
  ['run --task 1 --until 1', /cannot be used with/],
  ['run --task 9', /no task 9/],
  ['run --agent nobody', /nobody/],
  ['run --reviewer nobody', /nobody/],
  ['run blog', /blog/],
  ['approve', /No task is awaiting review/],
  ['reject', /needs feedback/],
  ['reject --feedback-file missing.txt', /missing\.txt/],
  ['reopen --task 1 --feedback x', /not finished/],
  ['undo', /no task to take back/],
  ['diff', /No task has a change/],
  ['pause', /No run is live/],
])('ralph-loop %s', (line, cause) => expectRefusal(projectWith(), line.split(' ').filter(Boolean), cause));

test.each([
  ['{ "max_attempts": 2 }', /line 1: "max_attempts" is not a known key. Did you mean "maxAttempts"/],
  [
    '{\n"timeouts": { "agnet": 1 },\n"checks": "npm test" }',
    /(?=[^]*line 2: "timeouts.agnet")(?=[^]*line 3: "checks")/,
  ],
  ['{ "maxIterations": null }', /"maxIterations" is wrong/],
  ['{ "timeouts": { "agent": 1e12 } }', /"timeouts.agent" is wrong/],
  ['{ "checks": [" "] }', /must not be blank/],
  ['{ "checks": ["a"],\n"checks": [] }', /"checks" twice, again at line 2/],
  ['{\n"mode": auto }', /not valid JSON at line 2/],
  ['[]', /the whole file/],
  ['{ "agent": "constructor" }', /constructor/],
  ['{ "agent": "a", "agents": { "a": { "command": ["./missing"] } } }', /\.\/missing/],
])('the config %s', (text, cause) =>
  expectRefusal(projectWith({ files: { '.ralph-loop.json': text } }), ['run'], cause),
);

test.each([
  ['no task', { tasks: '# Plan\n\n1. Add the cart\n' }, /- \[ \]/],
  ['a task file over 5 MB', { tasks: `- [ ] 1. Add\n${'x'.repeat(5.5 * 2 ** 20)}` }, /5 MB/],
  ['no spec', { files: { [TASKS]: null } }, /spec/i],
  ['two specs', { files: { '.kiro/specs/blog/tasks.md': '- [ ] 1. Add posts\n' } }, /blog[^]*shop/],
  ['no repository', { git: false }, /git init/],
])('a project with %s', (_, options, cause) => expectRefusal(projectWith(options), ['run'], cause));

test('a machine with no git', async () => {
  const project = projectWith();

  await expectRefusal(project, ['run', { env: { PATH: project.bin } }], /Install git/);
});

test('--commit where git could not commit', async () => {
  const project = projectWith();
  project.sh('git rev-parse HEAD > .git/MERGE_HEAD');

  await expectRefusal(project, ['run', '--commit'], /middle of a merge/);
});

test('a config may have a BOM, comments and trailing commas, and a flag wins over it', async () => {
  const project = projectWith();
  project.edit('.ralph-loop.json', /^\{([^]*)\n\}/, '\uFEFF// Mine.\n{$1,\n}');

  const { stdout } = await project.exits(
    0,
    'run',
    '--dry-run',
    '--json',
    '--mode',
    'manual',
    '--check',
    'a',
    '--check',
    'b',
  );

  expect(JSON.parse(stdout)).toMatchObject({ mode: 'manual', checks: ['a', 'b'] });
  expect(project.journal()).toBeUndefined();
});
