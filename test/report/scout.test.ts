import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import type { Candidate } from '../../src/core/scout/types';
import { createMask } from '../../src/text/mask';
import { reportOf } from '../../src/report/model';
import { candidateBox, checklistHead, deferredSpec } from '../../src/report/scout-checklist';
import { scoutMarkdown } from '../../src/report/scout-markdown';

import { parseSpec } from '../../src/spec/parse';
import { markdownSoup, tokensOf } from './hostile';
import { scoutRunThatSays, scoutStory } from './samples';
import { RED, Story } from './story';
import { renderMarkdown, renderSummary } from './render';

test('the Scout, the Planner and the Critic count in the time and in the cost', () => {
  const { timeline, totals, spend, scout, tasks } = reportOf(scoutRunThatSays('Words'));
  expect(timeline.map(({ phase }) => phase).join(' ')).toBe('checks scout planner builder checks review checks critic');
  expect(totals).toMatchObject({ wallMs: 200_000, elapsedMs: 90_000, mostAtOnce: 1 });
  expect(spend).toMatchObject({ total: { costUsd: 2.25, runs: 5 }, critic: { costUsd: 0.25 } });
  expect(scout).toMatchObject({ goal: 'Words', criticVerdict: 'approved', deferred: 1, spend: { costUsd: 0.75 } });
  expect(tasks[0]?.attempts[0]?.plan).toEqual({ target: 'Words', verify: 'Words' });
});

describe.each([renderSummary, renderMarkdown])('%o', (render) => {
  test('has the goal and the five outputs in order, and no requirements', () => {
    const output = render(scoutRunThatSays('Words'));
    expect(output).toMatch(
      /Goal[^]*Words[^]*Scout findings[^]*HIGH action candidates[^]*Loop iteration log[^]*Verification evidence[^]*Next action/,
    );
    expect(output).toMatch(/Complete[^]*The Critic approves\. 1 candidate is deferred\./);
    expect(output).not.toContain('Requirements');
  });

  test('is not complete before the Critic approves, though every box is ticked', () => {
    const story = scoutStory('Words').end('limit', 'The money ran out.');
    expect(render(story.input())).toContain('The Critic has not approved yet.');
    expect(render(story.input())).not.toContain('Complete');

    story.run().consult('critic', {
      type: 'verdict',
      task: null,
      force: false,
      by: 'critic',
      approved: false,
      feedback: 'No test.',
    });
    expect(render(story.input({ live: true }))).toContain('The Critic objected');
    expect(reportOf(story.input()).timeline.at(-1)).toMatchObject({ phase: 'critic', failed: true });
  });

  test('says that there was nothing to do, and shows what finding that out cost', () => {
    const story = new Story([]).emit({ type: 'scout-opened', goal: 'Words' });
    story.consult('scout', { type: 'findings-reported', summary: 'All is well.', candidates: [] });
    story.emit({ type: 'candidates-chosen', positions: [], by: 'rule', isOrdered: false });
    const output = render(story.end('idle', 'The Scout found nothing HIGH.').input());
    expect(output).toMatch(/Nothing to do[^]*Nothing was changed\.[^]*\$0\.25/);
    expect(output).not.toMatch(/Continue|NaN|undefined/);
  });
});

const reportMd = (text: string, mask = (each: string) => each) =>
  scoutMarkdown(reportOf({ ...scoutRunThatSays(text), mask }).scout!);
const checklist = (text: string) => checklistHead(text) + candidateBox(1, text, false) + candidateBox(2, text, false);
const deferred = (text: string) => {
  const candidate: Candidate = { title: text, evidence: text, priority: 'LOW', blocking: false, source: 'scout' };
  return deferredSpec('later', text, [candidate, candidate])['tasks.md'];
};

test.each([reportMd, checklist, deferred])('hostile text opens no block, and is no HTML or image: %o', (write) => {
  const structureOf = (text: string) =>
    tokensOf(write(text))
      // A renderer may link a bare address, which then shows where it leads.
      .filter(({ type, markup }) => markup !== 'linkify' && !/^(?:text|code_inline|em_|strong_|s_)/.test(type))
      .map(({ type }) => type);
  const expected = structureOf('plain');
  fc.assert(
    fc.property(markdownSoup, (soup) => {
      expect(structureOf(`${soup}z`)).toEqual(expected);
    }),
    { numRuns: 200 },
  );
});

test.each([checklist, deferred])('hostile text adds, hides, ticks and renumbers no task: %o', (write) => {
  const location = { root: '/shop', path: '.kiro/specs/later/tasks.md', name: 'later', format: 'kiro' } as const;
  fc.assert(
    fc.property(markdownSoup, (soup) => {
      const { tasks } = parseSpec(location, Buffer.from(write(`${soup}z`)));
      expect(tasks).toMatchObject(['1', '2'].map((id) => ({ id, status: 'open', optional: false })));
    }),
    { numRuns: 500, examples: [['* '], ['\n- [x] 3. '], ['\n```\n'], ['<!--'], ['1 ']] },
  );
});

describe('report.md', () => {
  const mask = createMask({ root: '/home/ada/shop', home: '/home/ada', env: { API_KEY: 'hunter2000' } });

  test('holds no secret, no home path and no claim of being done', () => {
    const markdown = reportMd('hunter\u001b[1m2000 /home/ada/notes `<promise>DO\u0000NE</promise>`', mask);
    expect(markdown).toContain('[masked] ~/notes');
    expect(markdown).not.toMatch(/hunter|\/home\/ada|<promise>/);
  });

  test("shows no part of a key in a check's output that it cuts short", () => {
    const output = `-----BEGIN PRIVATE KEY-----\n${'c2VjcmV0c2VjcmV0c2VjcmV0\n'.repeat(30)}-----END PRIVATE KEY-----`;
    const story = scoutStory('Words').check([{ ...RED, output }], 'final');
    const markdown = scoutMarkdown(reportOf(story.input({ mask })).scout!);
    expect(markdown).toContain('[masked]');
    expect(markdown).not.toContain('c2VjcmV0');
  });
});
