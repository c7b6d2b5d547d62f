import * as vscode from 'vscode';
import type { SuggestedFile } from '../../../core/engine/recall';
import { tryStat } from '../../../core/fs/files';
import { resolveContainedPath } from '../../../core/fs/path-containment';
import { coalesceCalls } from '../../../core/util/coalesce-calls';
import { UserError } from '../../../core/util/errors';
import type { ExtensionServices } from '../../services/extension-services';
import type { WorkspaceProject } from '../../services/workspace-project';
import { escapeIcons } from '../../shared/formatters';

const REBUILD_BUTTON: vscode.QuickInputButton = { iconPath: new vscode.ThemeIcon('refresh'), tooltip: 'Rebuild' };

/** Shows the index's files for a term as it is typed, and opens the selected file. */
export async function pickRecalledFile(
  services: ExtensionServices,
  project: WorkspaceProject,
  isStale: boolean,
): Promise<void> {
  const editor = vscode.window.activeTextEditor;
  const selectedText = editor?.selection.isSingleLine ? editor.document.getText(editor.selection) : '';
  const files = await services.engine.suggestRecallFiles(project.root, selectedText);

  const quickPick = vscode.window.createQuickPick<ReturnType<typeof toQuickPickItem>>();
  quickPick.title = isStale ? 'Look Up Term (the index is stale)' : 'Look Up Term';
  quickPick.placeholder = 'Type a term or a phrase';
  quickPick.buttons = isStale ? [REBUILD_BUTTON] : [];
  quickPick.value = selectedText;
  quickPick.items = files.map(toQuickPickItem);
  // Otherwise the editor moves items whose label matches to the top. `sortByLabel` is missing from its typings.
  Object.assign(quickPick, { sortByLabel: false });

  const refreshItems = coalesceCalls(async () => {
    quickPick.items = (await services.engine.suggestRecallFiles(project.root, quickPick.value)).map(toQuickPickItem);
  });
  quickPick.onDidChangeValue(() => services.runUserAction(refreshItems));
  quickPick.onDidTriggerButton(() => {
    quickPick.hide();
    void vscode.commands.executeCommand('dogear.rebuildRecallIndex', project.root);
  });
  quickPick.onDidAccept(() => {
    const [selectedItem] = quickPick.selectedItems;
    if (!selectedItem) return;
    quickPick.hide();
    void services.runUserAction(() => openRecalledFile(services, project, selectedItem.path));
  });
  quickPick.onDidHide(() => quickPick.dispose());
  quickPick.show();
}

function toQuickPickItem({ path, phrase, terms, isMissing }: SuggestedFile) {
  return {
    path,
    label: escapeIcons(isMissing ? `${path} (gone)` : path),
    description: escapeIcons(terms.join(', ')),
    detail: escapeIcons(phrase ?? ''),
    alwaysShow: true,
  };
}

async function openRecalledFile(services: ExtensionServices, project: WorkspaceProject, path: string): Promise<void> {
  if (!tryStat(resolveContainedPath(project.root, path)))
    throw new UserError(`${path} is in the recall index but no longer exists.`);
  await vscode.commands.executeCommand('vscode.open', services.projects.getUri(project, path));
}
