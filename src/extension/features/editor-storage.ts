import * as vscode from 'vscode';
import type { ExtensionServices } from '../services/extension-services';

export function registerEditorStorage(services: ExtensionServices): void {
  if (services.isDemo) return;
  const recordStorage = () =>
    services.runInBackground(
      services.engine.recordEditorStorage({
        globalStoragePath: services.context.globalStorageUri.fsPath,
        workspaceStoragePath: services.context.storageUri?.fsPath,
        workspaceFolders: (vscode.workspace.workspaceFolders ?? []).map(({ uri }) => uri.fsPath),
      }),
    );
  recordStorage();
  services.addDisposables(vscode.workspace.onDidChangeWorkspaceFolders(recordStorage));
}
