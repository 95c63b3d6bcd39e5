// Runs inside the extension host of any VS Code, where there is no page to click on: it uses commands alone.
const assert = require('node:assert/strict');
const fs = require('node:fs');
const path = require('node:path');
const Mocha = require('mocha');
const vscode = require('vscode');

const root = vscode.workspace.workspaceFolders[0].uri.fsPath;
const tasks = vscode.Uri.file(path.join(root, '.kiro/specs/greeting/tasks.md'));
const run = (command, ...args) => vscode.commands.executeCommand(command, ...args);

async function until(check) {
  const support = await import('../support/until.mjs');
  return support.until(check);
}

async function lensTitles() {
  await vscode.workspace.openTextDocument(tasks);
  return (await run('vscode.executeCodeLensProvider', tasks)).map(({ command }) => command.title).join('\n');
}

const TESTS = {
  async 'every command of the manifest exists'() {
    const extension = vscode.extensions.getExtension('ralph-loop.ralph-loop');
    await extension.activate();
    const known = await vscode.commands.getCommands();
    const missing = extension.packageJSON.contributes.commands.filter(({ command }) => !known.includes(command));
    assert.deepEqual(missing, []);
  },

  async 'the task file has a code lens to start, and its warnings are diagnostics'() {
    await until(async () => (await lensTitles()).includes('Start Ralph Loop'));
    const [warning] = await until(
      () => vscode.languages.getDiagnostics(tasks).length && vscode.languages.getDiagnostics(tasks),
    );
    assert.match(warning.message, /9\.9/);
  },

  async 'Start Ralph Loop runs in a terminal until the task awaits review'() {
    await Promise.all([run('ralphLoop.start', tasks), run('ralphLoop.start', tasks)]);
    await until(async () => (await lensTitles()).includes('Needs review'));
    assert.deepEqual(
      vscode.window.terminals.map(({ name }) => name),
      ['Ralph Loop: greeting'],
    );
  },

  async "the task's change opens as documents"() {
    await run('ralphLoop.openChanges');
    const document = await until(() => vscode.workspace.textDocuments.find(({ uri }) => uri.scheme === 'ralph-loop'));
    assert.equal(document.getText(), 'Attempt 1\n');
  },

  async 'Approve ticks the task'() {
    await run('ralphLoop.approve');
    await until(async () => (await lensTitles()).includes('Complete'));
    assert.match(fs.readFileSync(tasks.fsPath, 'utf8'), /^- \[x\] 1\. Greet/);
  },
};

exports.run = () => {
  const mocha = new Mocha({ timeout: 90_000, color: false });
  for (const [title, body] of Object.entries(TESTS)) mocha.suite.addTest(new Mocha.Test(title, body));
  return new Promise((resolve, reject) => {
    mocha.run((failures) => (failures > 0 ? reject(new Error(`${failures} tests failed.`)) : resolve()));
  });
};
