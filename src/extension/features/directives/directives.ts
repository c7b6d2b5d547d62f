import * as vscode from 'vscode';
import { TEAM_CONFIG_PATH } from '../../../core/config/team-config';
import { previewEdits } from '../../services/edit-preview';
import type { ExtensionServices } from '../../services/extension-services';
import { DIRECTIVE_COMMANDS, type ViolationRef } from '../../shared/directive-hover';
import { registerMarks } from './marks';
import { registerViolationStatus } from './violation-status';

const VIOLATION_SCHEME = 'dogear-violation';

export function registerDirectives(services: ExtensionServices): void {
  const { engine, projects } = services;
  registerMarks(services);
  registerViolationStatus(services);
  registerShowViolation(services);

  const previewDirectiveEdit = (root: string, id: string, action: 'disable' | 'copy', title: string) =>
    previewEdits(services, root, `${action} ${id}`, async (unsavedTextByPath) => ({
      title,
      edits: [await engine.planDirectiveEdit(root, id, action, unsavedTextByPath[TEAM_CONFIG_PATH])],
    }));
  services.registerCommand(DIRECTIVE_COMMANDS.disable, (root: string, id: string) =>
    previewDirectiveEdit(root, id, 'disable', 'Stop checking this line'),
  );
  services.registerCommand(DIRECTIVE_COMMANDS.edit, async (root: string, id: string) => {
    const { before, after, line = 1 } = await engine.planDirectiveEdit(root, id, 'copy');
    if (before !== after) return previewDirectiveEdit(root, id, 'copy', `Copy the check to ${TEAM_CONFIG_PATH}`);
    // The file already has an entry for the directive.
    const project = await projects.pickProject(root);
    const selection = new vscode.Range(line - 1, 0, line - 1, 0);
    return project && vscode.window.showTextDocument(projects.getUri(project, TEAM_CONFIG_PATH), { selection });
  });
}

/** Opens the offending call as a read-only plain text document, which the editor neither saves nor backs up. */
function registerShowViolation(services: ExtensionServices): void {
  const provideTextDocumentContent = async (uri: vscode.Uri) => {
    const { root, header, ...violation } = JSON.parse(uri.query) as ViolationRef;
    const call = await services.engine.getOffendingCall(root, violation);
    const body = call
      ? [`Log:     ${call.logFile}`, '', call.text || 'The violation is the absence of a call after this prompt.']
      : ['', 'The agent’s log no longer contains this call, and Dogear stores no copy.'];
    return `${[...header, ...body].join('\n')}\n`;
  };
  services.addDisposables(
    vscode.workspace.registerTextDocumentContentProvider(VIOLATION_SCHEME, { provideTextDocumentContent }),
  );
  services.registerCommand(DIRECTIVE_COMMANDS.showViolation, async (violation: ViolationRef) => {
    const query = JSON.stringify(violation);
    await vscode.window.showTextDocument(vscode.Uri.from({ scheme: VIOLATION_SCHEME, path: 'Violation.txt', query }));
  });
}
