import { isAbsolute } from 'node:path';
import * as vscode from 'vscode';
import { toRelativePath } from '../../../core/fs/paths';
import { findSnippetLine } from '../../../core/search/query/snippet';
import { coalesceCalls } from '../../../core/util/coalesce-calls';
import { formatErrorMessage } from '../../../core/util/errors';
import type {
  OpenFileMessage,
  SearchEditorMessage,
  SearchPageMessage,
  SearchPageRequest,
} from '../../../webview/search/protocol';
import type { ExtensionServices } from '../../services/extension-services';
import { createLineStartRange } from '../../shared/line-start';
import { loadWebviewPage } from '../../shared/webview-page';

export const SEARCH_VIEW_ID = 'dogear.search';

/** Handles the search page's messages. Nothing is indexed or watched until the page's first request. */
export class SearchView implements vscode.WebviewViewProvider {
  private view: vscode.WebviewView | undefined;
  private isReady = false;
  private pendingChange: Partial<SearchPageRequest> | undefined;
  private latestSearch: { requestId: number; request: SearchPageRequest } | undefined;
  /** The project root for which the page's context was last sent; `undefined` when it must be sent again. */
  private sentContextKey: string | undefined;
  /** While a search is running, only the latest of the requests that arrive is retained. */
  private readonly runSearch = coalesceCalls(() => this.runLatestSearch());

  constructor(private readonly services: ExtensionServices) {
    const { worker, projects } = services;
    const refreshIfProjectChanged = () => this.sentContextKey !== this.getContextKey() && this.refresh();
    services.addDisposables(
      worker.onEvent(({ kind }) => kind === 'memory' && this.refresh()),
      worker.onRestart(() => this.isReady && this.watchMemory()),
      projects.onDidChange(refreshIfProjectChanged),
      vscode.window.onDidChangeActiveTextEditor(refreshIfProjectChanged),
      vscode.workspace.onDidGrantWorkspaceTrust(() => this.refresh()),
    );
  }

  resolveWebviewView(view: vscode.WebviewView): void {
    this.view = view;
    this.isReady = false;
    this.services.addDisposables(
      view.webview.onDidReceiveMessage((message: SearchPageMessage) =>
        this.services.runUserAction(() => this.handleMessage(message)),
      ),
      view.onDidChangeVisibility(() => view.visible && this.isReady && this.watchMemory()),
      view.onDidDispose(() => (this.isReady = false)),
    );
    loadWebviewPage(view.webview, this.services.context.extensionUri, 'search');
  }

  /** Focuses the search input and applies `change` to the request. */
  async focusSearchInput(change: Partial<SearchPageRequest> = {}): Promise<void> {
    this.pendingChange = change;
    await vscode.commands.executeCommand(`${SEARCH_VIEW_ID}.focus`);
    this.sendPendingChange();
  }

  private async handleMessage(message: SearchPageMessage): Promise<unknown> {
    switch (message.kind) {
      case 'ready':
        this.isReady = true;
        this.sendPendingChange();
        return this.watchMemory();
      case 'search':
        this.latestSearch = message;
        return this.isReady && this.runSearch();
      case 'open':
        return this.openFile(message);
      case 'openConversation':
        return vscode.commands.executeCommand(
          'dogear.openConversation',
          message.session,
          message.line,
          message.preserveFocus,
          message.snippet,
        );
      case 'copyResume':
        return vscode.commands.executeCommand('dogear.copyResumeCommand', message.session);
      case 'turnOnConversations':
        return vscode.commands.executeCommand('dogear.turnOnConversations', { hasConsent: true });
      case 'resolve':
        return vscode.commands.executeCommand('dogear.resolveProblem', message.id);
      case 'remember':
        return vscode.commands.executeCommand('dogear.remember');
    }
  }

  private sendPendingChange(): void {
    if (!this.isReady || !this.pendingChange) return;
    this.sendMessage({ kind: 'show', change: this.pendingChange });
    this.pendingChange = undefined;
  }

  private watchMemory(): void {
    this.services.runInBackground(this.services.engine.watchMemory().then(() => this.refresh()));
  }

  private refresh(): void {
    this.sentContextKey = undefined;
    if (this.isReady && this.view?.visible) void this.runSearch();
  }

  private getContextKey(): string {
    return this.services.projects.active?.root ?? '';
  }

  private async runLatestSearch(): Promise<void> {
    const { engine, projects } = this.services;
    await projects.ready;
    if (!this.latestSearch) return;
    const { requestId, request } = this.latestSearch;
    const project = projects.active;
    const directory = project?.root;
    const { query, sort, limit } = request;
    try {
      const onlyThisProject = request.onlyThisProject && directory !== undefined;
      this.sendMessage({
        kind: 'response',
        requestId,
        result: await engine.searchMemory(query, { directory, onlyThisProject, sort, limit }),
      });
    } catch (error) {
      this.sendMessage({ kind: 'response', requestId, errorMessage: formatErrorMessage(error) });
    }
    if (this.sentContextKey === this.getContextKey()) return;
    this.sentContextKey = this.getContextKey();
    // An error here has already been reported in the search response.
    const overview = await engine.getMemoryOverview({ directory }).catch(() => undefined);
    const canWrite = vscode.workspace.isTrusted;
    if (overview) this.sendMessage({ kind: 'context', overview, project: project?.name, canWrite });
  }

  /**
   * Opens a project's file by the URI that this window uses for it. Another URI for the same file would open a second
   * tab.
   */
  private async openFile({ fullPath: file, line, snippet, preserveFocus }: OpenFileMessage): Promise<void> {
    const project = this.services.projects.active;
    const path = project && (isAbsolute(file) ? toRelativePath(project.root, file) : file);
    const uri = project && path ? this.services.projects.getUri(project, path) : vscode.Uri.file(file);
    const document = await vscode.workspace.openTextDocument(uri);
    const selection = createLineStartRange(findSnippetLine(document.getText(), line, snippet));
    await vscode.window.showTextDocument(document, { selection, preserveFocus, preview: preserveFocus });
  }

  private sendMessage(message: SearchEditorMessage): void {
    if (this.isReady) void this.view?.webview.postMessage(message);
  }
}
