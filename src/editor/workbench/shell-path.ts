// `ralph-loop` in the integrated terminals, for people who have installed only the extension.
import fs from 'node:fs';
import path from 'node:path';
import * as vscode from 'vscode';
import { singleQuoted } from '../../text/shell-quote';
import type { Cli } from '../commands/cli';
import { SETTINGS } from '../names';

export function putCliOnPath(context: vscode.ExtensionContext, cli: Cli): vscode.Disposable {
  const variables = context.environmentVariableCollection;
  const update = (): void => {
    const isWanted = vscode.workspace.getConfiguration(SETTINGS).get<boolean>('addToPath', true);
    const folder = path.join(context.globalStorageUri.fsPath, 'bin');
    if (!isWanted || !vscode.workspace.isTrusted || !writeLaunchers(folder, cli)) {
      variables.clear();
      return;
    }
    variables.description = 'Puts the ralph-loop command on the PATH';
    // A login shell may set its own PATH, and shell integration runs after that.
    const options = { applyAtProcessCreation: true, applyAtShellIntegration: true };
    variables.append('PATH', `${path.delimiter}${folder}`, options);
  };
  update();
  return vscode.Disposable.from(
    vscode.workspace.onDidGrantWorkspaceTrust(update),
    vscode.workspace.onDidChangeConfiguration((event) => event.affectsConfiguration(SETTINGS) && update()),
  );
}

/** Gives false if the scripts cannot be written. The rest of the extension works without them. */
function writeLaunchers(folder: string, { node, script }: Cli): boolean {
  const forCmd = (text: string): string => `"${text.replaceAll('%', '%%')}"`;
  const launchers = {
    'ralph-loop': `#!/bin/sh\nELECTRON_RUN_AS_NODE=1 exec ${singleQuoted(node)} ${singleQuoted(script)} "$@"\n`,
    'ralph-loop.cmd': `@echo off\r\nsetlocal\r\nset ELECTRON_RUN_AS_NODE=1\r\n${forCmd(node)} ${forCmd(script)} %*\r\n`,
  };
  try {
    fs.mkdirSync(folder, { recursive: true });
    for (const [name, text] of Object.entries(launchers)) {
      const file = path.join(folder, name);
      if (!fs.existsSync(file) || fs.readFileSync(file, 'utf8') !== text) fs.writeFileSync(file, text, { mode: 0o755 });
    }
    return true;
  } catch {
    return false;
  }
}
