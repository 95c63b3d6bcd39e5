// This loads as soon as a window has a spec: the catalog, with its code lenses, status bar item and notifications.
import * as vscode from 'vscode';
import { Cli } from './commands/cli';
import type { Controls, LazyControls } from './controls';
import { Catalog } from './specs/catalog';
import { coalesce } from './specs/signal';
import { provideCodeLenses } from './workbench/code-lenses';
import { publishContextKeys } from './workbench/context-keys';
import { watchNewSpecs } from './workbench/new-specs';
import { showNotifications } from './workbench/notifications';
import { reportWarnings } from './workbench/problems';
import { offerScoutAsFix } from './workbench/quick-fix';
import { openScoutReports } from './workbench/scout-reports';
import { putCliOnPath } from './workbench/shell-path';
import { showStatus } from './workbench/status-bar';
import { mirrorTicks } from './workbench/unsaved';

const NEW_SPEC_DELAY_MS = 200;

export function startApp(context: vscode.ExtensionContext): LazyControls {
  const catalog = new Catalog();
  const cli = new Cli(context);
  // In an untrusted workspace the catalog stays empty, so there is no spec to run anything for, not even git.
  const load = (): void => {
    if (!vscode.workspace.isTrusted) return;
    const folders = vscode.workspace.workspaceFolders ?? [];
    catalog.setFolders(folders.filter(({ uri }) => uri.scheme === 'file').map(({ uri }) => uri.fsPath));
  };
  const loadSoon = coalesce(NEW_SPEC_DELAY_MS, load);
  let loaded: Promise<Controls> | undefined;
  const controls: LazyControls = () =>
    (loaded ??= import('./controls').then(({ startControls }) => startControls(context, catalog, cli, load)));

  context.subscriptions.push(
    catalog,
    loadSoon,
    provideCodeLenses(catalog),
    publishContextKeys(catalog),
    showNotifications(catalog, controls),
    openScoutReports(catalog, controls),
    offerScoutAsFix(catalog),
    reportWarnings(catalog),
    putCliOnPath(context, cli),
    showStatus(catalog),
    mirrorTicks(catalog),
    watchNewSpecs(catalog, loadSoon.request),
    vscode.workspace.onDidGrantWorkspaceTrust(load),
    vscode.workspace.onDidChangeWorkspaceFolders(load),
  );
  load();
  return controls;
}
