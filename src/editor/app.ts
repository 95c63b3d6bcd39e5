// Puts the parts of the extension together.
import * as vscode from 'vscode';
import { Actions } from './acting/actions';
import { Cli } from './acting/cli';
import { runCommand } from './acting/commands';
import { Scouting } from './acting/scouting';
import { Setup } from './acting/setup';
import { Starter } from './acting/start';
import { Terminals } from './acting/terminals';
import { watchArrivals } from './chrome/arrivals';
import { provideCodeLenses } from './chrome/code-lenses';
import { publishContextKeys } from './chrome/context-keys';
import { notifyOfMoments } from './chrome/notifications';
import { reportWarnings } from './chrome/problems';
import { offerScoutAsFix } from './chrome/quick-fix';
import { openScoutReports } from './chrome/scout-reports';
import { putCliOnPath } from './chrome/shell-path';
import { showStatus } from './chrome/status';
import { mirrorTicks } from './chrome/unsaved';
import { Catalog } from './model/catalog';
import { Panel } from './panel/panel';
import { LineComments } from './review/comments';
import { readSnapshot } from './review/snapshots';

export interface App {
  show(view: vscode.WebviewView): void;
  run(command: string, argument: unknown): Promise<void>;
  readSnapshot(uri: vscode.Uri): Promise<Uint8Array>;
}

export function startApp(context: vscode.ExtensionContext): App {
  const catalog = new Catalog();
  const cli = new Cli(context);
  const terminals = new Terminals(context, cli, catalog);
  const starter = new Starter(context.workspaceState, cli, terminals, catalog);
  const setup = new Setup(context, cli, terminals, catalog);
  const comments = new LineComments(catalog);
  const panel: Panel = new Panel(context.extensionUri, catalog, setup, starter, (action) => actions.perform(action));
  const scouting = new Scouting(catalog, cli, starter, panel);
  const actions = new Actions({ catalog, cli, terminals, starter, scouting, setup, comments, panel });

  // In an untrusted workspace the catalog stays empty, so there is no spec to run anything for, not even git.
  const load = (): void => {
    if (!vscode.workspace.isTrusted) return;
    const folders = vscode.workspace.workspaceFolders ?? [];
    catalog.setFolders(folders.filter(({ uri }) => uri.scheme === 'file').map(({ uri }) => uri.fsPath));
  };
  context.subscriptions.push(
    ...[catalog, terminals, setup, comments, panel],
    provideCodeLenses(catalog),
    publishContextKeys(catalog),
    notifyOfMoments(catalog, panel, actions),
    openScoutReports(catalog, actions),
    offerScoutAsFix(catalog),
    reportWarnings(catalog),
    putCliOnPath(context, cli),
    showStatus(catalog),
    mirrorTicks(catalog),
    setup.onLookAgain.on(load),
    watchArrivals(catalog, setup.lookAgainSoon),
    vscode.workspace.onDidGrantWorkspaceTrust(load),
    vscode.workspace.onDidChangeWorkspaceFolders(load),
  );
  load();

  return {
    show: (view) => panel.attach(view),
    run: (command, argument) => runCommand(command, argument, { catalog, actions, starter, comments, panel }),
    readSnapshot: (uri) => readSnapshot(catalog, uri),
  };
}
