import * as vscode from 'vscode';
import { formatCount, formatPlural } from '../../core/text/format';
import { formatVocabulary, type VocabularyFormat } from '../../core/vocabulary/formats';
import type { ExtensionServices } from '../services/extension-services';

const FORMAT_ITEMS: { format: VocabularyFormat; label: string; description: string }[] = [
  { format: 'prompt', label: 'Prompt', description: 'one comma-separated line, for speech-to-text' },
  { format: 'lines', label: 'Lines', description: "one term a line, for a spell checker's word list" },
  { format: 'json', label: 'JSON', description: 'with scores and counts' },
];

export function registerVocabulary(services: ExtensionServices): void {
  services.registerCommand('dogear.copyVocabulary', async () => {
    const project = await services.projects.pickProject();
    if (!project) return;
    const progressOptions = { location: vscode.ProgressLocation.Window, title: 'Collecting the vocabulary' };
    const vocabulary = await vscode.window.withProgress(progressOptions, () =>
      services.engine.getProjectVocabulary(project.root),
    );
    const { terms, total } = vocabulary;
    if (total === 0)
      return void vscode.window.showInformationMessage("This project's docs have no terms of their own.");

    const choice = await vscode.window.showQuickPick(FORMAT_ITEMS, {
      title: 'Copy Vocabulary',
      placeHolder: formatVocabulary(vocabulary, 'prompt'),
    });
    if (!choice) return;
    await vscode.env.clipboard.writeText(formatVocabulary(vocabulary, choice.format));
    const copiedTermsText =
      total > terms.length ? `the top ${terms.length} of ${formatCount(total)} terms` : formatPlural(total, 'term');
    void vscode.window.showInformationMessage(`Copied ${copiedTermsText}.`);
  });
}
