// Runs the host suite on desktop VS Code, which it downloads. This is the way where there is no code-server.
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { runTests } from '@vscode/test-electron';
import { hostProject, SUITE } from './host/project.mjs';
import { packageExtension } from './support/vsix.mjs';

const home = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), 'editor-')));
try {
  const names = { GIT_AUTHOR_NAME: 'Test', GIT_COMMITTER_NAME: 'Test', EMAIL: 'test@example.com' };
  const { root } = hostProject({ home, env: { ...process.env, ...names } });
  // Inherited from a terminal of the editor, this would make the downloaded one start as Node.
  delete process.env.ELECTRON_RUN_AS_NODE;
  await runTests({
    version: process.env.VSCODE_VERSION ?? 'stable',
    extensionDevelopmentPath: packageExtension().folder,
    extensionTestsPath: SUITE,
    launchArgs: [
      root,
      '--disable-extensions',
      '--disable-workspace-trust',
      `--user-data-dir=${path.join(home, 'data')}`,
    ],
  });
} catch (error) {
  console.error(`The editor's tests did not pass on desktop VS Code: ${error.message ?? error}`);
  process.exitCode = 1;
} finally {
  fs.rmSync(home, { recursive: true, force: true, maxRetries: 5 });
}
