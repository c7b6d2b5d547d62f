import { delimiter, join } from 'node:path';
import * as vscode from 'vscode';
import type { ExtensionServices } from '../services/extension-services';

const SETTING_KEY = 'dogear.terminalCommand';

/** Adds the `dogear` command to the `PATH` of the integrated terminal. */
export function registerTerminalCommand(services: ExtensionServices): void {
  const updateCommand = () => services.runInBackground(services.projects.ready.then(() => updatePath(services)));
  updateCommand();
  services.addDisposables(
    vscode.workspace.onDidChangeConfiguration((event) => event.affectsConfiguration(SETTING_KEY) && updateCommand()),
  );
}

async function updatePath({ context, engine, host }: ExtensionServices): Promise<void> {
  const variables = context.environmentVariableCollection;
  if (!vscode.workspace.getConfiguration().get(SETTING_KEY)) return variables.clear();
  // Unlike the extension's directory, this one is the same after an update, so running terminals retain the command.
  const isInstalled = context.extensionMode === vscode.ExtensionMode.Production;
  const directory = join(context.globalStorageUri.fsPath, isInstalled ? 'bin' : 'bin-development');
  variables.description = 'Adds the `dogear` command.';
  // Appended, so that a command that the user installed has precedence. A login shell can reset `PATH`, so it is also
  // applied after the shell's profile.
  variables.append('PATH', delimiter + directory, { applyAtProcessCreation: true, applyAtShellIntegration: true });
  await engine.writeTerminalCommand(directory, host);
}
