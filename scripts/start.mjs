// `npm start`: installs, builds and opens an editor on the demo project. With no editor, or with `-- --terminal`, the
// same demo runs here.
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { installDependencies, ROOT, runOrExit } from './dependencies.mjs';

const EDITORS = ['code', 'code-insiders', 'codium', 'kiro', 'cursor'];
const ON_MACOS = '/Applications/Visual Studio Code.app/Contents/Resources/app/bin/code';
const CLI = path.join(ROOT, 'dist', 'cli.js');
const TASKS = '.kiro/specs/split-the-bill/tasks.md';

const args = process.argv.slice(2);
if (args.some((arg) => arg !== '--terminal')) {
  console.error('"npm start" takes one option: "npm start -- --terminal" runs the demo with no editor.');
  process.exit(2);
}

installDependencies();
runOrExit(process.execPath, ['scripts/build.mjs']);
// On Windows an editor's command is a batch file, which Node does not start by itself.
const { sync: spawnSync } = (await import('cross-spawn')).default;

if (args.length > 0 || !openEditor()) runOrExit(process.execPath, [CLI, 'demo']);

function openEditor() {
  const editor = canOpenWindow() && [...EDITORS, ON_MACOS].find(isEditor);
  if (!editor) {
    console.log('No desktop editor can be opened from here, so the demo runs in this terminal.\n');
    return false;
  }
  const folder = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), 'ralph-loop-demo-')));
  runOrExit(process.execPath, [CLI, 'demo', '--setup', folder]);
  const launch = ['--new-window', `--extensionDevelopmentPath=${path.resolve(ROOT)}`, folder, path.join(folder, TASKS)];
  if (spawnSync(editor, launch, { stdio: 'inherit' }).status === 0) {
    console.log(`Opened it in ${editor}. Trust the folder, then click "Start Ralph Loop" at the top of tasks.md.`);
    return true;
  }
  fs.rmSync(folder, { recursive: true, force: true });
  console.log(`${editor} did not start, so the demo runs in this terminal.\n`);
  return false;
}

function canOpenWindow() {
  const { DISPLAY, WAYLAND_DISPLAY, SSH_CONNECTION, VSCODE_IPC_HOOK_CLI } = process.env;
  // In the terminal of a remote window, `code` cannot load an extension from a folder.
  if (SSH_CONNECTION || VSCODE_IPC_HOOK_CLI) return false;
  return process.platform !== 'linux' || Boolean(DISPLAY || WAYLAND_DISPLAY);
}

/** VS Code and its forks print a version and then a commit, which another program of the same name does not. */
function isEditor(program) {
  const { stdout } = spawnSync(program, ['--version'], { encoding: 'utf8', timeout: 30_000 });
  return /^\d+\.\d+.*\r?\n[0-9a-f]{40}/m.test(stdout ?? '');
}
