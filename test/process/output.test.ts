import fs from 'node:fs';
import path from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { LineSplitter } from '../../src/process/lines';
import { CappedLog } from '../../src/process/log';
import { printable } from '../../src/text/sanitise';
import { folderWith } from './folders';

function linesOf(text: string, cuts: number[], limit?: number) {
  const lines: string[] = [];
  const splitter = new LineSplitter((line) => lines.push(line), limit);
  const bytes = Buffer.from(text);
  [0, ...cuts.sort((a, b) => a - b)].forEach((from, index) => splitter.push(bytes.subarray(from, cuts[index])));
  splitter.end();
  return lines;
}

test('lines are the same wherever the chunks are cut', () => {
  fc.assert(
    fc.property(fc.array(fc.nat(40)), (cuts) => {
      expect(linesOf('né\r\n\n😀 日本\na\rb\r\nlast', cuts)).toEqual(['né', '', '😀 日本', 'a\rb', 'last']);
      expect(linesOf('abcd😀 and more\nnext\n', cuts, 6)).toEqual(['abcd', 'next']);
    }),
  );
});

test('text cannot steer a terminal', () => {
  expect(printable('\x1b]0;title\x07\x1b[38:2:1:2:3mred\x1b[0m\ta\rb\x08\x00\u202e\né')).toBe('red\ta\nb\né');
});

test('a small log can be read as it grows, and its excerpt is clean', () => {
  const file = path.join(folderWith(), 'logs/check.log');
  const log = new CappedLog(file);
  log.write('10%\r50%\r100%\r\n');
  expect(fs.readFileSync(file, 'utf8')).toBe('10%\r50%\r100%\r\n');
  log.write(Buffer.from('\x1b[31mFAIL\x1b[0m é\n'));
  log.close();
  expect(log.excerpt(100)).toBe('100%\nFAIL é');
});

test('a large log keeps its start and its end, and says how much is left out', () => {
  const file = path.join(folderWith(), 'check.log');
  const log = new CappedLog(file);
  const parts = Array.from({ length: 150 }, (_, index) => `${index} `.repeat(20_011));
  parts.push('x'.repeat(5_000_000), 'the end');
  for (const part of parts) log.write(part);
  log.close();
  const whole = parts.join('');
  const [start, count, end] = fs.readFileSync(file, 'utf8').split(/\n\[… (\d+) bytes left out …\]\n/);
  expect([whole.startsWith(start!), whole.endsWith(end!)]).toEqual([true, true]);
  expect(start!.length + Number(count) + end!.length).toBe(whole.length);
  expect(fs.statSync(file).size).toBeLessThan(4_000_000);
  expect(log.excerpt(200)).toMatch(/^0 0 .*\n\[… left out …\]\nx+the end$/);
  for (const limit of [0, 5, 200]) expect(log.excerpt(limit).length).toBeLessThanOrEqual(limit);
});

test('a log that cannot be written throws only when it is closed', () => {
  const log = new CappedLog(path.join(folderWith({ file: '' }), 'file/check.log'));
  log.write('still in the excerpt');
  expect(log.excerpt(100)).toBe('still in the excerpt');
  expect(() => log.close()).toThrow(/EEXIST|ENOTDIR/);
});
