import * as vscode from 'vscode';
import { showStatusConfirmation, type ExtensionServices } from '../../services/extension-services';
import { TOGGLE_SHADING_COMMAND } from '../../shared/command-ids';
import { toggleSetting } from '../../shared/toggle-setting';
import { showDocsForFile } from './docs-for-file';
import { getShadingSettings, SectionShading } from './shading';

export function registerSections(services: ExtensionServices): void {
  const shading = new SectionShading(services);
  services.addDisposables(shading, vscode.languages.registerCodeLensProvider({ scheme: 'file' }, shading));
  services.registerCommand(TOGGLE_SHADING_COMMAND, async () => {
    await toggleSetting(getShadingSettings(), 'shading');
    shading.revealFirstUnseenSection();
    showStatusConfirmation(`Dogear: ${shading.describeState()}`);
  });
  services.registerCommand('dogear.docsForFile', (uri?: vscode.Uri) => showDocsForFile(services, uri));
}
