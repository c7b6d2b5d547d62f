import * as vscode from 'vscode';
import type { CheckedLine } from '../../../core/engine/directive-marks';
import { coalesceCalls } from '../../../core/util/coalesce-calls';
import type { ExtensionServices } from '../../services/extension-services';
import { DIRECTIVE_COMMANDS, formatHover, formatMark, type HoverContext } from '../../shared/directive-hover';

/** Shows the verdicts at the end of each checked line of the visible files, with a hover. */
export function registerMarks(services: ExtensionServices): void {
  const { engine, projects } = services;
  const decorationType = vscode.window.createTextEditorDecorationType({
    after: { margin: '0 0 0 2em', fontStyle: 'italic' },
  });
  const markedDocuments = new WeakSet<vscode.TextDocument>();

  const loadDecorations = async (document: vscode.TextDocument): Promise<vscode.DecorationOptions[]> => {
    const { project, path } = projects.locateUri(document.uri) ?? {};
    const isEnabled = vscode.workspace.getConfiguration('dogear.directives').get('marks');
    // The line numbers of a modified document no longer match those of the file.
    if (!isEnabled || !project?.status || !path || document.isDirty) return [];
    const { version } = document;
    const context = { root: project.root, clients: project.status.agents };
    const checkedLines = await engine.listCheckedLines(project.root, path);
    if (document.version !== version) return [];
    if (checkedLines.length > 0) markedDocuments.add(document);
    return checkedLines
      .filter(({ line }) => line <= document.lineCount)
      .map((checkedLine) => createDecoration(document, checkedLine, context));
  };
  const updateEditors = coalesceCalls(async () => {
    for (const editor of vscode.window.visibleTextEditors)
      editor.setDecorations(decorationType, await loadDecorations(editor.document));
  });
  const refreshMarks = () => services.runInBackground(updateEditors());

  services.addDisposables(
    decorationType,
    projects.onDidChange(refreshMarks),
    vscode.window.onDidChangeVisibleTextEditors(refreshMarks),
    vscode.workspace.onDidChangeConfiguration(
      (change) => change.affectsConfiguration('dogear.directives') && refreshMarks(),
    ),
    vscode.workspace.onDidChangeTextDocument(({ document }) => {
      const root = markedDocuments.has(document) && projects.locateUri(document.uri)?.project.root;
      if (!root) return;
      for (const editor of vscode.window.visibleTextEditors)
        if (editor.document === document) editor.setDecorations(decorationType, []);
      // After a save, an undo or a reload, the marks return once the engine has read the file again.
      if (!document.isDirty) services.runInBackground(engine.notifyFilesChanged(root));
    }),
  );
}

function createDecoration(
  document: vscode.TextDocument,
  { line, directives }: CheckedLine,
  context: HoverContext,
): vscode.DecorationOptions {
  const { text, isViolated } = formatMark(directives);
  const color = new vscode.ThemeColor(isViolated ? 'dogear.directiveViolated' : 'editorCodeLens.foreground');
  return {
    range: document.lineAt(line - 1).range,
    renderOptions: { after: { contentText: text, color } },
    hoverMessage: directives.map((directive) => {
      const markdown = new vscode.MarkdownString(formatHover(directive, context));
      markdown.isTrusted = { enabledCommands: Object.values(DIRECTIVE_COMMANDS) };
      return markdown;
    }),
  };
}
