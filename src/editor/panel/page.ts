import { randomBytes } from 'node:crypto';
import * as vscode from 'vscode';

/** The toolkit adds an empty style element, and this is the hash of nothing. */
const EMPTY_STYLE = "'sha256-47DEQpj8HBSa+/TImW+5JCeuQeRkm5NMpJWZG3hSuFU='";

export function pageOf(webview: vscode.Webview, extension: vscode.Uri): string {
  const nonce = randomBytes(16).toString('base64');
  const address = (file: string): string => webview.asWebviewUri(vscode.Uri.joinPath(extension, file)).toString();
  const policy = [
    "default-src 'none'",
    `script-src 'nonce-${nonce}'`,
    `style-src ${webview.cspSource} ${EMPTY_STYLE}`,
    `font-src ${webview.cspSource}`,
    "base-uri 'none'",
    "form-action 'none'",
  ].join('; ');
  const styles = ['dist/codicon.css', 'media/base.css', 'media/tree.css', 'media/card.css'];
  return `<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${policy}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Ralph Loop</title>
${styles.map((file) => `<link rel="stylesheet" href="${address(file)}">`).join('\n')}
</head>
<body><script nonce="${nonce}" src="${address('dist/webview.js')}"></script></body>
</html>`;
}
