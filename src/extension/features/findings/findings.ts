import * as vscode from 'vscode';
import type { RuleId } from '../../../core/model/rule-ids';
import { formatPlural } from '../../../core/text/format';
import { showStatusConfirmation, type ExtensionServices } from '../../services/extension-services';
import { applyFix, suppressRule } from './apply-fix';
import { registerDocCodeLens } from './code-lens';
import { FindingDiagnostics } from './diagnostics';

export function registerFindings(services: ExtensionServices): void {
  registerDocCodeLens(services);
  const findingDiagnostics = new FindingDiagnostics(services);
  const providedCodeActionKinds = [vscode.CodeActionKind.QuickFix];
  services.addDisposables(
    findingDiagnostics,
    vscode.languages.registerCodeActionsProvider({ scheme: 'file' }, findingDiagnostics, { providedCodeActionKinds }),
  );

  services.registerCommand('dogear.applyFix', (root: string, findingId: string) => applyFix(services, root, findingId));
  services.registerCommand('dogear.suppressRule', (root: string, rule: RuleId, path?: string) =>
    suppressRule(services, root, rule, path),
  );
  services.registerCommand('dogear.dismissFinding', async (root: string, findingId: string) => {
    await services.engine.dismissFinding(root, findingId, services.projects.getUnsavedTexts(root));
    showStatusConfirmation('Dismissed. “Dogear: Restore Dismissed Findings” brings it back');
  });
  services.registerCommand('dogear.restoreFindings', async (requestedRoot?: string) => {
    const root = requestedRoot ?? (await services.projects.pickProject())?.root;
    if (root === undefined) return;
    const restoredCount = await services.engine.restoreFindings(root);
    const message =
      restoredCount > 0 ? `${formatPlural(restoredCount, 'dismissed finding')} restored` : 'no finding was dismissed';
    void vscode.window.showInformationMessage(`Dogear: ${message}.`);
  });
}
