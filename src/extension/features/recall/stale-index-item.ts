import * as vscode from 'vscode';
import { coalesceCalls } from '../../../core/util/coalesce-calls';
import type { ExtensionServices } from '../../services/extension-services';

/**
 * A status bar item that is visible while a project's triggers are newer than its recall index. A click rebuilds the
 * index.
 */
export class StaleIndexItem {
  private readonly item = vscode.window.createStatusBarItem('recallStale', vscode.StatusBarAlignment.Right);
  private readonly refresh = coalesceCalls(() => this.showFirstStaleProject());

  constructor(private readonly services: ExtensionServices) {
    this.item.name = 'Dogear Recall Index';
    this.item.text = '$(refresh) Recall index is stale';
    services.addDisposables(
      this.item,
      services.projects.onDidChange(() => this.scheduleRefresh()),
    );
  }

  scheduleRefresh(): void {
    this.services.runInBackground(this.refresh());
  }

  private async showFirstStaleProject(): Promise<void> {
    for (const project of this.services.projects.all) {
      if (project.errorMessage || (await this.services.engine.getRecallIndexState(project.root)) !== 'stale') continue;
      this.item.tooltip = `The triggers of ${project.name} are newer than its recall index. Click to rebuild.`;
      // Assigning a command with arguments unregisters the previous one, which would drop a pending click.
      if ((this.item.command as vscode.Command | undefined)?.arguments?.[0] !== project.root) {
        this.item.command = { command: 'dogear.rebuildRecallIndex', title: 'Rebuild', arguments: [project.root] };
      }
      return this.item.show();
    }
    this.item.hide();
  }
}
