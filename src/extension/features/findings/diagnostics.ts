import * as vscode from 'vscode';
import type { Finding } from '../../../core/findings/rules/finding';
import type { RuleId } from '../../../core/model/rule-ids';
import { findTargetOffset } from '../../../core/text/token-offsets';
import { coalesceCalls } from '../../../core/util/coalesce-calls';
import { TaskScheduler } from '../../../core/util/task-scheduler';
import type { ExtensionServices } from '../../services/extension-services';

const DIAGNOSTICS_SETTING = 'dogear.findings.diagnostics';
const TYPING_DELAY_MS = 300;
/** The rules about text that is wrong or lost. */
const WARNING_RULE_IDS: RuleId[] = ['broken-link', 'broken-anchor', 'stale-path', 'stale-command', 'oversized-context'];

interface DiagnosticEntry {
  root: string;
  finding: Finding;
  diagnostic: vscode.Diagnostic;
}

/** Publishes diagnostics with quick fixes, only for the docs that are open in a tab. They follow unsaved edits. */
export class FindingDiagnostics implements vscode.CodeActionProvider {
  private readonly diagnostics = vscode.languages.createDiagnosticCollection('dogear');
  private entriesByUri = new Map<string, DiagnosticEntry[]>();
  private readonly disposables: vscode.Disposable;

  constructor(private readonly services: ExtensionServices) {
    const coalescedUpdate = coalesceCalls(() => this.updateDiagnostics());
    const scheduleUpdate = () => services.runInBackground(coalescedUpdate());
    const scheduler = new TaskScheduler();
    this.disposables = vscode.Disposable.from(
      scheduler,
      vscode.workspace.onDidChangeTextDocument(({ document }) => {
        if (this.entriesByUri.has(document.uri.toString())) scheduler.debounce('edit', TYPING_DELAY_MS, scheduleUpdate);
      }),
      this.diagnostics,
      services.projects.onDidChange(scheduleUpdate),
      vscode.window.tabGroups.onDidChangeTabs(
        ({ opened, closed }) => opened.length + closed.length > 0 && scheduleUpdate(),
      ),
      vscode.window.onDidChangeActiveTextEditor(scheduleUpdate),
      vscode.workspace.onDidChangeConfiguration(
        (change) => change.affectsConfiguration(DIAGNOSTICS_SETTING) && scheduleUpdate(),
      ),
    );
  }

  provideCodeActions(document: vscode.TextDocument, _: vscode.Range, context: vscode.CodeActionContext) {
    const isRequested = ({ diagnostic }: DiagnosticEntry) =>
      context.diagnostics.some(({ message }) => message === diagnostic.message);
    return (this.entriesByUri.get(document.uri.toString()) ?? [])
      .filter(isRequested)
      .flatMap(({ root, finding, diagnostic }) => {
        const { id, rule, path, fixTitle } = finding;
        const createAction = (title: string, command: string, ...args: string[]): vscode.CodeAction => ({
          title,
          kind: vscode.CodeActionKind.QuickFix,
          diagnostics: [diagnostic],
          command: { title, command, arguments: [root, ...args] },
          isPreferred: title === fixTitle,
        });
        const dismissAction = createAction(`Dismiss this ${rule} finding`, 'dogear.dismissFinding', id);
        if (!vscode.workspace.isTrusted) return [dismissAction];
        return [
          ...(fixTitle ? [createAction(fixTitle, 'dogear.applyFix', id)] : []),
          dismissAction,
          ...(path ? [createAction(`Ignore ${rule} in ${path} for the team`, 'dogear.suppressRule', rule, path)] : []),
          createAction(`Turn off ${rule} for the team`, 'dogear.suppressRule', rule),
        ];
      });
  }

  dispose(): void {
    this.disposables.dispose();
  }

  private async updateDiagnostics(): Promise<void> {
    const entriesByUri = new Map<string, DiagnosticEntry[]>();
    const openDocs = vscode.workspace.getConfiguration().get(DIAGNOSTICS_SETTING, true) ? this.listOpenDocs() : [];
    for (const [root, docs] of Map.groupBy(openDocs, ({ project }) => project.root)) {
      const findingsByDoc = await this.services.engine.getFindingsForDocs(
        root,
        docs.map(({ path }) => path),
        this.services.projects.getUnsavedTexts(root),
      );
      docs.forEach(({ uri }, index) => {
        const createEntry = (finding: Finding) => ({ root, finding, diagnostic: createDiagnostic(finding, uri) });
        entriesByUri.set(uri.toString(), (findingsByDoc[index] ?? []).map(createEntry));
      });
    }
    this.diagnostics.forEach((uri) => entriesByUri.has(uri.toString()) || this.diagnostics.delete(uri));
    for (const { uri } of openDocs)
      this.diagnostics.set(
        uri,
        entriesByUri.get(uri.toString())?.map(({ diagnostic }) => diagnostic),
      );
    this.entriesByUri = entriesByUri;
  }

  private listOpenDocs() {
    return vscode.window.tabGroups.all
      .flatMap(({ tabs }) => tabs)
      .flatMap(({ input }) => {
        if (!(input instanceof vscode.TabInputText)) return [];
        const location = this.services.projects.locateUri(input.uri);
        return location && this.services.projects.findDocRow(input.uri) ? [{ ...location, uri: input.uri }] : [];
      });
  }
}

function createDiagnostic({ rule, line, message, target }: Finding, uri: vscode.Uri): vscode.Diagnostic {
  const document = vscode.workspace.textDocuments.find((candidate) => candidate.uri.toString() === uri.toString());
  const text = document && line <= document.lineCount ? document.lineAt(line - 1).text : '';
  const targetOffset = target ? findTargetOffset(text, target) : -1;
  const [startColumn, endColumn] =
    target && targetOffset >= 0
      ? [targetOffset, targetOffset + target.length]
      : [Math.max(0, text.search(/\S/)), text.length];
  const { Warning, Information } = vscode.DiagnosticSeverity;
  const severity = WARNING_RULE_IDS.includes(rule) ? Warning : Information;
  const range = new vscode.Range(line - 1, startColumn, line - 1, endColumn);
  return Object.assign(new vscode.Diagnostic(range, message, severity), { source: 'Dogear', code: rule });
}
