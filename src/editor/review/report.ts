// A Scout loop's report.md in an editor tab. The editor's own preview shows an earlier run's report for as long as its
// file watcher has missed the new one, so the file is read and drawn here.
import fs from 'node:fs';
import * as vscode from 'vscode';
import { reportHtmlOf } from '../panel/views/markdown';
import type { TrackedSpec } from '../specs/tracked-spec';

const HEAD = `<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>Scout report</title>
<style>
body { max-width: 60em; padding: 8px 26px 26px; font-size: 14px; line-height: 1.6; overflow-wrap: anywhere; }
h1 { font-size: 1.6em; line-height: 1.3; }
h2 { font-size: 1.25em; padding-bottom: 4px; border-bottom: 1px solid var(--vscode-panel-border); }
pre { margin: 4px 0 8px; padding: 8px 12px; background: var(--vscode-textCodeBlock-background); white-space: pre-wrap; }
pre code { padding: 0; color: inherit; background: none; }
</style>`;

const open = new Map<string, vscode.WebviewPanel>();

/** It opens by itself when a run ends, so it leaves the focus where it is. */
export function showReport(spec: TrackedSpec, file: vscode.Uri): void {
  const body = reportHtmlOf(fs.readFileSync(file.fsPath, 'utf8'));
  let tab = open.get(spec.id);
  if (!tab) {
    const place = { viewColumn: vscode.ViewColumn.Active, preserveFocus: true };
    const options = { enableFindWidget: true, localResourceRoots: [] };
    tab = vscode.window.createWebviewPanel('ralphLoop.report', `Report of ${spec.location.name}`, place, options);
    tab.onDidDispose(() => open.delete(spec.id));
    open.set(spec.id, tab);
  }
  tab.webview.html = `<!DOCTYPE html><html lang="en"><head>${HEAD}</head><body><main>${body}</main></body></html>`;
  tab.reveal(undefined, true);
}
