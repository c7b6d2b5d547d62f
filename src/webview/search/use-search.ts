import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import type { SearchResult } from '../../core/search/query/results';
import { editor, PAGE_SIZE, savedState, updateSavedState } from './editor-connection';
import type { SearchPageContext, SearchPageRequest } from './protocol';

interface SearchOutcome {
  /** The last successful result. It remains displayed while a filter is incomplete. */
  result?: SearchResult;
  errorMessage?: string;
  /** The request that this outcome belongs to. */
  completedRequest?: SearchPageRequest;
}

/** Sends every change of the request to the editor, and stores the response to the latest one. */
export function useSearch(onShow: () => void) {
  const [request, setRequest] = useState(savedState.request);
  const [outcome, setOutcome] = useState<SearchOutcome>({});
  const [context, setContext] = useState<SearchPageContext>();
  const latestSearch = useRef({ requestId: 0, request });
  const updateRequest = (changes: Partial<SearchPageRequest>) =>
    setRequest((previous) => ({ ...previous, limit: PAGE_SIZE, ...changes }));

  useLayoutEffect(() => {
    latestSearch.current = { requestId: latestSearch.current.requestId + 1, request };
    editor.sendMessage({ kind: 'search', ...latestSearch.current });
    updateSavedState({ request });
  }, [request]);

  useLayoutEffect(() => {
    const removeListener = editor.addListener((message) => {
      if (message.kind === 'context') return setContext(message);
      if (message.kind === 'show') {
        if (message.change.query !== undefined) updateRequest(message.change);
        return onShow();
      }
      if (message.requestId !== latestSearch.current.requestId) return;
      const completedRequest = latestSearch.current.request;
      setOutcome(({ result }) =>
        'result' in message
          ? { result: message.result, completedRequest }
          : { result, errorMessage: message.errorMessage, completedRequest },
      );
    });
    editor.sendMessage({ kind: 'ready' });
    return removeListener;
  }, []);

  return { request, updateRequest, context, ...outcome, isCurrent: outcome.completedRequest === request };
}
