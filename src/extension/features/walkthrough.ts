import * as vscode from 'vscode';
import type { ExtensionServices } from '../services/extension-services';

export function registerWalkthrough(services: ExtensionServices): void {
  const openWalkthrough = () =>
    vscode.commands.executeCommand('workbench.action.openWalkthrough', `${services.context.extension.id}#start`);
  // Open twice: VS Code loads extensions' walkthroughs only after the first request, which in a new profile opens the
  // built-in one instead.
  services.registerCommand('dogear.getStarted', () => openWalkthrough().then(openWalkthrough));
}
