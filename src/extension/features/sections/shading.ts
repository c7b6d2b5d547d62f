import * as vscode from 'vscode';
import { formatUnseenReason } from '../../../core/findings/analysis/coverage-messages';
import type { DocCoverage } from '../../../core/findings/analysis/doc-coverage';
import type { LineRange } from '../../../core/model/line-ranges';
import { formatCoverageSummary } from '../../../presentation/coverage-messages';
import type { ExtensionServices } from '../../services/extension-services';
import { TOGGLE_SHADING_COMMAND } from '../../shared/command-ids';

export const getShadingSettings = () => vscode.workspace.getConfiguration('dogear.sections');

/**
 * Shades the lines of open docs that no agent has seen, and shows the reason in a CodeLens on the first unseen section.
 */
export class SectionShading implements vscode.CodeLensProvider {
  private readonly changeEmitter = new vscode.EventEmitter<void>();
  readonly onDidChangeCodeLenses = this.changeEmitter.event;
  private readonly unseenDecoration: vscode.TextEditorDecorationType;
  /** Documents with unsaved changes, whose line numbers no longer match those that agents read. */
  private readonly dirtyDocuments = new WeakSet<vscode.TextDocument>();
  private readonly disposables: vscode.Disposable;

  constructor(private readonly services: ExtensionServices) {
    this.unseenDecoration = vscode.window.createTextEditorDecorationType({
      isWholeLine: true,
      backgroundColor: new vscode.ThemeColor('dogear.unseenBackground'),
      gutterIconPath: services.context.asAbsolutePath('media/unseen.svg'),
      gutterIconSize: '100% 100%',
      overviewRulerColor: new vscode.ThemeColor('dogear.unseenRuler'),
      overviewRulerLane: vscode.OverviewRulerLane.Left,
    });
    this.disposables = vscode.Disposable.from(
      this.unseenDecoration,
      this.changeEmitter,
      services.projects.onDidChange(() => this.refresh()),
      vscode.window.onDidChangeVisibleTextEditors(() => this.refresh()),
      vscode.workspace.onDidChangeConfiguration(
        (change) => change.affectsConfiguration('dogear.sections') && this.refresh(),
      ),
      vscode.workspace.onDidChangeTextDocument(({ document }) => {
        if (document.isDirty === this.dirtyDocuments.has(document)) return;
        if (!this.dirtyDocuments.delete(document)) this.dirtyDocuments.add(document);
        this.refresh();
      }),
    );
  }

  provideCodeLenses(document: vscode.TextDocument): vscode.CodeLens[] {
    const coverage = this.getCoverage(document);
    const section = coverage?.firstUnseen;
    if (!section) return [];
    const title = `Unseen: ${formatUnseenReason(section, coverage)}`;
    const tooltip = `${formatCoverageSummary(coverage)}. Click to hide the shading.`;
    const range = toEditorRange([section.startLine, section.startLine]);
    return [new vscode.CodeLens(range, { title, tooltip, command: TOGGLE_SHADING_COMMAND })];
  }

  /** Describes the state after a toggle, because a doc without reads looks the same with shading on or off. */
  describeState(): string {
    if (!getShadingSettings().get('shading')) return 'section shading is off';
    const document = vscode.window.activeTextEditor?.document;
    const coverage = document && this.getCoverage(document);
    return coverage
      ? formatCoverageSummary(coverage)
      : 'section shading is on, for docs that were read since they last changed';
  }

  /** Scrolls to the CodeLens that explains the shading, which is often far below the viewport. */
  revealFirstUnseenSection(): void {
    const editor = vscode.window.activeTextEditor;
    const line = editor && this.getCoverage(editor.document)?.firstUnseen?.startLine;
    if (line) editor.revealRange(toEditorRange([line, line]), vscode.TextEditorRevealType.InCenterIfOutsideViewport);
  }

  dispose(): void {
    this.disposables.dispose();
  }

  private refresh(): void {
    for (const editor of vscode.window.visibleTextEditors) {
      editor.setDecorations(this.unseenDecoration, this.getCoverage(editor.document)?.unseen.map(toEditorRange) ?? []);
    }
    this.changeEmitter.fire();
  }

  private getCoverage({ uri, isDirty }: vscode.TextDocument): DocCoverage | undefined {
    if (isDirty || !getShadingSettings().get('shading')) return undefined;
    return this.services.projects.findDocRow(uri)?.coverage ?? undefined;
  }
}

const toEditorRange = ([startLine, endLine]: LineRange) => new vscode.Range(startLine - 1, 0, endLine - 1, 0);
