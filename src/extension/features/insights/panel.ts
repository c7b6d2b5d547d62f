import { setTimeout as sleep } from 'node:timers/promises';
import * as vscode from 'vscode';
import { coalesceCalls } from '../../../core/util/coalesce-calls';
import { formatErrorMessage, UserError } from '../../../core/util/errors';
import type { InsightsEditorMessage, InsightsPageMessage } from '../../../webview/insights/protocol';
import type { ExtensionServices } from '../../services/extension-services';
import type { WorkspaceProject } from '../../services/workspace-project';
import { createLineStartRange } from '../../shared/line-start';
import { loadWebviewPage } from '../../shared/webview-page';

const MIN_COOLDOWN_MS = 500;
const MAX_COOLDOWN_MS = 15_000;
/**
 * The cooldown between refreshes, as a multiple of the last request's duration. Badge requests run on the same worker
 * thread and must not be starved.
 */
const COOLDOWN_FACTOR = 9;

const COMMAND_BY_MESSAGE_KIND = {
  apply: 'dogear.applyFix',
  dismiss: 'dogear.dismissFinding',
  restore: 'dogear.restoreFindings',
  addNote: 'dogear.addNote',
  editNote: 'dogear.editNote',
  removeNote: 'dogear.removeNote',
  export: 'dogear.exportInsights',
  doctor: 'dogear.doctor',
  demo: 'dogear.openDemo',
};

export const formatPanelTitle = (project: WorkspaceProject): string => `Insights: ${project.name}`;

/** The insights panel of one project. It is refreshed only while it is visible. */
export class InsightsPanel {
  private selectedClient: string | undefined;
  private isStale = false;
  private isDisposed = false;
  /** The first request, which runs while the page loads. A change of the project discards it. */
  private prefetchedMessage: Promise<InsightsEditorMessage> | undefined;
  private cooldown = { endTime: 0, abortController: new AbortController() };

  constructor(
    private readonly services: ExtensionServices,
    private readonly project: WorkspaceProject,
    private readonly panel: vscode.WebviewPanel,
  ) {
    const { extensionUri } = services.context;
    this.panel.iconPath = vscode.Uri.joinPath(extensionUri, 'media', 'icon.png');
    const disposables = vscode.Disposable.from(
      this.panel.webview.onDidReceiveMessage((message: InsightsPageMessage) =>
        services.runUserAction(() => this.handleMessage(message)),
      ),
      this.panel.onDidChangeViewState(() => this.refresh()),
      vscode.workspace.onDidGrantWorkspaceTrust(() => this.handleProjectChange()),
      services.projects.onDidChange((changedProject) => {
        if (!services.projects.all.includes(project)) this.panel.dispose();
        else if (changedProject === project) this.handleProjectChange();
        else if (!changedProject) this.panel.title = formatPanelTitle(project);
      }),
    );
    this.panel.onDidDispose(() => {
      this.isDisposed = true;
      disposables.dispose();
    });
    loadWebviewPage(this.panel.webview, extensionUri, 'insights');
    this.prefetchedMessage = this.requestInsights();
  }

  reveal(): void {
    this.panel.reveal();
  }

  private async handleMessage(message: InsightsPageMessage): Promise<void> {
    if (message.kind === 'open') return this.openDoc(message.path, message.line);
    if (message.kind === 'selectClient') this.selectedClient = message.client;
    else if (message.kind !== 'ready') {
      const argument = this.getCommandArgument(message);
      await vscode.commands.executeCommand(COMMAND_BY_MESSAGE_KIND[message.kind], this.project.root, argument);
    }
    // The user is waiting for the result, so skip the cooldown.
    this.cooldown.endTime = 0;
    this.cooldown.abortController.abort();
    this.invalidate();
  }

  /** Returns the argument that follows the project's root in the command for `message`. */
  private getCommandArgument(message: InsightsPageMessage): unknown {
    if ('findingId' in message) return message.findingId;
    if ('note' in message) return message.note;
    return message.kind === 'export' ? this.selectedClient : undefined;
  }

  private async openDoc(path: string, line = 1): Promise<void> {
    if (!this.project.getDocRow(path)) throw new UserError(`${path} is no longer a doc.`);
    const selection = createLineStartRange(line);
    await vscode.commands.executeCommand('vscode.open', this.services.projects.getUri(this.project, path), {
      selection,
    });
  }

  private handleProjectChange(): void {
    this.prefetchedMessage = undefined;
    this.invalidate();
  }

  private requestInsights(): Promise<InsightsEditorMessage> {
    return this.services.engine.getInsights(this.project.root, this.selectedClient).then(
      (insights): InsightsEditorMessage => ({
        kind: 'insights',
        insights: { ...insights, project: { name: this.project.name } },
        canEdit: vscode.workspace.isTrusted,
      }),
      (error): InsightsEditorMessage => ({ kind: 'failure', message: formatErrorMessage(error) }),
    );
  }

  private invalidate(): void {
    this.isStale = true;
    void this.refresh();
  }

  private readonly refresh = coalesceCalls(async () => {
    await sleep(Math.max(0, this.cooldown.endTime - Date.now()), undefined, {
      signal: this.cooldown.abortController.signal,
    }).catch(() => {});
    if (this.isDisposed || !this.isStale || !this.panel.visible) return;
    this.isStale = false;
    const startTime = Date.now();
    const request = this.prefetchedMessage ?? this.requestInsights();
    this.prefetchedMessage = undefined;
    const message = await request;
    // The failure page has no client picker, and the selected client may no longer exist.
    if (message.kind === 'failure') this.selectedClient = undefined;
    const cooldownMs = Math.max(MIN_COOLDOWN_MS, COOLDOWN_FACTOR * (Date.now() - startTime));
    this.cooldown = {
      endTime: Date.now() + Math.min(cooldownMs, MAX_COOLDOWN_MS),
      abortController: new AbortController(),
    };
    if (!this.isDisposed) await this.panel.webview.postMessage(message);
  });
}
