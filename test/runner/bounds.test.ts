// Rules 4 and 16 to 18: every run ends.
import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { approve, exit, gate, hang, projectWith, reject, say, sh, turns, work } from '../support';

test('a task that uses its last attempt with the last iteration is blocked, and not merely at a limit', async () => {
  const project = projectWith({ tasks: 2, script: { reviewer: [reject('Fault {attempt}.')] } });

  expect((await project.exits(3, 'run', '--max-attempts', '2', '--max-iterations', '2')).stderr).toContain('Fault 2.');

  expect(project.read('src/task-1.txt')).toBe('task 1, attempt 2\n');
  expect(await project.states()).toEqual(['blocked', 'open']);
});

test('an agent that fails at once in the same way is given up after three tries, in its own words', async () => {
  const project = projectWith({ script: { builder: [say('Unknown model "opus-9" after {attempt}2 ms'), exit(1)] } });

  expect((await project.exits(3, 'run', '--max-attempts', '50')).stderr).toMatch(/same way 3 times[^]*Unknown model/);
  expect(project.launches()).toHaveLength(3);
});

test('an agent that is uninstalled during the night stops the run at once', async () => {
  const project = projectWith({ script: { builder: [work, sh('rm "$(command -v scripted)"')] } });

  expect((await project.exits(3, 'run')).stderr).toMatch(/The agent cannot work.*scripted/);
  expect((await project.status()).tasks).toMatchObject([{ attempts: 1 }]);
});

test.each([
  ['agent', 'while :; do echo working; sleep 0.1; done'],
  ['silence', 'echo "Error: stream closed"; sleep 600'],
])('the %s time-out fails the attempt, keeps its files and tells the next builder', async (limit, stall) => {
  // A shell starts fast enough on a loaded machine to do its work within so short a limit.
  const agent = `if [ -e half ]; then cat > "$STAGE/prompt"; else touch half; ${stall}; fi`;
  const project = projectWith({
    config: { reviewer: 'none', timeouts: { [limit]: 2 }, agents: { scripted: { command: ['sh', '-c', agent] } } },
  });

  await project.exits(0, 'run');

  expect(project.read(`${project.stage}/prompt`)).toContain(`timeouts.${limit}`);
  expect([project.read('half'), project.processes()]).toEqual(['', []]);
});

test('--max-minutes ends a builder in the middle of its work', async () => {
  const project = projectWith({ script: { builder: [hang()] } });

  expect((await project.exits(4, 'run', '--max-minutes', '0.02')).stderr).toContain('--max-minutes');
  expect([(await project.status()).state, project.processes()]).toEqual(['limit', []]);
});

test('rate limits cost nothing, for either role, and the wait doubles', async () => {
  const project = projectWith({
    config: { timeouts: { backoff: 0.1 }, maxAttempts: 1, maxIterations: 1 },
    script: { builder: turns([work, exit(75)], [exit(75)], []), reviewer: turns([exit(75)], [exit(75)], [approve()]) },
  });

  await project.exits(0, 'run');

  const events = project.events();
  const waits = events.flatMap(({ type, until }, index) => {
    return type === 'wait-started' ? Date.parse(until) - Date.parse(events[index - 1].at) : [];
  });
  expect(waits).toEqual([100, 200, 100, 200]);
  expect((await project.exits(0, 'diff')).stdout).toContain('+task 1, attempt 1');
});

test('during a long wait status says until when, resume tries at once, and stop works', async () => {
  const project = projectWith({ config: { timeouts: { backoff: 3600 } }, script: { builder: [exit(75)] } });
  const run = project.start('run');
  const { until } = await project.recorded('wait-started');

  expect(await project.status()).toMatchObject({ state: 'rate-limited', waitingUntil: until, iterations: 0 });
  await project.exits(0, 'resume');
  await project.recorded('wait-started', 2);
  await project.exits(0, 'stop');

  expect((await run.ended).code).toBe(130);
  expect(project.launches()).toHaveLength(2);
});

test('status shows which step is slow, and since when', async () => {
  const project = projectWith({ script: { reviewer: [gate('review')] } });
  project.start('run');
  await project.reached('review');

  expect((await project.status()).step).toEqual({ kind: 'reviewer', since: project.events('agent-started')[1].at });
  expect((await project.exits(0, 'status')).stdout).toMatch(/Now: reviewing task 1, for \d/);
});

test('200 MB from a builder, in lines, and from a check, in one line, fit in a heap of 64 MB and in capped logs', async () => {
  const flood = (text) => `echo START; yes ${'x'.repeat(999)} | ${text} head -c 200000000; echo; echo END`;
  const project = projectWith({
    config: {
      reviewer: 'none',
      checks: [`[ ! -e a ] || { ${flood("tr -d '\\n' |")}; }`],
      agents: { scripted: { command: ['sh', '-c', `touch a; ${flood('')}`] } },
    },
  });

  await project.exits(0, 'run', { wrap: ([node, ...rest]) => [node, '--max-old-space-size=64', ...rest] });

  const logs = path.join(path.dirname(project.journal()), 'logs');
  const texts = fs
    .readdirSync(logs)
    .map((name) => fs.readFileSync(path.join(logs, name), 'utf8'))
    .filter(Boolean);
  expect(texts.map((text) => [/START[^]*END/.test(text), text.length < 4_000_000])).toEqual([
    [true, true],
    [true, true],
  ]);
  expect(fs.statSync(project.journal()).size).toBeLessThan(100_000);
});
