import * as vscode from 'vscode';
import type { DocForFile } from '../../../core/insights/docs-for-file';
import { formatCount, formatPlural } from '../../../core/text/format';
import { UserError } from '../../../core/util/errors';
import { escapeMarkdownLinks, type ExtensionServices } from '../../services/extension-services';
import { escapeIcons } from '../../shared/formatters';

/** Lists the docs about a source file (by default the active one) and opens the selected doc. */
export async function showDocsForFile(
  { engine, projects }: ExtensionServices,
  requestedUri: vscode.Uri | undefined,
): Promise<void> {
  await projects.ready;
  const uri = requestedUri ?? vscode.window.activeTextEditor?.document.uri;
  const location = uri && projects.locateUri(uri);
  if (!location) throw new UserError('Open a source file of the project first.');
  const { project, path } = location;
  const docs = await engine.listDocsForFile(project.root, path);
  if (docs.length === 0) {
    const message = `No doc is about ${path}. A doc is about the source files and folders that it names.`;
    return void vscode.window.showInformationMessage(escapeMarkdownLinks(message));
  }
  const items = docs.map((doc) => ({
    label: escapeIcons(doc.title),
    description: escapeIcons(doc.path),
    detail: escapeIcons(`${formatDocUsage(doc)} · about ${doc.names}`),
    doc,
  }));
  const selectedItem = await vscode.window.showQuickPick(items, {
    placeHolder: `Docs for ${path}`,
    matchOnDescription: true,
  });
  if (selectedItem) await vscode.window.showTextDocument(projects.getUri(project, selectedItem.doc.path));
}

function formatDocUsage({ atLaunch, editSessions, readSessions }: DocForFile): string {
  if (atLaunch) return 'Loaded at launch';
  if (editSessions === 0) return 'No agent has edited this file';
  return `Read in ${formatCount(readSessions)} of ${formatPlural(editSessions, 'session')} that edited this file`;
}
