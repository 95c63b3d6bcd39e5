import { expect, test } from 'vitest';
import { approve, call, DONE, projectWith, reject, turns } from '../support';

test('the first valid verdict stands, and its feedback reaches the next builder word for word', async () => {
  const feedback = '  Line 1: `$HOME` and $& stay.\n\n```\n<b>größer</b> \\n\n```';
  const project = projectWith({
    script: {
      reviewer: turns([reject(' \n'), call('dock', { approved: 'yes' }), reject(feedback), approve()], [approve()]),
    },
  });

  const { stdout } = await project.exits(0, 'run');

  expect(project.launches('reviewer')[0].results.map(({ ok }) => ok)).toEqual([false, false, true, false]);
  expect(project.prompts('builder')[1]).toContain(feedback);
  expect(project.order()).toEqual(['builder 1', 'reviewer 1', 'builder 1', 'reviewer 1']);
  expect(stdout.trimEnd().split('\n').at(-1)).toBe(DONE);
  expect(await project.states()).toEqual(['done']);
  expect(project.marks()).toBe('x');
});
