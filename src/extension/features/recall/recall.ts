import * as vscode from 'vscode';
import { formatDefaultEntryPoints } from '../../../core/clients/definitions';
import type { RecallBuildResult } from '../../../core/engine/recall';
import { formatPlural } from '../../../core/text/format';
import { formatRecallHeadline, formatRecallReport } from '../../../presentation/recall-report';
import { previewEdits } from '../../services/edit-preview';
import {
  assertWorkspaceTrusted,
  showStatusConfirmation,
  type ExtensionServices,
} from '../../services/extension-services';
import { ReportDocument } from '../../services/report-document';
import type { WorkspaceProject } from '../../services/workspace-project';
import { pickRecalledFile } from './lookup';
import { StaleIndexItem } from './stale-index-item';

const SCAN_OUTPUT_NOTICE = 'A scan of the docs writes triggers.json and recall-index.json to its .claude folder.';

export function registerRecall(services: ExtensionServices): void {
  const recallCommands = new RecallCommands(services);
  const createProjectCommand = (handler: (project: WorkspaceProject) => Promise<void>) => async (root?: unknown) => {
    const project = await services.projects.pickProject(root);
    if (project) await handler(project);
  };
  services.registerCommand(
    'dogear.rebuildRecallIndex',
    createProjectCommand((project) => recallCommands.rebuildIndex(project)),
  );
  services.registerCommand(
    'dogear.lookUpTerm',
    createProjectCommand((project) => recallCommands.lookUpTerm(project)),
  );
  services.registerCommand('dogear.scanForTriggers', async (uri?: unknown) => {
    const target = uri instanceof vscode.Uri ? services.projects.locateUri(uri) : undefined;
    const project = target?.project ?? (await services.projects.pickProject());
    if (project) await recallCommands.scanDocs(project, target?.path);
  });
}

class RecallCommands {
  private readonly staleItem: StaleIndexItem;
  private readonly reportDocument: ReportDocument;

  constructor(private readonly services: ExtensionServices) {
    this.staleItem = new StaleIndexItem(services);
    this.reportDocument = new ReportDocument(services, 'dogear-recall', 'Recall Index Report');
  }

  async rebuildIndex(project: WorkspaceProject): Promise<void> {
    assertWorkspaceTrusted();
    const buildResult = await this.services.engine.buildRecallIndex(project.root);
    if (buildResult.index) this.showBuildResult(buildResult);
    else
      this.offerAction(`This project has no triggers to index. ${SCAN_OUTPUT_NOTICE}`, 'Scan Docs', () =>
        this.scanDocs(project),
      );
  }

  async scanDocs(project: WorkspaceProject, path?: string): Promise<void> {
    assertWorkspaceTrusted();
    const progressOptions = { location: vscode.ProgressLocation.Window, title: 'Scanning docs for triggers' };
    const scanResult = await vscode.window.withProgress(progressOptions, () =>
      this.services.engine.scanForTriggers(project.root, path),
    );
    if (!scanResult.index)
      return void vscode.window.showInformationMessage('This project has no docs to make triggers from.');
    this.showBuildResult(scanResult, `Scanned ${formatPlural(scanResult.scanned, 'doc')}. `);
    if (scanResult.agentInstruction) await this.offerAgentInstruction(project, scanResult.agentInstruction);
  }

  async lookUpTerm(project: WorkspaceProject): Promise<void> {
    const state = await this.services.engine.getRecallIndexState(project.root);
    const missingIndexMessage = 'This project has no recall index yet.';
    if ((state === 'none' || state === 'unbuilt') && !vscode.workspace.isTrusted) {
      return void vscode.window.showInformationMessage(`${missingIndexMessage} Making one needs a trusted workspace.`);
    }
    if (state === 'none')
      return this.offerAction(`${missingIndexMessage} ${SCAN_OUTPUT_NOTICE}`, 'Scan Docs', () =>
        this.scanDocs(project),
      );
    if (state === 'unbuilt') return this.offerAction(missingIndexMessage, 'Rebuild', () => this.rebuildIndex(project));
    await pickRecalledFile(this.services, project, state === 'stale');
  }

  /** Offers to add `instruction` to the project's instruction files or, if it has none, to copy it. */
  private async offerAgentInstruction({ root }: WorkspaceProject, instruction: string): Promise<void> {
    const planEdits = (unsavedTextByPath?: Record<string, string>) =>
      this.services.engine.planRecallInstruction(root, unsavedTextByPath);
    const message = `Agents use the index once their instructions say: ${instruction}`;
    if ((await planEdits()).edits.length > 0)
      return this.offerAction(message, 'Add the Line…', () => previewEdits(this.services, root, 'recall', planEdits));
    this.offerAction(message, 'Copy the Line', async () => {
      await vscode.env.clipboard.writeText(instruction);
      showStatusConfirmation(`Copied the line for ${formatDefaultEntryPoints()}`);
    });
  }

  private showBuildResult({ index, skipped }: RecallBuildResult, prefix = ''): void {
    this.staleItem.scheduleRefresh();
    if (!index) return;
    const skippedText = skipped.length > 0 ? ` Skipped ${formatPlural(skipped.length, 'entry', 'entries')}.` : '';
    this.offerAction(`${prefix}${formatRecallHeadline(index)}.${skippedText}`, 'Show Report', async () => {
      const skippedLines = skipped.map(({ file, reason }) => `Skipped ${file}: ${reason}`);
      await this.reportDocument.show([formatRecallReport(index), '', ...skippedLines].join('\n'));
    });
  }

  /** Does not await the notification, so that the command completes even if the user never responds. */
  private offerAction(message: string, action: string, handler: () => Promise<unknown>): void {
    void vscode.window
      .showInformationMessage(message, action)
      .then((selectedAction) => (selectedAction ? this.services.runUserAction(handler) : undefined));
  }
}
