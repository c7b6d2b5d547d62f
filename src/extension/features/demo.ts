import * as vscode from 'vscode';
import type { ExtensionServices } from '../services/extension-services';

export function registerDemo(services: ExtensionServices): void {
  services.registerCommand('dogear.openDemo', async () => {
    if (services.isDemo) return showDemoViews();
    const root = await services.engine.createDemo(services.context.globalStorageUri.fsPath);
    const forceNewWindow = vscode.workspace.workspaceFolders !== undefined;
    await vscode.commands.executeCommand('vscode.openFolder', vscode.Uri.file(root), {
      forceNewWindow,
      noRecentEntry: true,
    });
  });

  let pendingPlayback: Promise<void> | undefined;
  const startPlayback = async () => {
    const project = await services.projects.pickProject();
    if (project)
      await (pendingPlayback ??= services.engine
        .playDemoSession(project.root)
        .finally(() => (pendingPlayback = undefined)));
  };
  services.registerCommand('dogear.playDemo', startPlayback);
  if (!services.isDemo) return;

  const item = vscode.window.createStatusBarItem('demo', vscode.StatusBarAlignment.Right, 101);
  item.name = 'Dogear: Demo';
  item.text = '$(beaker) Demo data';
  item.tooltip =
    'All that Dogear shows in this window is made up, and kept apart from your history. Click to watch an agent work.';
  item.command = 'dogear.playDemo';
  item.show();
  services.addDisposables(item);
  services.runInBackground(vscode.commands.executeCommand('setContext', 'dogear.isDemo', true));
  services.runInBackground(services.projects.ready.then(() => Promise.all([showDemoViews(), startPlayback()])));
}

async function showDemoViews(): Promise<void> {
  await vscode.commands.executeCommand('dogear.activity.focus');
  await vscode.commands.executeCommand('dogear.showInsights');
}
