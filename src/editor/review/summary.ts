// summary.html in an editor tab, which also works in a remote window, where a browser could not reach the file.
import fs from 'node:fs';
import * as vscode from 'vscode';
import { besideTasks } from '../specs/corrections';
import type { TrackedSpec } from '../specs/tracked-spec';

/** The page brings its own styles and script. This policy keeps it from loading anything else. */
const POLICY = "default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'; img-src data:";

const open = new Map<string, vscode.WebviewPanel>();

export function showSummary(spec: TrackedSpec): void {
  const html = fs.readFileSync(besideTasks(spec, 'summary.html'), 'utf8');
  let tab = open.get(spec.id);
  if (!tab) {
    const options = { enableScripts: true, enableFindWidget: true, localResourceRoots: [] };
    const title = `Summary of ${spec.location.name}`;
    tab = vscode.window.createWebviewPanel('ralphLoop.summary', title, vscode.ViewColumn.Active, options);
    tab.onDidDispose(() => open.delete(spec.id));
    open.set(spec.id, tab);
  }
  tab.webview.html = html.replace(/<head>/i, `$&<meta http-equiv="Content-Security-Policy" content="${POLICY}">`);
  tab.reveal();
}
