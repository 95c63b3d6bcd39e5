// The panel, the commands and the review. They are loaded when the person first uses one, as a bundle of their own.
import type * as vscode from 'vscode';
import { Actions } from './commands/actions';
import type { Cli } from './commands/cli';
import { runCommand } from './commands/palette';
import { Onboarding } from './commands/onboarding';
import { Starter } from './commands/start';
import { ScoutStarter } from './commands/start-scout';
import { Terminals } from './commands/terminals';
import { Panel } from './panel/panel';
import { LineComments } from './review/comments';
import { readSnapshot } from './review/snapshots';
import type { Catalog } from './specs/catalog';

export interface Controls {
  panel: Panel;
  actions: Actions;
  run(command: string, argument: unknown): Promise<void>;
  readSnapshot(uri: vscode.Uri): Promise<Uint8Array>;
}

export type LazyControls = () => Promise<Controls>;

/** `lookAgain` searches the workspace's folders anew. */
export function startControls(
  context: vscode.ExtensionContext,
  catalog: Catalog,
  cli: Cli,
  lookAgain: () => void,
): Controls {
  const terminals = new Terminals(context, cli, catalog);
  const starter = new Starter(context.workspaceState, cli, terminals, catalog);
  const onboarding = new Onboarding(context, cli, terminals, catalog, lookAgain);
  const comments = new LineComments(catalog);
  const panel: Panel = new Panel(context.extensionUri, catalog, onboarding, starter, (action) =>
    actions.perform(action),
  );
  const scoutStarter = new ScoutStarter(catalog, cli, starter, panel);
  const actions = new Actions({ catalog, cli, terminals, starter, scoutStarter, onboarding, comments, panel });
  context.subscriptions.push(terminals, comments, panel);
  return {
    panel,
    actions,
    run: (command, argument) => runCommand(command, argument, { catalog, actions, starter, comments, panel }),
    readSnapshot: (uri) => readSnapshot(catalog, uri),
  };
}
