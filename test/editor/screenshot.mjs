// Takes the README's picture: the demo's last task, awaiting review beside its diff. Run: node test/editor/screenshot.mjs
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { ROOT } from '../../scripts/dependencies.mjs';
import { startServer } from './support/server.mjs';
import { packageExtension } from './support/vsix.mjs';
import { EditorWindow } from './support/window.mjs';

const { vsix, folder } = packageExtension();
const settings = {
  'editor.fontFamily': "'JetBrains Mono', monospace",
  'editor.fontSize': 13,
  'diffEditor.renderSideBySide': false,
  'editor.scrollbar.horizontal': 'hidden',
  'ralphLoop.notifications': 'off',
  'terminal.integrated.fontSize': 12,
  // This scrolls an earlier line out of view, whose emoji need a font that a headless machine lacks.
  'terminal.integrated.lineHeight': 1.3,
};
const server = await startServer({ vsix, settings, scale: 1.5 });
try {
  const root = path.join(server.home, 'split-the-bill');
  const cli = (cwd, ...args) =>
    execFileSync(process.execPath, [path.join(folder, 'dist/cli.js'), ...args], { cwd, env: server.env });
  cli(server.home, 'demo', '--setup', root);
  cli(root, 'run', '--until', '2');
  const config = path.join(root, '.ralph-loop.json');
  fs.writeFileSync(config, JSON.stringify({ ...JSON.parse(fs.readFileSync(config, 'utf8')), mode: 'manual' }));

  const window = await EditorWindow.open(server, root);
  await window.showPanel();
  await window.setSidebarWidth(400);
  await window.button('Start Ralph Loop').click();
  await window.button('Approve').waitFor();
  await window
    .row(/^Attempt 2/)
    .locator('.twisty')
    .click();
  await window.button('Since last attempt').click();
  await window.button(/^src\/receipt.js, modified/).click();
  await window.page.locator('.monaco-diff-editor .line-insert').first().waitFor();
  await window.page.locator('.editor.modified .view-line .mtk8, .editor.modified .view-line .mtk9').first().waitFor();
  await window.page.mouse.move(700, 500);
  const analysis = window.page.locator('.statusbar-item', { hasText: 'Analyzing' });
  await analysis.waitFor();
  await analysis.waitFor({ state: 'hidden' });
  await window.page.screenshot({ path: path.join(ROOT, 'media/screenshot.png') });
} finally {
  await server.close();
}
