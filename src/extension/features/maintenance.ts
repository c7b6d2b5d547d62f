import * as vscode from 'vscode';
import { TaskScheduler } from '../../core/util/task-scheduler';
import { showStatusConfirmation, type ExtensionServices } from '../services/extension-services';
import { escapeIcons } from '../shared/formatters';

const IDLE_DELAY_MS = 60_000;

export function registerMaintenance(services: ExtensionServices): void {
  services.registerCommand('dogear.forgetProject', () => confirmAndEraseProject(services));
  services.registerCommand('dogear.includeProject', () => promptToRemoveExclusion(services));
  syncWhenIdle(services);
}

async function confirmAndEraseProject(services: ExtensionServices): Promise<void> {
  const project = await services.projects.pickProject();
  if (!project) return;
  const detail =
    `${project.root}\n\n` +
    'Its events, notes and conversations are erased, and old logs will not bring them back. This cannot be undone.\n\n' +
    '"Forget" counts later sessions again. "Forget and Exclude" also stops Dogear from reading, storing and searching this project, until you run "Dogear: Stop Excluding a Project…".';
  const question = `Erase all that Dogear holds about ${project.name}?`;
  const choice = await vscode.window.showWarningMessage(
    question,
    { modal: true, detail },
    'Forget',
    'Forget and Exclude',
  );
  if (!choice) return;
  const { left: retainedItems } = await services.engine.forgetProject(project.root, {
    exclude: choice !== 'Forget',
  });
  const retainedItemsText = `Left as they are:\n${retainedItems.map((item) => `• ${item}`).join('\n')}`;
  void vscode.window.showInformationMessage(`Dogear forgot ${project.name}.`, {
    modal: true,
    detail: retainedItemsText,
  });
}

async function promptToRemoveExclusion({ engine, projects }: ExtensionServices): Promise<void> {
  const items = (await engine.listExclusions()).map((entry) => ({ label: escapeIcons(entry), entry }));
  if (items.length === 0) return showStatusConfirmation('No project is excluded');
  const item = await vscode.window.showQuickPick(items, {
    title: 'Stop Excluding a Project',
    placeHolder: 'Dogear will read all projects that the entry matches. What was erased stays erased.',
  });
  if (!item) return;
  await engine.removeExclusionEntries([item.entry]);
  await Promise.all(projects.all.map((project) => project.refresh()));
  showStatusConfirmation(`${item.label} is no longer excluded`);
}

/**
 * Syncs all projects when the window is idle, because clients also delete old logs of projects that are never opened in
 * this editor.
 */
function syncWhenIdle(services: ExtensionServices): void {
  const scheduler = new TaskScheduler();
  const syncAllProjects = async () => {
    for (const failure of (await services.engine.syncAllProjectsDaily())?.failures ?? []) services.log.error(failure);
  };
  const onWindowStateChange = ({ active }: vscode.WindowState) => {
    if (active) scheduler.cancel('sync');
    else scheduler.debounce('sync', IDLE_DELAY_MS, () => services.runInBackground(syncAllProjects()));
  };
  onWindowStateChange(vscode.window.state);
  services.addDisposables(vscode.window.onDidChangeWindowState(onWindowStateChange), scheduler);
}
