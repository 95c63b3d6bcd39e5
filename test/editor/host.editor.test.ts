// The suite that desktop.mjs runs on desktop VS Code, here on code-server, so that it cannot rot unseen.
import { format } from 'node:util';
import { expect, onTestFinished, test } from 'vitest';
import { hostProject, SUITE } from './host/project.mjs';
import { startServer } from './support/server.mjs';
import { packageExtension } from './support/vsix.mjs';

test('the host suite passes', async () => {
  const { folder } = packageExtension();
  const server = await startServer();
  onTestFinished(server.close);
  const page = await server.context.newPage();
  const lines: string[] = [];
  let onExit: (code: number) => void;
  const exit = new Promise<number>((resolve) => (onExit = resolve));
  // The workbench calls these two, where they exist, during a run of an extension's tests.
  await page.exposeFunction('codeAutomationLog', (_level: string, args: unknown[]) => lines.push(format(...args)));
  await page.exposeFunction('codeAutomationExit', (code: number) => onExit(code));
  const remote = (file: string): string => `vscode-remote://${server.address}${encodeURI(file)}`;
  const payload = JSON.stringify([
    ['extensionDevelopmentPath', remote(folder)],
    ['extensionTestsPath', remote(SUITE)],
  ]);

  await page.goto(`http://${server.address}/?${new URLSearchParams({ folder: hostProject(server).root, payload })}`);

  expect(await exit, lines.join('\n')).toBe(0);
  expect(lines.join('\n')).toContain('5 passing');
});
