import type * as vscode from 'vscode';
import { FEATURE_REGISTRATIONS } from './features';
import { ExtensionServices } from './services/extension-services';

let services: ExtensionServices | undefined;

export function activate(context: vscode.ExtensionContext): void {
  services = new ExtensionServices(context);
  for (const registerFeature of FEATURE_REGISTRATIONS) registerFeature(services);
}

export async function deactivate(): Promise<void> {
  await services?.worker.dispose();
}
