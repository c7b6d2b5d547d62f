import type { MemoryOverview, SearchResult, SortOrder } from '../../core/search/query/results';

/** The query and options that the user entered. */
export interface SearchPageRequest {
  query: string;
  onlyThisProject: boolean;
  sort: SortOrder;
  limit: number;
}

/** The data that the page needs besides results. It depends on the memory entries, not on the query. */
export interface SearchPageContext {
  overview: MemoryOverview;
  /** The open project's label. */
  project: string | undefined;
  canWrite: boolean;
}

interface OpenPosition {
  /** The first line of the entry. */
  line: number;
  /** If set, the cursor is placed on the entry's line that has this text. */
  snippet?: string;
  preserveFocus: boolean;
}

export type OpenFileMessage = { kind: 'open'; fullPath: string } & OpenPosition;

/** A message from the search page to the editor. */
export type SearchPageMessage =
  | { kind: 'ready' }
  /** `requestId` increases with every request, and is returned in its response. */
  | { kind: 'search'; requestId: number; request: SearchPageRequest }
  | OpenFileMessage
  | ({ kind: 'openConversation'; session: string } & OpenPosition)
  | { kind: 'copyResume'; session: string }
  | { kind: 'turnOnConversations' }
  | { kind: 'resolve'; id: string }
  | { kind: 'remember' };

export type SearchResponse = { requestId: number } & ({ result: SearchResult } | { errorMessage: string });

/** A message from the editor to the search page. */
export type SearchEditorMessage =
  | ({ kind: 'response' } & SearchResponse)
  | ({ kind: 'context' } & SearchPageContext)
  /** Sent by a command: focus the search input and apply `change` to the request. */
  | { kind: 'show'; change: Partial<SearchPageRequest> };
