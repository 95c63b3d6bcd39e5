import path from 'node:path';
import { afterAll, expect, test, vi } from 'vitest';
import { folderWith } from './folders';

// `which` reads the platform once, when it is loaded, so these tests have a file of their own.
const { platform } = process;
Object.defineProperty(process, 'platform', { value: 'win32' });
afterAll(() => void Object.defineProperty(process, 'platform', { value: platform }));
const { findProgram } = await import('../../src/process/find-program');

test.each(['tool', 'tool.cmd'])('%s is the shim on PATH, not the shell script beside it or a local file', (name) => {
  const cwd = folderWith({ 'npm.d/tool': '#!', 'npm.d/tool.cmd': '', 'tool.cmd': '' });
  const env = { Path: `missing${path.delimiter}"${cwd}/npm.d"`, PATHEXT: `.EXE${path.delimiter}.CMD;` };
  const spy = vi.spyOn(process, 'cwd').mockReturnValue(cwd);
  const found = findProgram(name, { cwd, env });
  spy.mockRestore();
  expect(found?.toLowerCase()).toBe(path.join(cwd, 'npm.d', 'tool.cmd').toLowerCase());
});
