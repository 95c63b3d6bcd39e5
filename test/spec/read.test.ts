import { expect, test } from 'vitest';
import { locateSpec } from '../../src/spec/find';
import { parseSpec, readSpec } from '../../src/spec/parse';
import type { Spec } from '../../src/spec/types';
import { folderWith, KIRO, lines, namesOf, refusalOf, specWith } from './project';

function drawn({ tasks }: Spec): string[] {
  const depths = new Map<number | null, number>([[null, -1]]);
  return tasks.map(({ line, parentLine, status, optional, name, title }) => {
    const depth = (depths.get(parentLine) ?? 0) + 1;
    depths.set(line, depth);
    return `${'  '.repeat(depth)}${status}${optional ? '*' : ''} ${name} ${title}`;
  });
}

const warningsOf = ({ warnings }: Spec) => warnings.map(({ line, message }) => `${line}: ${message}`);

test('ids, marks and stars are read in all the ways that people write them', () => {
  const spec = specWith(
    lines(
      '- [-] 1. Cart',
      '* [X] 1.1 Flush with its parent',
      '\t+ [ ]\\* 1.1.1. Escaped star',
      '- [~] 1.2* Star after the id',
      '1. [ ] **Task 2**: Till',
      '- [ ] **3. All bold**',
      '- [ ] 4.10 No parent',
    ),
  );
  expect(drawn(spec)).toEqual([
    'open 1 Cart',
    '  done 1.1 Flush with its parent',
    '    open* 1.1.1 Escaped star',
    '  open* 1.2 Star after the id',
    'open 2 Till',
    'open 3 All bold',
    'open 4.10 No parent',
  ]);
  expect(spec.warnings).toEqual([]);
});

test('a plain list nests by indent, until a line that is not indented, and is named by position', () => {
  const spec = specWith(lines('- [ ] Sweep', '  - [ ] 3 rooms', '', 'Later:', '  - [x] Dust'), 'chores.md');
  expect(drawn(spec)).toEqual(['open #1 Sweep', '  open #2 3 rooms', 'done #3 Dust']);
});

test('fences and comments hide boxes, with a warning, but one that is never closed hides nothing', () => {
  const text = ['~~~', '- [ ] 7. Sample', '~~~', '<!--', '- [ ] 8. Old', '-->', '```', '<!--', '- [ ] 1. Real'];
  const spec = specWith(lines(...text));
  expect(namesOf(spec.tasks)).toBe('1');
  expect(warningsOf(spec)).toEqual([
    '2: Boxes in the code fence that starts on line 1 are not read as tasks.',
    '5: Boxes in the comment that starts on line 4 are not read as tasks.',
  ]);
});

test.each([
  '- [] 2. B',
  '-[ ] 2. B',
  '- [ ]2. B',
  '[ ] 2. B',
  '- [ x] 2. B',
  '## [ ] 2. B',
  '> - [ ] 2. B',
  '• ☐ B',
  '- ⬜ 2. B',
  'b. [ ] B',
  '- **[ ] 2. B**',
  '- ~~[ ] 2. B~~',
  '- [✔\uFE0F] 2. B',
  '- [todo] 2. B',
  '- ( ) 2. B',
  '| [ ] | 2. B |',
  '### Task 2: B [ ]',
  '- [ ] B',
  '\u200B- [ ] 2. B',
  '\u001B[32m- [ ] 2. B',
])('"%s" looks like a task and is not one, so it gets a warning', (line) => {
  const spec = specWith(lines('- [ ] 1. A', line));
  expect([namesOf(spec.tasks), spec.warnings.map((warning) => warning.line)]).toEqual(['1', [2]]);
});

test('a title is one line with no control characters', () => {
  const prd = JSON.stringify({ userStories: [{ title: '\u001B[32mCart\nand\u00A0till\0', passes: false }] });
  expect(specWith(prd, 'prd.json').tasks[0]?.title).toBe('Cart and till');
});

test('links and legends get no warning', () => {
  const prose = [
    '- [x](x.md)',
    '- [P] is parallel',
    '[x]: x.md',
    '- [Story] 3 of them',
    '## The type string[]',
    'a.b[] is a list',
  ];
  expect(specWith(lines('- [ ] 1. A', ...prose)).warnings).toEqual([]);
});

test('a repeated id, an early tick, a rare mark and a reference to nothing each get a warning', () => {
  const tasks = lines('- [x] 1. A', '  - [ ] 1.1 B', '    - _Requirements: 1.1, 1.9, 1.9_', '- [F] 1. C');
  const spec = specWith(tasks, KIRO, { '.kiro/specs/shop/requirements.md': '### Requirement 1\n\n1. It adds up\n' });
  expect(warningsOf(spec)).toEqual([
    '1: Task #1 is ticked but has open subtasks, so it still counts as open.',
    '3: The reference to 1.9 leads to nothing in this spec.',
    '4: The mark [F] is read as open. Only [x] is done.',
    '4: Duplicate id 1: line 1 has it too, so that task is called #1 and this one #3.',
  ]);
});

test('a task file or a document that is not UTF-8 gets a warning with the line and the fix', () => {
  const requirements = { '.kiro/specs/shop/requirements.md': Buffer.from('# Requirements\n', 'utf16le') };
  const spec = specWith(Buffer.from('- [ ] 1. Cart\n- [ ] 2. Café\n', 'latin1'), KIRO, requirements);
  expect(spec.tasks.map(({ title }) => title)).toEqual(['Cart', 'Caf\ufffd']);
  expect(warningsOf(spec)).toEqual([
    expect.stringMatching(/^1: .*requirements\.md, line 1: .*UTF-16 without a byte order mark.*Save the file as UTF-8/),
    expect.stringMatching(/^2: .*not valid UTF-8.*Save the file as UTF-8/),
  ]);
});

test.each([
  ['little-endian', Buffer.from('- [ ] 1. Cart\n', 'utf16le'), 1],
  ['big-endian', Buffer.from('- [ ] 1. Cart\n', 'utf16le').swap16(), 1],
  ['appended to UTF-8', Buffer.concat([Buffer.from('- [ ] 1. Cart\n'), Buffer.from('- [ ] 2. Till\n', 'utf16le')]), 2],
])('UTF-16 with no byte order mark, %s, is refused with the cause and the fix', (_, bytes, line) => {
  expect(refusalOf(() => specWith(bytes))).toMatch(
    new RegExp(`^bad-spec: .*line ${line}: .*UTF-16 without a byte order mark.*Save the file as UTF-8`),
  );
});

test('references in a spec without requirements get one warning between them', () => {
  const spec = specWith(lines('- [ ] 1. A', '  - _Requirements: 1.1, 1.2_', '- [ ] 2. B', '  - _Requirements: 2_'));
  expect(warningsOf(spec)).toEqual(['2: Tasks cite requirements such as 1.1, but the spec has no file of them.']);
});

test('the stories of a prd.json are tasks, and what is odd about them is said', () => {
  const prd = lines(
    '{ "userStories": [',
    '  { "id": "US-1", "title": "Cart",',
    '    "passes": true },',
    '  { "id": 2, "title": "Till", "priority": 5, "passes": "true" },',
    '  { "title": "Door", "priority": 1 }',
    '] }',
  );
  const spec = specWith(prd, 'prd.json');
  expect(drawn(spec)).toEqual(['done US-1 Cart', 'open 2 Till', 'open #3 Door']);
  expect(spec.tasks.map(({ line }) => line)).toEqual([3, 4, 5]);
  expect(warningsOf(spec).join('\n')).toMatch(/^4: .*neither.*\n5: .*no "passes".*.*$/);
});

test.each([
  ['no tasks', KIRO, '# Plan\n\n-[ ] 1. A\n', 'has no tasks. Line 3'],
  ['over 5 MB', KIRO, `- [ ] 1. A\n${'.'.repeat(5 * 1024 * 1024)}`, 'larger than 5 MB'],
  ['deep lists', 'a.md', Array.from({ length: 40 }, (_, n) => `${'  '.repeat(n)}- [ ] A`).join('\n'), 'line 33'],
  ['deep JSON', 'prd.json', '['.repeat(100_000), 'nested more than'],
  ['broken JSON', 'prd.json', '{ "userStories": [\n{ "id": "1" "passes": false }] }', 'line 2'],
  ['its stories under another key', 'prd.json', '{ "stories": [{ "id": "1" }] }', '"userStories"'],
])('a file with %s is refused', (_, file, text, cause) => {
  const refusal = refusalOf(() => specWith(text, file));
  expect(refusal).toMatch(/^bad-spec/);
  expect(refusal).toContain(cause);
});

test('a missing file is refused, while bytes with no tasks can still be parsed', () => {
  const location = locateSpec(folderWith({}), KIRO);
  expect(refusalOf(() => readSpec(location))).toContain('no such file');
  expect(parseSpec(location, Buffer.alloc(0)).tasks).toEqual([]);
});
