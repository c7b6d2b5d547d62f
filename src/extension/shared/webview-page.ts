import * as vscode from 'vscode';

/**
 * Loads the page built from `src/webview/<page>/main.tsx`. Its content security policy blocks other scripts and remote
 * resources.
 */
export function loadWebviewPage(webview: vscode.Webview, extensionUri: vscode.Uri, page: string): void {
  const assetDirectory = vscode.Uri.joinPath(extensionUri, 'dist', 'webview');
  const getAssetUri = (name: string) => webview.asWebviewUri(vscode.Uri.joinPath(assetDirectory, name)).toString();
  const nonce = crypto.randomUUID();
  const contentSecurityPolicy = `default-src 'none'; script-src 'nonce-${nonce}'; style-src ${webview.cspSource}; font-src ${webview.cspSource}`;
  webview.options = { enableScripts: true, localResourceRoots: [assetDirectory] };
  webview.html = `<!doctype html>
<html lang="en">
  <head>
    <meta charset="utf-8" />
    <meta http-equiv="Content-Security-Policy" content="${contentSecurityPolicy}" />
    <meta name="viewport" content="width=device-width, initial-scale=1" />
    <link rel="stylesheet" href="${getAssetUri(`${page}.css`)}" />
  </head>
  <body>
    <script nonce="${nonce}" src="${getAssetUri(`${page}.js`)}"></script>
  </body>
</html>`;
}
