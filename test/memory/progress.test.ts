import { lstatSync, mkdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { entryOf } from '../../src/memory/entry';
import {
  addEntry,
  addLesson,
  correctionText,
  patternText,
  promoteLesson,
  readMemory,
  removeLessons,
} from '../../src/memory/progress';
import { scratchFile } from '../report/folder';
import { markdownSoup, tokensOf } from '../report/hostile';
import { Story } from '../report/story';

const UNIT = '❌ `npm run unit` → ✅ `npm run test:unit` (it was renamed)';
const CENTS = '❌ floats → ✅ cents';
const read = (file: string) => readFileSync(file, 'utf8');
const progress = (content?: string | Buffer) => scratchFile('progress.md', content);
const learn = (file: string, text = UNIT) => addLesson(file, 'shop', { kind: 'correction', text });
const notePattern = (file: string, text: string) => addLesson(file, 'shop', { kind: 'pattern', text });
const entryFor = (story: Story) => entryOf(story.state, 0, { endedAt: story.now, mask: (text) => text });

test('a new file gets corrections, patterns and an entry, each in its place and only once', () => {
  const file = progress();
  const story = new Story(['Add login'])
    .start(1)
    .build('## Done\n\n- Added the form\n- Added a test')
    .learn(UNIT)
    .check();
  notePattern(file, 'Routes live in src/routes');
  learn(file);
  addEntry(file, 'shop', entryFor(story));
  addEntry(file, 'shop', entryFor(story));
  learn(file, CENTS);

  expect(read(file)).toBe(`# Corrections

- ${UNIT}
- ${CENTS}

# Codebase Patterns

- Routes live in src/routes

# Progress Log for spec: shop

## 2026-03-09 - Task 1: Add login

- Done. Added the form. Added a test
- Files changed: \`src/a.ts\`
- Time: 2026-03-09 09:00:00 to 2026-03-09 09:01:10 (1m 10s, 1 attempt)
- Corrections added: ${UNIT}

---
`);
});

test('a correction is not repeated in another case, spacing or quoting', () => {
  const file = progress();
  expect(learn(file)).toBe(true);
  expect(learn(file, '❌ NPM run  unit → ✅ npm run test:unit (It was renamed)')).toBe(false);
  expect(readMemory(file).corrections).toEqual([UNIT]);
});

describe('reading', () => {
  test('a missing file is empty', () => {
    expect(readMemory(progress())).toEqual({ corrections: [], patterns: [] });
  });

  test.each([
    ['a title alone', '# Progress Log for spec: shop\n', [], []],
    [
      'placeholders',
      '# Corrections\n\n(none yet)\n- None\n\n# Codebase Patterns\n_Patterns go here._\n- None (so far)\n',
      [],
      [],
    ],
    [
      'sections at level 2',
      `# Corrections\n* ${CENTS}\n## Codebase Patterns\n**Testing:**\n- Use vitest\n### Style\n1. No default exports\n## Progress Entries\n- Built it\n`,
      [CENTS],
      ['Use vitest', 'No default exports'],
    ],
    [
      'an entry with no title above it',
      `# Codebase Patterns\n- Use vitest\n## 2026-01-02 - 4: Patterns\n- Built it\n- Corrections added:\n  - ${CENTS}\n`,
      [],
      ['Use vitest'],
    ],
    [
      'wrapped and plain lines',
      '# Corrections\n- ❌ floats →\n  ✅ cents\n\nNever touch vendor/\n',
      [CENTS, 'Never touch vendor/'],
      [],
    ],
    ['an unresolved one', '# Corrections\n- ❌ UNRESOLVED: no database\n', ['❌ UNRESOLVED: no database'], []],
    ['a correction under no heading', `My notes\n\n- ${CENTS}\n- buy milk\n`, [CENTS], []],
    [
      'code and comments',
      `# Corrections\n\`\`\`\n# Other\n- ${UNIT}\n\`\`\`\n<!--\n- ${UNIT}\n-->\n- ${CENTS}\n`,
      [CENTS],
      [],
    ],
    [
      'underlined headings',
      `Corrections\n===========\n- ${CENTS}\n\nPatterns\n--------\n- Use vitest\n`,
      [CENTS],
      ['Use vitest'],
    ],
  ])('%s', (_, content, corrections, patterns) => {
    expect(readMemory(progress(content))).toEqual({ corrections, patterns });
  });
});

describe("the person's bytes", () => {
  const OLD = '# Corrections\r\n- Café first\r\n\r\n# Notes\r\nOddly  spaced \r\n';
  const NEW = OLD.replace('first\r\n', `first\r\n- ${UNIT}\r\n`);

  test.each([
    ['UTF-8', (text: string) => Buffer.from(text)],
    ['UTF-8 with a BOM', (text: string) => Buffer.from(`\ufeff${text}`)],
    ['UTF-16 LE', (text: string) => Buffer.from(`\ufeff${text}`, 'utf16le')],
    ['UTF-16 BE', (text: string) => Buffer.from(`\ufeff${text}`, 'utf16le').swap16()],
  ])('are kept in %s with CRLF', (_, encode) => {
    const file = progress(encode(OLD));
    learn(file);
    expect(readFileSync(file)).toEqual(encode(NEW));
    expect(readMemory(file).corrections).toEqual(['Café first', UNIT]);
    removeLessons(file, [UNIT]);
    expect(readFileSync(file)).toEqual(encode(OLD));
  });

  test('are kept in a Windows code page', () => {
    const file = progress(Buffer.from(OLD, 'latin1'));
    learn(file);
    expect(readMemory(file).corrections).toEqual(['Caf\ufffd first', UNIT]);
    removeLessons(file, [UNIT]);
    expect(readFileSync(file)).toEqual(Buffer.from(OLD, 'latin1'));
  });

  test('are kept where lines of several encodings are mixed, and the last has no ending', () => {
    const stored = Buffer.concat([
      Buffer.from('# Notes\n'),
      Buffer.from('From a shell\n', 'utf16le').swap16(),
      Buffer.from(`# Corrections\n- ${CENTS}\n`),
      Buffer.from('- Un café', 'latin1'),
    ]);
    const file = progress(stored);
    learn(file);
    expect(readFileSync(file)).toEqual(Buffer.concat([stored, Buffer.from(`\n- ${UNIT}\n`)]));
    expect(readMemory(file).corrections).toEqual([CENTS, 'Un caf\ufffd', UNIT]);
  });

  test('are kept in UTF-16 that ends in half a character', () => {
    const stored = Buffer.from('\ufeff# Corrections\n- Old!', 'utf16le').subarray(0, -1);
    const file = progress(stored);
    learn(file);
    expect(readMemory(file).corrections).toEqual(['Old!', UNIT]);
  });

  test('are left alone in UTF-16 with no byte order mark, which is refused with the fix', () => {
    const file = progress(Buffer.from(OLD, 'utf16le'));
    expect(() => learn(file)).toThrow(/progress\.md.*UTF-16 without a byte order mark.*Save the file as UTF-8/);
    expect(readFileSync(file)).toEqual(Buffer.from(OLD, 'utf16le'));
  });

  test.skipIf(process.platform === 'win32')('stay behind a symbolic link, even one to a file yet to come', () => {
    const file = progress();
    symlinkSync('shared.md', file);
    learn(file);
    learn(file, CENTS);
    expect(lstatSync(file).isSymbolicLink()).toBe(true);
    expect(readMemory(join(dirname(file), 'shared.md')).corrections).toEqual([UNIT, CENTS]);
  });

  test.each([
    '# Progress Log for spec: shop',
    '---\ntitle: Notes\n---\nA note\n- and a list',
    'A note\n\n## Mine\n- a list\n```\nnever closed',
  ])('are not taken for lessons when sections are added to %j', (content) => {
    const file = progress(content);
    notePattern(file, 'Use vitest');
    learn(file);
    expect(readMemory(file)).toEqual({ corrections: [UNIT], patterns: ['Use vitest'] });
    const mine = content.split('\n').filter(Boolean);
    expect(
      read(file)
        .split('\n')
        .filter((line) => mine.includes(line)),
    ).toEqual(mine);
  });
});

test('a withdrawn correction leaves the entry too, and one that the person deleted never enters it', () => {
  const file = progress();
  learn(file);
  addEntry(file, 'shop', entryFor(new Story(['Add login']).start(1).build().learn(UNIT).learn(CENTS)));
  expect(read(file)).not.toContain('floats');
  removeLessons(file, [UNIT]);
  expect(read(file)).not.toContain('test:unit');
  expect(read(file)).toContain('Task 1: Add login');
});

describe('promoting', () => {
  test('moves lessons into a steering file that is always included', () => {
    const file = progress(`# Corrections\n- ${UNIT}\n- ${CENTS}\n- Keep me\n`);
    const root = dirname(file);
    for (const text of [UNIT, UNIT]) promoteLesson(root, file, text);
    const path = promoteLesson(root, file, CENTS);
    expect(path).toBe(join(root, '.kiro', 'steering', 'lessons.md'));
    expect(read(path)).toBe(`---\ninclusion: always\n---\n\n# Lessons\n\n- ${UNIT}\n- ${CENTS}\n`);
    expect(read(file)).toBe('# Corrections\n- Keep me\n');
  });

  test('passes over a file that the person has made conditional', () => {
    const file = progress(`- ${UNIT}\n`);
    const steering = join(dirname(file), '.kiro', 'steering');
    mkdirSync(steering, { recursive: true });
    writeFileSync(join(steering, 'lessons.md'), '---\ninclusion: manual\n---\n');
    expect(promoteLesson(dirname(file), file, UNIT)).toBe(join(steering, 'lessons-2.md'));
  });
});

describe("an agent's text", () => {
  test('keeps its code spans and its plain signs', () => {
    expect(correctionText({ wrong: '`List<T>`', right: 'a_b && c < d\n[0]', reason: ' ' })).toBe(
      '❌ `List<T>` → ✅ a_b && c < d [0]',
    );
  });

  test('stays live in neither a link nor an address that swallows what guards it', () => {
    for (const text of ['[a](`) <img src=x> `', 'http://a.example/`<img src=x>`', 'http://a.example/<img src=x>']) {
      expect(tokensOf(patternText(text)).map(({ type }) => type)).not.toContain('html_inline');
    }
  });

  test('opens no block, holds no HTML, and is read back as it was written', () => {
    const file = progress();
    fc.assert(
      fc.property(markdownSoup, markdownSoup, markdownSoup, (first, second, third) => {
        writeFileSync(file, '');
        const correction = correctionText({ wrong: first, right: second, reason: third });
        const pattern = patternText(`${first}z`);
        learn(file, correction);
        notePattern(file, pattern);
        const story = new Story([second]).start(1).build(third, { files: [first, second] });
        addEntry(file, first, entryFor(story.learn(correction)));

        expect(readMemory(file)).toEqual({ corrections: [correction], patterns: [pattern] });
        const types = tokensOf(read(file)).map(({ type }) => type);
        const amount = (pattern: RegExp) => types.filter((type) => pattern.test(type)).length;
        expect([/heading_open/, /list_item_open/, /^hr$/, /html|image|fence|quote/].map(amount)).toEqual([4, 6, 1, 0]);
        expect(read(file)).not.toMatch(/^- \[.\]/m);
      }),
      { numRuns: 150 },
    );
  });
});
