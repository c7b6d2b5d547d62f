import * as vscode from 'vscode';
import type { DocStatus } from '../../../core/insights/status';
import { formatPlural, formatTimeAgo } from '../../../core/text/format';
import { formatCoverageSummary, getPercentSeen } from '../../../presentation/coverage-messages';
import type { ExtensionServices } from '../../services/extension-services';
import { TOGGLE_SHADING_COMMAND } from '../../shared/command-ids';
import { escapeIcons } from '../../shared/formatters';

const CODE_LENS_SETTING = 'dogear.findings.codeLens';
const SHOW_INBOUND_LINKS_COMMAND = 'dogear.showInLinks';
const LOADING_LABELS = { launch: 'Loaded at launch', conditional: 'Loaded when it applies', read: '' };

/** Registers a CodeLens above each doc with its read count, inbound links and line coverage. */
export function registerDocCodeLens(services: ExtensionServices): void {
  const { projects } = services;
  const changeEmitter = new vscode.EventEmitter<void>();
  services.addDisposables(
    changeEmitter,
    projects.onDidChange(() => changeEmitter.fire()),
    vscode.workspace.onDidChangeConfiguration(
      (change) => change.affectsConfiguration(CODE_LENS_SETTING) && changeEmitter.fire(),
    ),
    vscode.languages.registerCodeLensProvider(
      { scheme: 'file' },
      {
        onDidChangeCodeLenses: changeEmitter.event,
        provideCodeLenses({ uri }) {
          const row = vscode.workspace.getConfiguration().get(CODE_LENS_SETTING, true)
            ? projects.findDocRow(uri)
            : undefined;
          const commands = row ? [...createUsageCommands(row, uri), ...createCoverageCommands(row)] : [];
          return commands.map((command) => new vscode.CodeLens(new vscode.Range(0, 0, 0, 0), command));
        },
      },
    ),
  );

  services.registerCommand(SHOW_INBOUND_LINKS_COMMAND, async (uri: vscode.Uri) => {
    const project = projects.locateUri(uri)?.project;
    const items = (projects.findDocRow(uri)?.linkedFrom ?? []).map((path) => ({ label: escapeIcons(path), path }));
    const selectedItem = await vscode.window.showQuickPick(items, { placeHolder: 'Docs that refer to this one' });
    if (project && selectedItem) await vscode.window.showTextDocument(projects.getUri(project, selectedItem.path));
  });
}

function createUsageCommands(
  { loading, reads, lastRead, linkedFrom, reachable }: DocStatus,
  uri: vscode.Uri,
): vscode.Command[] {
  const lastReadText = lastRead ? `, last ${formatTimeAgo(Date.parse(lastRead), Date.now())}` : '';
  const usageParts = [
    LOADING_LABELS[loading],
    reads > 0 || loading === 'read' ? `${formatPlural(reads, 'agent read')}${lastReadText}` : '',
  ];
  const inboundLinksTitle = `Linked from ${formatPlural(linkedFrom.length, 'doc')}${reachable ? '' : ', but no instruction file leads here'}`;
  const usageCommand = { title: usageParts.filter(Boolean).join(' · '), command: '' };
  if (linkedFrom.length > 0)
    return [usageCommand, { title: inboundLinksTitle, command: SHOW_INBOUND_LINKS_COMMAND, arguments: [uri] }];
  // A doc that the client loads automatically needs no inbound link.
  return loading === 'read' ? [usageCommand, { title: 'No doc links here', command: '' }] : [usageCommand];
}

function createCoverageCommands({ coverage }: DocStatus): vscode.Command[] {
  if (!coverage?.firstUnseen) return [];
  const tooltip = `${formatCoverageSummary(coverage)}. Click to show or hide the unseen lines.`;
  return [{ title: `${getPercentSeen(coverage)}% seen`, tooltip, command: TOGGLE_SHADING_COMMAND }];
}
