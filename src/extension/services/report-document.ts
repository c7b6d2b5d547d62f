import * as vscode from 'vscode';
import type { ExtensionServices } from './extension-services';

/** A read-only document that displays its text literally. Each call to `show` replaces the content. */
export class ReportDocument {
  private readonly uri: vscode.Uri;
  private readonly changeEmitter = new vscode.EventEmitter<vscode.Uri>();
  private text = 'Run the command again to see this report.';

  constructor(services: ExtensionServices, scheme: string, name: string) {
    this.uri = vscode.Uri.from({ scheme, path: name });
    const provider = { onDidChange: this.changeEmitter.event, provideTextDocumentContent: () => this.text };
    services.addDisposables(this.changeEmitter, vscode.workspace.registerTextDocumentContentProvider(scheme, provider));
  }

  async show(text: string): Promise<void> {
    this.text = `${text}\n`;
    this.changeEmitter.fire(this.uri);
    await vscode.window.showTextDocument(this.uri);
  }
}
