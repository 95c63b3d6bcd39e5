import { expect, test } from 'vitest';
import { readConfig } from '../../src/store/config';
import { readText } from '../../src/text/decode';
import { folderWith, refusalOf } from '../spec/project';

const TEXT = 'First\r\nGröße 🛒 \ufffd';
const read = (bytes: Buffer) => readText(`${folderWith({ 'a.txt': bytes })}/a.txt`);

test.each([
  ['UTF-8', Buffer.from(TEXT)],
  ['UTF-8 with a BOM', Buffer.from(`\ufeff${TEXT}`)],
  ['UTF-16 LE with a BOM', Buffer.from(`\ufeff${TEXT}`, 'utf16le')],
  ['UTF-16 BE with a BOM', Buffer.from(`\ufeff${TEXT}`, 'utf16le').swap16()],
])('%s is read', (_, bytes) => {
  expect(read(bytes)).toBe(TEXT);
});

test.each([
  ['a Windows code page', Buffer.from(TEXT, 'latin1'), /^line 2: .*not valid UTF-8.*Save the file as UTF-8/],
  ['UTF-16 with no BOM', Buffer.from(TEXT, 'utf16le'), /^line 1: .*UTF-16 without a byte order mark.*Save the file/],
])('%s is refused with the line, the cause and the fix', (_, bytes, message) => {
  expect(() => read(bytes)).toThrow(message);
});

test('the config is read in UTF-16, and refused where a command would lose a letter', () => {
  const config = '{\n"checks": ["make größe"] }';
  const configIn = (bytes: Buffer) => readConfig(folderWith({ '.ralph-loop.json': bytes }));
  expect(configIn(Buffer.from(`\ufeff${config}`, 'utf16le'))).toEqual({ checks: ['make größe'] });
  expect(configIn(Buffer.from('// Größe\n{ "jobs": 2 }', 'latin1'))).toEqual({ jobs: 2 });
  expect(refusalOf(() => configIn(Buffer.from(config, 'latin1')))).toMatch(/^bad-config: .*line 2: .*not valid UTF-8/);
});
