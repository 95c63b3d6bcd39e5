import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import type { TaskContext } from '../../src/core/context';
import { contextFor } from '../../src/spec/context';
import { criteriaOf } from '../../src/spec/context/criteria';
import type { Spec } from '../../src/spec/types';
import { unitsOf } from '../../src/spec/units';
import { folderWith, KIRO, lines, specWith } from './project';

function contextOf(spec: Spec, setting: { home?: string; touched?: string[] } = {}): TaskContext {
  const [unit] = unitsOf(spec, { granularity: 'task', optional: false });
  return contextFor(spec, unit!, { home: setting.home, touched: setting.touched ?? [] });
}

const pathsOf = (files: { path: string }[]) => files.map((file) => file.path);

const DOCUMENTS = {
  '.kiro/specs/shop/requirements.md': lines(
    '### Requirement 1: Cart',
    '1. A remark',
    '#### Acceptance Criteria',
    '1. It lists items',
    '2. It adds up',
    '   - in cents',
    '3. It rounds',
    '### 要件 2',
    '1. It prints',
    '1. It beeps',
    '## Qualities',
    '- **NFR-001**: It is quick',
  ),
  '.kiro/specs/shop/design.md': lines('## 9. Layout', '### Property 1: Order', 'Order changes no sum.'),
};

test.each([
  ['_Requirements: 1.1, 2.2_', '1.1, 2.2'],
  ['**Validates: Requirements 1.2**', '1.2'],
  ['**Valide : Requirements 1.2**', '1.2'],
  ['_需求: 1.1、2.1_', '1.1, 2.1'],
  ['**验证**: Requirement 2', '2'],
  ['Requirements: 1.1–1.3', '1.1, 1.2, 1.3'],
  ['_Requirements: 1.3-2.1_', '1.3, 2.1'],
  ['_Requirements: 1.2-3_', '1.2, 1.3'],
  ['Requirements: R1.1, FR-2.1, NFR-1', '1.1, 2.1, NFR-001'],
  ['_Requirements: 1.1 (within 2 seconds, 3 at most), from the review_', '1.1'],
  ['**Requirements:** 2.1 | **Design:** §9, Property 1', '2.1, Property 1'],
  ['Mind NFR-001, and use UTF-16 and SHA-256', 'NFR-001'],
])('"%s" cites %s', (detail, ids) => {
  const spec = specWith(lines('- [ ] 1. Cart', `  - ${detail}`), KIRO, DOCUMENTS);
  const { cited, unresolved } = contextOf(spec);
  expect([cited.map(({ id }) => id).join(', '), unresolved, spec.warnings]).toEqual([ids, [], []]);
});

const SHARED = lines(
  '- [ ] 1. Cart',
  '  - [ ] 1.1 Sum',
  '    - _Requirements: 1.2, 9_',
  '  - _Requirements: All_',
  '- [x] 2. Till',
  '  - _Requirements: 1.2_',
  '- [ ] 3. Door',
  '  - _Requirements: 1_',
);

test('a criterion is quoted in full with the other open tasks that cite it, and "All" is only named', () => {
  const file = '.kiro/specs/shop/requirements.md';
  expect(contextOf(specWith(SHARED, KIRO, DOCUMENTS))).toMatchObject({
    cited: [{ id: '1.2', path: file, text: 'It adds up\n   - in cents', alsoCitedBy: ['3'] }],
    citesAll: file,
    unresolved: ['9'],
  });
});

test('the trace shows which tasks cite each criterion, and which criteria none cites', () => {
  const trace = criteriaOf(specWith(SHARED, KIRO, DOCUMENTS)).map(({ id, citedBy }) => `${id}:${citedBy.join()}`);
  expect(trace).toEqual(['1.1:3', '1.2:1.1,2,3', '1.3:3', '2.1:', '2.2:', 'NFR-001:']);
});

test("a bugfix's clauses carry their own numbers", () => {
  const bugfix = lines('### Expected Behavior', '', '2.1 It rounds', 'only once', '', '2.2 It logs', '', 'A remark');
  const spec = specWith('- [ ] 1. Fix\n  - _Requirements: 2_\n', KIRO, { '.kiro/specs/shop/bugfix.md': bugfix });
  expect(contextOf(spec).cited.map(({ text }) => text)).toEqual(['2.1 It rounds\nonly once', '2.2 It logs']);
});

test('steering follows its inclusion mode, and the project outranks the home folder', () => {
  const steering = (header: string) => `---\r\n${header}\r\n---\r\nA rule.`;
  const home = folderWith({ '.kiro/steering/tech.md': 'Euros.', '.kiro/steering/mine.md': 'Be brief.' });
  const spec = specWith('- [ ] 1. Edit db/cart.sql as in #release\n', KIRO, {
    '.kiro/steering/tech.md': 'Cents.',
    '.kiro/steering/python.md': steering('inclusion: fileMatch\nfileMatchPattern: *.py'),
    '.kiro/steering/sql.md': steering('inclusion: fileMatch\nfileMatchPattern: ["db/*.{sql,ddl}"]'),
    '.kiro/steering/css.md': steering('inclusion: fileMatch\nfileMatchPattern: "**/*.css"'),
    '.kiro/steering/release.md': steering('inclusion: manual'),
    '.kiro/steering/party.md': steering('inclusion: manual'),
    '.kiro/steering/api.md': steering('inclusion: auto\ndescription: Routes'),
    'README.md': '# Shop',
    'docs/cart.md': '# Cart',
  });
  const context = contextOf(spec, { home, touched: ['src/cart.py'] });
  expect(context.steering.map(({ path: file, text, always }) => [path.basename(file), text, always])).toEqual([
    ['python.md', 'A rule.', false],
    ['release.md', 'A rule.', false],
    ['sql.md', 'A rule.', false],
    ['tech.md', 'Cents.', true],
    ['mine.md', 'Be brief.', true],
  ]);
  expect(pathsOf(context.reading)).toEqual([
    '.kiro/steering/api.md',
    '.kiro/steering/css.md',
    KIRO,
    'README.md',
    'docs',
  ]);
});

test.skipIf(process.platform === 'win32')('file references are followed once, and never out of the repository', () => {
  const outside = path.join(folderWith({ 'diary.md': 'Private.' }), 'diary.md');
  const spec = specWith('- [ ] 1. Cart\n', KIRO, {
    '.kiro/steering/tech.md': `#[[file:api.md]] #[[file:../../db.md]] #[[file:${outside}]] #[[file:link.md]]`,
    'api.md': 'Routes. #[[file:db.md]]',
    'db.md': 'Tables. #[[file:api.md]]',
  });
  for (const link of ['link.md', '.kiro/steering/link.md'])
    fs.symlinkSync(outside, path.join(spec.location.root, link));
  const { steering, unresolved } = contextOf(spec);
  expect(pathsOf(steering)).toEqual(['.kiro/steering/tech.md', 'api.md', 'db.md']);
  expect(unresolved).toEqual([`#[[file:${outside}]]`, '#[[file:link.md]]']);
});

test("a package's spec gets the package's steering and the root's", () => {
  const spec = specWith('- [ ] 1. Cart\n', `api/${KIRO}`, {
    'api/.kiro/steering/go.md': '---\ninclusion: fileMatch\nfileMatchPattern: cmd/*.go\n---\nGo.',
    '.kiro/steering/tech.md': 'Cents.',
  });
  expect(contextOf(spec, { touched: ['api/cmd/main.go'] }).steering.map(({ text }) => text)).toEqual(['Go.', 'Cents.']);
});

test('a Spec Kit task gets the constitution, the plan, its user story and its requirements', () => {
  const spec = specWith('- [ ] T001 [P] [US1] Add the cart (FR-001)\n', 'specs/001-shop/tasks.md', {
    '.specify/memory/constitution.md': 'Tests first.',
    'specs/001-shop/plan.md': 'One module.',
    'specs/001-shop/spec.md': lines('### User Story 1 - Buy', 'I pay.', '## Needs', '- **FR-001**: Sums', '- Other'),
  });
  const { steering, cited } = contextOf(spec);
  expect(steering.map(({ text }) => text)).toEqual(['Tests first.', 'One module.']);
  expect(cited.map(({ text }) => text)).toEqual(['### User Story 1 - Buy\nI pay.', '**FR-001**: Sums']);
});

test('an OpenSpec task gets the proposal and the deltas, and cites a requirement by its name', () => {
  const spec = specWith('- [ ] 1.1 Build the running total\n', 'openspec/changes/cart/tasks.md', {
    'openspec/changes/cart/proposal.md': 'Buyers want it.',
    'openspec/changes/cart/specs/cart/spec.md': '### Requirement: Running total\nIt is always shown.\n',
  });
  expect(contextOf(spec).steering.map((file) => path.basename(file.path))).toEqual(['proposal.md', 'spec.md']);
  expect(criteriaOf(spec)).toMatchObject([{ id: 'Running total', citedBy: ['1.1'] }]);
});
