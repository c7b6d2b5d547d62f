import * as vscode from 'vscode';
import { formatCount, formatPlural } from '../../../core/text/format';
import { coalesceCalls } from '../../../core/util/coalesce-calls';
import type { ExtensionServices } from '../../services/extension-services';
import { DIRECTIVE_COMMANDS, formatViolationLink } from '../../shared/directive-hover';
import { appendParagraph, escapeMarkdownOutsideCode } from '../../shared/markdown';

const MAX_LISTED_VIOLATION_COUNT = 10;
/** A session ends without an event, so its violations are requested again at this interval while they are shown. */
const RECHECK_INTERVAL_MS = 60_000;

/** Shows a status bar item while a running session of the active project has violated a directive. */
export function registerViolationStatus(services: ExtensionServices): void {
  const { engine, projects } = services;
  const item = vscode.window.createStatusBarItem('violations', vscode.StatusBarAlignment.Right, 99);
  item.name = 'Dogear: Violated Instructions';
  item.command = 'dogear.activity.live';
  let recheckTimer: NodeJS.Timeout | undefined;

  const updateItem = coalesceCalls(async () => {
    clearTimeout(recheckTimer);
    const project = projects.active;
    if (!project?.status) return item.hide();
    const context = { root: project.root, clients: project.status.agents };
    const violations = await engine.listLiveViolations(project.root);
    if (violations.length === 0) return item.hide();
    const tooltip = new vscode.MarkdownString();
    tooltip.isTrusted = { enabledCommands: [DIRECTIVE_COMMANDS.showViolation] };
    appendParagraph(tooltip, 'Instructions that running sessions have violated:');
    for (const violation of violations.slice(0, MAX_LISTED_VIOLATION_COUNT)) {
      const description = escapeMarkdownOutsideCode(violation.directive.description);
      tooltip.appendMarkdown(`- ${formatViolationLink(violation, context)}: ${description}\n`);
    }
    if (violations.length > MAX_LISTED_VIOLATION_COUNT)
      tooltip.appendMarkdown(`- and ${formatCount(violations.length - MAX_LISTED_VIOLATION_COUNT)} more\n`);
    item.text = `$(warning) ${formatPlural(violations.length, 'violation')}`;
    item.tooltip = tooltip;
    item.show();
    recheckTimer = setTimeout(() => void project.refresh(), RECHECK_INTERVAL_MS);
  });
  const refreshItem = () => services.runInBackground(updateItem());

  services.addDisposables(
    item,
    { dispose: () => clearTimeout(recheckTimer) },
    projects.onDidChange(refreshItem),
    vscode.window.onDidChangeActiveTextEditor(() => projects.all.length > 1 && refreshItem()),
  );
}
