import fs from 'node:fs';
import path from 'node:path';
import fc from 'fast-check';
import { expect, onTestFinished, test, vi } from 'vitest';
import { locateSpec } from '../../src/spec/find';
import { parseSpec, readSpec } from '../../src/spec/parse';
import { boxesToTick, restoreMarks, withMarks, withoutMarks, writeMarks } from '../../src/spec/write/tick';
import type { Spec } from '../../src/spec/types';
import { fileOf, folderWith, KIRO, lines, namesOf, pick, refusalOf, specWith } from './project';

const onDisk = (spec: Spec) => fs.readFileSync(fileOf(spec), 'utf8');

const CART = lines('- [ ] 1. Cart', '  - [x] 1.1 Add', '  - [ ] 1.2 Round', '  - [ ] 1.3 Ship', '  - [ ]* 1.4 Test');

test('a parent is ticked with its last required leaf, and stays open over one that was handed back', () => {
  const spec = specWith(CART);
  const ticked = (parts: string[], except: string[] = []) =>
    namesOf(boxesToTick(spec, pick(spec, ...parts), pick(spec, ...except)));
  expect(ticked(['1.2'])).toBe('1.2');
  expect(ticked(['1.2', '1.3'])).toBe('1 1.2 1.3');
  expect(ticked(['1', '1.2', '1.3'], ['1.3'])).toBe('1.2');
  expect(ticked(['1', '1.2', '1.3'], ['1'])).toBe('');
});

const ENCODINGS: ((text: string) => Buffer)[] = [
  (text) => Buffer.from(text),
  (text) => Buffer.from(`\uFEFF${text}`),
  (text) => Buffer.from(`\uFEFF${text}`, 'utf16le'),
  (text) => Buffer.from(`\uFEFF${text}`, 'utf16le').swap16(),
  (text) => Buffer.from(text, 'latin1'),
  // Valid and invalid sequences stand side by side: a cut-off character, a real U+FFFD and a stray continuation byte.
  (text) =>
    Buffer.from(Buffer.from(`\uFEFF${text}`).toString('latin1').replaceAll('a', '\xf0\x9f\xef\xbf\xbd\x80'), 'latin1'),
];

test('ticking any task of any file changes its mark and no other byte', () => {
  const row = fc.record({
    before: fc.constantFrom('- ', '  * ', '\t+ ', '12. ', '    1) '),
    mark: fc.constantFrom(' ', '-', '~', 'x', 'X'),
    title: fc.constantFrom('Café [ ] au lait', '2.1 買い物 🛒', '**T001** “Till”  ', '3. Same', '3. Same'),
    after: fc.constantFrom('\n', '\r\n', '\r', '\n\n## Next\r\n', '\n```\n- [ ] 9. Sample\n```\n'),
  });
  const location = locateSpec(folderWith({}), 'chores.md');
  const file = fc.tuple(fc.array(row, { minLength: 1 }), fc.constantFrom(...ENCODINGS), fc.boolean(), fc.nat());
  const property = fc.property(file, ([rows, encode, trimmed, choice]) => {
    const write = (marks: string[]) => {
      const text = rows.map(({ before, title, after }, n) => `${before}[${marks[n]}] ${title}${after}`).join('');
      return encode(trimmed ? text.trimEnd() : text);
    };
    const marks = rows.map(({ mark }) => mark);
    const index = choice % rows.length;
    const tick = marks[index] === 'x' || !marks.includes('X') ? 'x' : 'X';
    const spec = parseSpec(location, write(marks));

    const ticked = withMarks(spec, spec.tasks.slice(index, index + 1), 'done');

    expect(ticked).toEqual(write(marks.with(index, tick)));
    expect(withoutMarks(location, ticked)).toBe(withoutMarks(location, spec.bytes));
  });
  fc.assert(property, { seed: 1, numRuns: 200 });
});

test('a story is ticked and opened in place, and one without "passes" gains it', () => {
  const prd =
    '{"userStories": [\n\t{ "id": "A", "notes": "\\"passes\\": false", "passes" : false },\n\t{ "id": "B" }]}';
  const spec = specWith(prd, 'prd.json');
  writeMarks(spec, spec.tasks, 'done');
  expect(onDisk(spec)).toBe(prd.replace(' : false', ' : true').replace('{ "id": "B"', '{ "passes": true, "id": "B"'));
  expect(withoutMarks(spec.location, fs.readFileSync(fileOf(spec)))).toContain('"passes" : false');
  writeMarks(spec, spec.tasks, 'open');
  expect(readSpec(spec.location).tasks.map(({ status }) => status)).toEqual(['open', 'open']);
});

test('a story in a Windows code page is ticked in place', () => {
  const prd = (passes: boolean) => Buffer.from(`{"userStories": [{"id": "Größe", "passes":${passes}}]}`, 'latin1');
  const spec = specWith(prd(false), 'prd.json');
  writeMarks(spec, spec.tasks, 'done');
  expect(fs.readFileSync(fileOf(spec))).toEqual(prd(true));
});

test('a tick follows its task through an edit that was saved in the meantime', () => {
  const spec = specWith(lines('- [ ] 1. Cart', '- [ ] 2. Till'));
  fs.writeFileSync(fileOf(spec), lines('- [ ] 1. Door', '- [ ] 2. Cart', '- [ ] 3. Till'));
  writeMarks(spec, pick(spec, '1'), 'done');
  expect(onDisk(spec)).toBe(lines('- [ ] 1. Door', '- [x] 2. Cart', '- [ ] 3. Till'));
});

test('a task without an id that was deleted passes its tick to no other', () => {
  const spec = specWith(lines('- [ ] Sweep', '- [ ] Dust'), 'chores.md');
  fs.writeFileSync(fileOf(spec), lines('- [ ] Dust'));
  writeMarks(spec, pick(spec, '#1'), 'done');
  writeMarks(readSpec(spec.location), pick(spec, '#1'), 'done');
  expect(onDisk(spec)).toBe(lines('- [ ] Dust'));
});

test.skipIf(process.platform === 'win32')('a symlink and the mode of its file outlast a tick', () => {
  const root = folderWith({ 'real.md': '- [ ] Sweep\n' });
  fs.chmodSync(path.join(root, 'real.md'), 0o666);
  fs.symlinkSync('real.md', path.join(root, 'link.md'));
  const spec = readSpec(locateSpec(root, 'link.md'));
  writeMarks(spec, spec.tasks, 'done');
  expect(fs.readlinkSync(fileOf(spec))).toBe('real.md');
  expect([onDisk(spec), fs.statSync(fileOf(spec)).mode & 0o777]).toEqual(['- [x] Sweep\n', 0o666]);
});

test('a full disk leaves the file whole and nothing beside it', () => {
  const spec = specWith(CART);
  const sync = vi.spyOn(fs, 'fsyncSync').mockImplementation(() => {
    throw new Error('ENOSPC: no space left on device');
  });
  onTestFinished(() => sync.mockRestore());
  expect(refusalOf(() => writeMarks(spec, spec.tasks, 'done'))).toMatch(/^write-failed.*ENOSPC/);
  expect([onDisk(spec), fs.readdirSync(path.dirname(fileOf(spec)))]).toEqual([CART, ['tasks.md']]);
});

test("an agent's marks are put back, and its other edits kept", () => {
  const spec = specWith(lines('- [-] 1. Cart', '- [X] 2. Till', '- [ ] 3. Door'));
  fs.writeFileSync(fileOf(spec), lines('A note', '- [x] 9. New', '- [x] 1. Cart', '- [ ] 2. Till', '- [ ] 3. Gate'));
  expect(namesOf(restoreMarks(spec.location, spec.bytes))).toBe('9 1 2');
  expect(onDisk(spec)).toBe(lines('A note', '- [ ] 9. New', '- [-] 1. Cart', '- [X] 2. Till', '- [ ] 3. Gate'));
});

test('a mark is put back even in a prd.json that the agent broke', () => {
  const spec = specWith('{"userStories": [{"id": "A", "passes": false}]}', 'prd.json');
  fs.writeFileSync(fileOf(spec), '{"userStories": [{"id": "A", "passes": true}]');
  expect(namesOf(restoreMarks(spec.location, spec.bytes))).toBe('A');
  expect(onDisk(spec)).toContain('"passes": false');
});

test('a task file that was deleted with its folder comes back whole', () => {
  const spec = specWith(CART, KIRO);
  fs.rmSync(path.join(spec.location.root, '.kiro'), { recursive: true });
  restoreMarks(spec.location, spec.bytes);
  expect(onDisk(spec)).toBe(CART);
});
