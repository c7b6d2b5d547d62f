import * as vscode from 'vscode';
import type { FilterName } from '../../../core/search/query/filter';
import { UserError } from '../../../core/util/errors';
import { quoteFilterValue } from '../../../presentation/search-filters';
import type { ExtensionServices } from '../../services/extension-services';
import { SEARCH_VIEW_ID, SearchView } from './view';

const MAX_SELECTION_LENGTH = 300;

export function registerSearch(services: ExtensionServices): void {
  const view = new SearchView(services);
  services.addDisposables(
    vscode.window.registerWebviewViewProvider(SEARCH_VIEW_ID, view, {
      webviewOptions: { retainContextWhenHidden: true },
    }),
  );

  services.registerCommand('dogear.searchMemory', (query?: unknown) =>
    view.focusSearchInput(typeof query === 'string' ? { query } : {}),
  );
  services.registerCommand('dogear.openProblems', () =>
    view.focusSearchInput({ query: 'type:problem status:open ', onlyThisProject: false }),
  );
  services.registerCommand('dogear.searchMemoryForSelection', () =>
    view.focusSearchInput({ query: stripQuerySyntax(getSelectedText()), onlyThisProject: false }),
  );
  services.registerCommand('dogear.memoryForFile', async (clickedUri?: unknown) => {
    const uri = clickedUri instanceof vscode.Uri ? clickedUri : vscode.window.activeTextEditor?.document.uri;
    await services.projects.ready;
    const location = uri && services.projects.locateUri(uri);
    if (!location?.path) throw new UserError('Open a file of the project first.');
    // A `project:` filter selects the clicked file's project and, unlike `onlyThisProject`, applies only to this query.
    const projectValue = await services.engine.getProjectFilterValue(location.project.root);
    await view.focusSearchInput({
      query: formatFilter('project', projectValue) + formatFilter('file', location.path),
      onlyThisProject: false,
    });
  });
}

const formatFilter = (name: FilterName, value: string) => `${name}:${quoteFilterValue(value)} `;

/** Returns the selected text, or the word at the cursor if the selection is empty. */
function getSelectedText(): string {
  const editor = vscode.window.activeTextEditor;
  if (!editor) throw new UserError('Select some text in an editor first.');
  const { document, selection } = editor;
  const range = selection.isEmpty ? document.getWordRangeAtPosition(selection.active) : selection;
  return range ? document.getText(range).slice(0, MAX_SELECTION_LENGTH) : '';
}

/** Removes filter colons, quotes and leading minus signs, which are common in code and not intended as query syntax. */
function stripQuerySyntax(text: string): string {
  return text
    .replace(/["“”„«»]/g, ' ')
    .replace(/(?<=^|\s)-+/g, '')
    .replace(/(?<=(?:^|\s)[a-z]+):(?!:|\/\/)/gi, ' ')
    .replace(/\s+/g, ' ')
    .trim();
}
