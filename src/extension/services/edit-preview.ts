import * as vscode from 'vscode';
import type { FileEdit } from '../../core/findings/fixes/file-edits';
import { computeChangedLines, computeHunks } from '../../core/text/changed-lines';
import { UserError } from '../../core/util/errors';
import { assertWorkspaceTrusted, type ExtensionServices } from './extension-services';

type EditPlanner<Plan> = (unsavedTextByPath: Record<string, string>) => Promise<Plan>;
type LocatedEdit = FileEdit & { uri: vscode.Uri };

/** The keys of the previews that await the user's decision. */
const pendingKeys = new Set<string>();

/**
 * Shows the edits that `planEdits` computes for the project at `root` in the editor's Refactor Preview. Returns the plan
 * if the user applied it. Does nothing while a preview with the same `key` is open, so a double click applies once.
 */
export async function previewEdits<Plan extends { title: string; edits: FileEdit[] }>(
  { engine, projects }: ExtensionServices,
  root: string,
  key: string,
  planEdits: EditPlanner<Plan>,
): Promise<Plan | undefined> {
  assertWorkspaceTrusted();
  const project = projects.all.find((openProject) => openProject.root === root);
  if (!project) throw new UserError(`${root} is not open in this window.`);
  const pendingKey = `${root}\0${key}`;
  if (pendingKeys.has(pendingKey)) return undefined;
  pendingKeys.add(pendingKey);
  try {
    const unsavedTextByPath = projects.getUnsavedTexts(root);
    const plan = await planEdits(unsavedTextByPath);
    const edits = plan.edits.map((edit) => ({ ...edit, uri: projects.getUri(project, edit.path) }));
    const workspaceEdit = await createWorkspaceEdit(edits, plan.title, projects.getUri(project, ''));
    if (!(await vscode.workspace.applyEdit(workspaceEdit))) return undefined;
    // The first file is opened last, so that it is the active one.
    for (const edit of edits.reverse()) await showEditedFile(edit, !Object.hasOwn(unsavedTextByPath, edit.path));
    await engine.notifyFilesChanged(root);
    return plan;
  } finally {
    pendingKeys.delete(pendingKey);
  }
}

/** All `edits` form one workspace edit, so one Undo reverts them together. */
async function createWorkspaceEdit(edits: LocatedEdit[], label: string, rootUri: vscode.Uri) {
  const workspaceEdit = new vscode.WorkspaceEdit();
  const metadata = { label, needsConfirmation: false };
  for (const { uri, path, before, after, movedFrom } of edits) {
    if (movedFrom) {
      workspaceEdit.renameFile(vscode.Uri.joinPath(rootUri, movedFrom), uri, {}, metadata);
      continue;
    }
    if (before === undefined) {
      workspaceEdit.createFile(uri, {}, metadata);
      // The preview shows the text of an insertion, but not the `contents` option of a created file.
      workspaceEdit.insert(uri, new vscode.Position(0, 0), after, metadata);
      continue;
    }
    const document = await vscode.workspace.openTextDocument(uri);
    const externalChanges = computeChangedLines(before, document.getText());
    if (externalChanges.added.length + externalChanges.removed.length > 0)
      throw new UserError(`${path} was modified after the edit was computed. No files were changed.`);
    for (const { firstLineIndex, removed, added } of computeHunks(before, after)) {
      const range = new vscode.Range(firstLineIndex, 0, firstLineIndex + removed.length, 0);
      workspaceEdit.replace(uri, document.validateRange(range), added.join(''), metadata);
    }
  }
  // The preview opens only if an entry needs confirmation, and such an entry starts unchecked. This one is a no-op,
  // which the preview does not list.
  workspaceEdit.createFile(rootUri, { ignoreIfExists: true }, { label, needsConfirmation: true });
  return workspaceEdit;
}

/** Opens the file with its added lines selected. `shouldSave` is false if it has the user's own unsaved changes. */
async function showEditedFile({ uri, before, after }: LocatedEdit, shouldSave: boolean): Promise<void> {
  // The user can uncheck a file's creation in the preview.
  const document = await vscode.workspace.openTextDocument(uri).then(undefined, () => undefined);
  if (!document) return;
  const { firstLineIndex, added } = computeChangedLines(before ?? '', after);
  const selection = new vscode.Range(firstLineIndex, 0, firstLineIndex + added.length, 0);
  await vscode.window.showTextDocument(document, { preview: false, selection });
  // Format-on-save would change lines that the preview did not show, and add a separate undo step.
  if (shouldSave && vscode.window.activeTextEditor?.document === document)
    await vscode.commands.executeCommand('workbench.action.files.saveWithoutFormatting');
}
