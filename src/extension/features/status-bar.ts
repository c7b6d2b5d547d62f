import * as vscode from 'vscode';
import type { StatusReport } from '../../core/engine/status';
import { formatCount, formatPlural, summarizeSkippedInputs } from '../../core/text/format';
import { NO_SESSIONS_MESSAGE, PARTIAL_COUNTS_MESSAGE } from '../../core/usage/messages';
import type { ExtensionServices } from '../services/extension-services';
import type { WorkspaceProject } from '../services/workspace-project';
import { appendParagraph, escapeMarkdown } from '../shared/markdown';
import { formatActor, formatLocalDateTime } from '../shared/formatters';

const MAX_LISTED_DOC_COUNT = 20;
/** A command with arguments would be registered anew on each update, and a click during an update could miss it. */
const SHOW_ACTIVE_INSIGHTS_COMMAND = 'dogear.showActiveInsights';

export function registerStatusBar(services: ExtensionServices): void {
  const { projects } = services;
  const item = vscode.window.createStatusBarItem('consulted', vscode.StatusBarAlignment.Right, 100);
  item.name = 'Dogear: Docs Consulted';
  let expiryTimer: NodeJS.Timeout | undefined;

  const updateItem = () => {
    clearTimeout(expiryTimer);
    const project = projects.active;
    if (!project) return item.hide();
    const { status, errorMessage, importProgress } = project;
    const tooltip = new vscode.MarkdownString();
    if (projects.all.length > 1) appendParagraph(tooltip, `Project: ${project.name}`);
    if (importProgress ?? status?.isPartial) {
      const { task = 'Importing logs', done = 1, total = 1 } = importProgress ?? {};
      item.text = `$(loading~spin) Dogear ${Math.floor((100 * done) / total)}%`;
      appendParagraph(tooltip, importProgress ? `${task}: ${formatCount(done)} of ${formatCount(total)}.` : `${task}…`);
      appendParagraph(tooltip, PARTIAL_COUNTS_MESSAGE);
    } else if (status) {
      const { sessions, docCount, runningUntil } = status.current;
      item.text = `$(book) ${formatPlural(docCount, 'doc')} consulted`;
      if (sessions.length > 1) item.text += ` · ${formatPlural(sessions.length, 'session')}`;
      if (runningUntil !== null)
        expiryTimer = setTimeout(() => void project.refresh(), Math.max(0, runningUntil - Date.now()));
      if (status.totals.sessions === 0) appendLogDirectories(tooltip, status);
      else appendConsultedDocs(tooltip, project, status);
      appendSkippedInputs(tooltip, status);
    } else if (project.isExcluded) {
      item.text = '$(eye-closed) Dogear';
      appendParagraph(tooltip, `You excluded ${project.name}. Click to stop excluding it.`);
    } else {
      item.text = errorMessage ? '$(warning) Dogear' : '$(loading~spin) Dogear';
      appendParagraph(tooltip, errorMessage ?? 'Reading the agents’ logs…');
    }
    item.command = project.isExcluded ? 'dogear.includeProject' : SHOW_ACTIVE_INSIGHTS_COMMAND;
    item.tooltip = tooltip;
    item.show();
  };

  const appendConsultedDocs = (tooltip: vscode.MarkdownString, project: WorkspaceProject, status: StatusReport) => {
    const { sessions, runningUntil } = status.current;
    const maxDocCount = Math.ceil(MAX_LISTED_DOC_COUNT / sessions.length);
    for (const session of sessions) {
      const { docs, startedAt } = session;
      const details = `${formatActor(session, status.agents)}, ${formatLocalDateTime(startedAt)}`;
      const sessionText = `${runningUntil === null ? 'the latest' : 'a running'} session (${details})`;
      appendParagraph(tooltip, docs.length > 0 ? `Read in ${sessionText}:` : `No doc was read in ${sessionText}.`);
      for (const path of docs.slice(0, maxDocCount)) {
        const target = projects.getUri(project, path).toString();
        tooltip.appendMarkdown(`- [${escapeMarkdown(path)}](${target})\n`);
      }
      if (docs.length > maxDocCount) tooltip.appendMarkdown(`- and ${formatCount(docs.length - maxDocCount)} more\n`);
    }
  };

  services.registerCommand(SHOW_ACTIVE_INSIGHTS_COMMAND, () =>
    vscode.commands.executeCommand('dogear.showInsights', projects.active?.root),
  );
  services.addDisposables(
    item,
    { dispose: () => clearTimeout(expiryTimer) },
    projects.onDidChange(updateItem),
    services.worker.onEvent((event) => event.kind === 'progress' && event.root && updateItem()),
    vscode.window.onDidChangeActiveTextEditor(updateItem),
  );
}

function appendLogDirectories(tooltip: vscode.MarkdownString, { agents }: StatusReport): void {
  appendParagraph(tooltip, `${NO_SESSIONS_MESSAGE} It looked for the logs of:`);
  for (const { title, folders: directories } of agents) {
    tooltip.appendMarkdown(`- ${title} in ${escapeMarkdown(directories.join(', '))}\n`);
  }
}

function appendSkippedInputs(tooltip: vscode.MarkdownString, { skipped }: StatusReport): void {
  const text = summarizeSkippedInputs(skipped);
  if (text) appendParagraph(tooltip, text);
}
