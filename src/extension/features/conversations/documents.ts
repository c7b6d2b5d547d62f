import * as vscode from 'vscode';
import { findSnippetLine } from '../../../core/search/query/snippet';
import { UserError } from '../../../core/util/errors';
import type { ExtensionServices } from '../../services/extension-services';
import { createLineStartRange } from '../../shared/line-start';

const SCHEME = 'dogear-conversation';

/**
 * Provides stored conversations as read-only documents. Their language has no grammar or preview, so the text is
 * displayed literally.
 */
export class ConversationDocumentProvider implements vscode.TextDocumentContentProvider {
  private readonly changeEmitter = new vscode.EventEmitter<vscode.Uri>();
  readonly onDidChange = this.changeEmitter.event;

  constructor(private readonly services: ExtensionServices) {
    services.addDisposables(
      this.changeEmitter,
      vscode.workspace.registerTextDocumentContentProvider(SCHEME, this),
      services.worker.onEvent(({ kind }) => kind === 'memory' && this.refreshOpenDocuments()),
    );
  }

  get activeSession(): string | undefined {
    const uri = vscode.window.activeTextEditor?.document.uri;
    return uri?.scheme === SCHEME ? uri.query : undefined;
  }

  /** After a conversation is erased, an open document shows the error message instead of its text. */
  async provideTextDocumentContent(uri: vscode.Uri): Promise<string> {
    try {
      return (await this.services.engine.getConversation(uri.query)).text;
    } catch (error) {
      if (error instanceof UserError) return error.message;
      throw error;
    }
  }

  async showConversation(session: string, line: number, preserveFocus: boolean, snippet?: string): Promise<void> {
    const name = session.replace(/\W/g, '').slice(-8);
    const uri = vscode.Uri.from({ scheme: SCHEME, path: `/${name}.dogear-conversation`, query: session });
    const document = await vscode.workspace.openTextDocument(uri);
    await this.reloadIfChanged(document);
    const selection = createLineStartRange(findSnippetLine(document.getText(), line, snippet));
    const editor = await vscode.window.showTextDocument(document, { selection, preserveFocus, preview: preserveFocus });
    editor.revealRange(selection, vscode.TextEditorRevealType.InCenter);
  }

  /** Reloads `document` if the session has new messages since it was opened, and waits for the update. */
  private async reloadIfChanged(document: vscode.TextDocument): Promise<void> {
    const text = await this.provideTextDocumentContent(document.uri);
    if (text === document.getText()) return;
    await new Promise<void>((resolve) => {
      const listener = vscode.workspace.onDidChangeTextDocument((change) => {
        if (change.document !== document) return;
        listener.dispose();
        resolve();
      });
      this.changeEmitter.fire(document.uri);
    });
  }

  private refreshOpenDocuments(): void {
    for (const { uri } of vscode.workspace.textDocuments) if (uri.scheme === SCHEME) this.changeEmitter.fire(uri);
  }
}
