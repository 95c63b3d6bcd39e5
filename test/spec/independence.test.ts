import { expect, test } from 'vitest';
import { locateSpec } from '../../src/spec/find';
import { declaresSubtasks, independenceOf, widthOf } from '../../src/spec/units/independence';
import { parseSpec } from '../../src/spec/parse';
import { unitsOf } from '../../src/spec/units';

const KIRO = '.kiro/specs/shop/tasks.md';
const specOf = (text, file = KIRO) => parseSpec(locateSpec('/nowhere', file), Buffer.from(text));
const graph = (waves) =>
  `\n## Task Dependency Graph\n\n\`\`\`json\n{ "waves": ${waves} }\n\`\`\`\n\n## Notes\n\n[1, 2]\n`;

/** By task: its stage and what it waits for, or "alone". */
function declared(spec) {
  const units = unitsOf(spec, { granularity: declaresSubtasks(spec) ? 'subtask' : 'task', optional: false });
  const describe = (each) => (each ? [each.stage, ...each.after].join(' ') : 'alone');
  return Object.fromEntries(independenceOf(spec, units).map((each, index) => [units[index].name, describe(each)]));
}

const NESTED =
  '- [ ] 1. Cart\n  - [ ] 1.1 Add\n  - [ ] 1.10 Remove\n- [ ] 2. Checkpoint\n- [ ] 3. Till\n  - [ ] 3.1 Open\n  - [ ] 3.2 Close\n';

test('waves of subtasks are followed by subtask, and a task in no wave runs alone', () => {
  const spec = specOf(
    NESTED + graph('[{"id": 0, "tasks": ["1.10", "3.1"]}, {"id": 1, "tasks": ["1.1", "3.2", "9"]},]'),
  );

  expect(declared(spec)).toEqual({ 1.1: '1', '1.10': '0', 2: 'alone', 3.1: '0', 3.2: '1' });
  expect(widthOf(spec)).toBe(2);
});

test('waves may be bare lists of numbers, in which 1.10 is not 1.1', () => {
  expect(declared(specOf(NESTED + graph('[[1.10], [1.1]]')))).toMatchObject({ '1.10': '0', 1.1: '1' });
});

test('waves of whole tasks leave the tasks whole', () => {
  expect(declared(specOf(NESTED + graph('[[1, 3], [2]]')))).toEqual({ 1: '0', 2: '1', 3: '0' });
});

test('the subtasks of a parent that a wave names stay in order', () => {
  expect(declared(specOf(NESTED + graph('[["1.1", "3"]]')))).toMatchObject({ 3.1: '0', 3.2: '0 3.1', '1.10': 'alone' });
});

test.each(['[{"tasks": 7}, null, "x"]', '[[', '['.repeat(50_000)])(
  'a graph that cannot be read declares nothing',
  (waves) => {
    expect(Object.values(declared(specOf(NESTED + graph(waves))))).toEqual(['alone', 'alone', 'alone']);
  },
);

test('[P] tasks go together within a heading, after what they say they depend on', () => {
  const text = [
    '## Phase 1',
    '- [ ] T001 [P] Add the cart',
    '- [ ] T002 [US1] [P] Add the till',
    '- [ ] T003 [P] Join them (depends on T001, T002)',
    '- [ ] T004 Explain what [P] means',
    '- [ ] T005 [P] Add prices',
    '## Phase 2',
    '- [ ] T006 [P] Add tax',
  ].join('\n');

  expect(declared(specOf(text, 'specs/001-shop/tasks.md'))).toEqual({
    T001: '1',
    T002: '1',
    T003: '1 T001 T002',
    T004: 'alone',
    T005: '2',
    T006: '3',
  });
});

test('(P) subtasks go together under one parent', () => {
  const text = '- [ ] 1. Cart\n  - [ ] 1.1 (P) Add\n  - [ ] 1.2 (P) Remove\n- [ ] 2. Till\n  - [ ] 2.1 (P) Open\n';

  expect(declared(specOf(text))).toEqual({ 1.1: '1', 1.2: '1', 2.1: '2' });
});

test('only a story that lists its dependencies is independent', () => {
  const story = (id, dependsOn) => ({ id, title: id, passes: false, dependsOn });
  const userStories = [story('A'), story('B', []), story('C', ['B', 'gone']), story('D', ['A'])];

  expect(declared(specOf(JSON.stringify({ userStories }), 'prd.json'))).toEqual({
    A: 'alone',
    B: '0',
    C: '0 B',
    D: '0 A',
  });
});
