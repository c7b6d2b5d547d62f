import { connectToEditor } from '../host';
import type { SearchEditorMessage, SearchPageMessage, SearchPageRequest } from './protocol';

/** The state that persists when the view is moved or the window is reloaded. */
export interface SavedSearchState {
  request: SearchPageRequest;
  /** The ids of the expanded rows. */
  expanded: string[];
  /** The `scrollTop` of the result list, in pixels. */
  scroll: number;
}

export const PAGE_SIZE = 20;

export const editor = connectToEditor<SearchPageMessage, SearchEditorMessage, SavedSearchState>();

export const savedState: SavedSearchState = editor.restoreState() ?? {
  request: { query: '', onlyThisProject: false, sort: 'relevance', limit: PAGE_SIZE },
  expanded: [],
  scroll: 0,
};

export function updateSavedState(change: Partial<SavedSearchState>): void {
  editor.saveState(Object.assign(savedState, change));
}

export function openSource(
  source: { fullPath: string; line: number; session?: string; snippet?: string },
  preserveFocus = false,
): void {
  const { fullPath, line, session, snippet } = source;
  if (session === undefined) editor.sendMessage({ kind: 'open', fullPath, line, snippet, preserveFocus });
  else editor.sendMessage({ kind: 'openConversation', session, line, snippet, preserveFocus });
}
