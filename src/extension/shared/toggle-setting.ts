import type * as vscode from 'vscode';

/** Inverts the boolean setting `name`: in the workspace settings if they define it, else in the user settings. */
export async function toggleSetting(settings: vscode.WorkspaceConfiguration, name: string): Promise<void> {
  const hasWorkspaceValue = settings.inspect(name)?.workspaceValue !== undefined;
  await settings.update(name, !settings.get(name), !hasWorkspaceValue);
}
