// The entry point. It registers what the editor may ask for at once. The target of 50 ms to activate needs the rest to
// start after it has returned.
import * as vscode from 'vscode';
import { SCHEME, VIEW_ID } from './names';

export function activate(context: vscode.ExtensionContext): void {
  const app = new Promise((resolve) => setTimeout(resolve))
    .then(() => import('./app'))
    .then(({ startApp }) => startApp(context));

  const { commands } = (context.extension.packageJSON as { contributes: { commands: { command: string }[] } })
    .contributes;
  const refuse = (uri: vscode.Uri): never => {
    throw vscode.FileSystemError.NoPermissions(uri);
  };
  const snapshots: vscode.FileSystemProvider = {
    onDidChangeFile: () => new vscode.Disposable(() => undefined),
    watch: () => new vscode.Disposable(() => undefined),
    readFile: async (uri) => (await app).readSnapshot(uri),
    stat: async (uri) => {
      const { length } = await (await app).readSnapshot(uri);
      return { type: vscode.FileType.File, ctime: 0, mtime: 0, size: length };
    },
    readDirectory: () => [],
    createDirectory: refuse,
    writeFile: refuse,
    delete: refuse,
    rename: refuse,
  };
  context.subscriptions.push(
    vscode.window.registerWebviewViewProvider(VIEW_ID, {
      resolveWebviewView: async (view) => (await app).panel.attach(view),
    }),
    vscode.workspace.registerFileSystemProvider(SCHEME, snapshots, { isReadonly: true, isCaseSensitive: true }),
    ...commands.map(({ command }) =>
      vscode.commands.registerCommand(command, async (argument: unknown) => (await app).run(command, argument)),
    ),
  );
}
