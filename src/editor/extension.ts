// The entry point. It registers what the editor may ask for at once, and loads the rest after it has returned.
import * as vscode from 'vscode';
import type { LazyControls } from './controls';
import { SCHEME, VIEW_ID } from './names';

export function activate(context: vscode.ExtensionContext): void {
  const app = new Promise((resolve) => setTimeout(resolve))
    .then(() => import('./app'))
    .then(({ startApp }) => startApp(context));
  const controls: LazyControls = async () => (await app)();
  const { commands } = (context.extension.packageJSON as { contributes: { commands: { command: string }[] } })
    .contributes;
  const refuse = (uri: vscode.Uri): never => {
    throw vscode.FileSystemError.NoPermissions(uri);
  };
  const snapshots: vscode.FileSystemProvider = {
    onDidChangeFile: () => new vscode.Disposable(() => undefined),
    watch: () => new vscode.Disposable(() => undefined),
    readFile: async (uri) => (await controls()).readSnapshot(uri),
    stat: async (uri) => {
      const { length } = await (await controls()).readSnapshot(uri);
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
      resolveWebviewView: async (view) => (await controls()).panel.attach(view),
    }),
    vscode.workspace.registerFileSystemProvider(SCHEME, snapshots, { isReadonly: true, isCaseSensitive: true }),
    ...commands.map(({ command }) =>
      vscode.commands.registerCommand(command, async (argument: unknown) => (await controls()).run(command, argument)),
    ),
  );
}
