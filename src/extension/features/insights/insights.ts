import { homedir } from 'node:os';
import { basename } from 'node:path';
import * as vscode from 'vscode';
import { escapeMarkdownLinks, type ExtensionServices } from '../../services/extension-services';
import type { WorkspaceProject } from '../../services/workspace-project';
import { completeWalkthroughStep } from '../../shared/walkthrough-steps';
import { formatPanelTitle, InsightsPanel } from './panel';

const VIEW_TYPE = 'dogear.insights';
/** Opening a doc hides the panel. Retaining its context preserves the scroll position and state. */
const PANEL_OPTIONS = { retainContextWhenHidden: true, enableFindWidget: true };

export function registerInsights(services: ExtensionServices): void {
  const panels = new Map<WorkspaceProject, InsightsPanel>();
  const attachPanel = (panel: vscode.WebviewPanel, project: WorkspaceProject) => {
    panels.set(project, new InsightsPanel(services, project, panel));
    completeWalkthroughStep('insights');
    panel.onDidDispose(() => panels.delete(project));
  };
  services.addDisposables(
    vscode.window.registerWebviewPanelSerializer(VIEW_TYPE, {
      // Restores a tab after a window reload. The tab is closed unless its title matches a project without a panel.
      async deserializeWebviewPanel(panel) {
        await services.projects.ready;
        const project = services.projects.all.find((candidate) => formatPanelTitle(candidate) === panel.title);
        if (project && !panels.has(project)) attachPanel(panel, project);
        else panel.dispose();
      },
    }),
  );

  services.registerCommand('dogear.showInsights', async (root?: unknown) => {
    const project = await services.projects.pickProject(root);
    if (!project) return;
    const existingPanel = panels.get(project);
    if (existingPanel) return existingPanel.reveal();
    // After a window reload, a tab in the background has no panel until it is shown, and cannot be revealed by the API.
    const title = formatPanelTitle(project);
    const tabsClosed = vscode.window.tabGroups.close(listInsightsTabs(title), true);
    attachPanel(vscode.window.createWebviewPanel(VIEW_TYPE, title, vscode.ViewColumn.Active, PANEL_OPTIONS), project);
    await tabsClosed;
  });
  services.registerCommand('dogear.exportInsights', async (root?: unknown, client?: unknown) => {
    const project = await services.projects.pickProject(root);
    if (project) await exportReport(services, project, typeof client === 'string' ? client : undefined);
  });
}

/** The editor adds a prefix to the view type of a tab. */
function listInsightsTabs(title: string): vscode.Tab[] {
  return vscode.window.tabGroups.all
    .flatMap(({ tabs }) => tabs)
    .filter(
      ({ input, label }) =>
        input instanceof vscode.TabInputWebview && input.viewType.endsWith(VIEW_TYPE) && label === title,
    );
}

async function exportReport(services: ExtensionServices, project: WorkspaceProject, client?: string): Promise<void> {
  const targetUri = await vscode.window.showSaveDialog({
    title: 'Export Insights as HTML',
    defaultUri: vscode.Uri.joinPath(vscode.Uri.file(homedir()), `${basename(project.root)}-insights.html`),
    filters: { HTML: ['html'] },
  });
  if (!targetUri) return;
  const { html } = await services.engine.renderInsightsReport(
    project.root,
    services.context.asAbsolutePath('dist/webview'),
    client,
  );
  await vscode.workspace.fs.writeFile(targetUri, Buffer.from(html));
  void vscode.window.showInformationMessage(
    escapeMarkdownLinks(`Saved ${targetUri.fsPath}. It holds no prompts, session ids or absolute paths.`),
  );
}
