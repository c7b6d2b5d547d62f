import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import { CONVERSATIONS_OFF_NOTICE } from '../../core/search/query/results';
import { formatCount, formatPlural } from '../../core/text/format';
import { ConversationsOffer } from './conversations-offer';
import { PAGE_SIZE, savedState, updateSavedState } from './editor-connection';
import { NoMemory, NoResults, SkippedList } from './empty-states';
import { FilterChips } from './filter-chips';
import { QueryInput } from './query-input';
import { openHit } from './result-row';
import { ResultList } from './results';
import { ResultSummary } from './summary';
import { useSearch } from './use-search';

export function SearchPage() {
  const inputRef = useRef<HTMLInputElement>(null);
  const resultsRef = useRef<HTMLDivElement>(null);
  const focusInput = () => inputRef.current?.focus();
  const { request, updateRequest, context, result, errorMessage, isCurrent } = useSearch(() => {
    focusInput();
    inputRef.current?.select();
  });
  const [isCompleting, setCompleting] = useState(false);
  const [shouldOpenFirstResult, setShouldOpenFirstResult] = useState(false);

  // Enter may be pressed before the response for the last keystroke has arrived.
  useLayoutEffect(() => {
    if (!shouldOpenFirstResult || !isCurrent) return;
    setShouldOpenFirstResult(false);
    if (result?.results[0] && !errorMessage) openHit(result.results[0]);
  });
  useLayoutEffect(() => resultsRef.current?.scrollTo(0, savedState.scroll), [result === undefined]);

  const startSearch = (changes: Parameters<typeof updateRequest>[0]) => {
    resultsRef.current?.scrollTo(0, 0);
    updateRequest(changes);
  };
  const showsError = errorMessage !== undefined && !isCompleting;
  const remainingCount = result ? result.total - result.results.length : 0;
  return (
    <>
      <header>
        <QueryInput
          inputRef={inputRef}
          query={request.query}
          values={context?.overview.values ?? {}}
          onChange={(query) => startSearch({ query })}
          onCompleting={setCompleting}
          onArrowDown={() => resultsRef.current?.querySelector<HTMLElement>('[role=treeitem]')?.focus()}
          onEnter={() => setShouldOpenFirstResult(true)}
        />
        <FilterChips request={request} context={context} onChange={startSearch} />
      </header>
      <div
        class="result-list"
        ref={resultsRef}
        onScroll={({ currentTarget }) => updateSavedState({ scroll: currentTarget.scrollTop })}
      >
        <p class="status" role="status">
          {!result && !errorMessage && 'Reading memory…'}
          {result &&
            result.total > 0 &&
            !showsError &&
            `${formatPlural(result.total, 'result')} in ${formatPlural(result.projects.length, 'project')}`}
        </p>
        {showsError && (
          <p class="error-message" role="alert">
            {errorMessage}
          </p>
        )}
        {result && !showsError && (
          <>
            {result.notices.map((notice) =>
              notice === CONVERSATIONS_OFF_NOTICE ? <ConversationsOffer /> : <p class="notice">{notice}</p>,
            )}
            {context && (result.total === 0 || !result.query.trim()) && <NoMemory context={context} />}
            <ResultSummary result={result} />
            <ResultList
              result={result}
              isGrouped={request.sort !== 'date' || result.sort !== 'date'}
              canWrite={context?.canWrite ?? false}
              onLeave={focusInput}
            />
            {remainingCount > 0 && (
              <button class="link show-more" onClick={() => updateRequest({ limit: request.limit + PAGE_SIZE })}>
                Show more ({formatCount(remainingCount)} left)
              </button>
            )}
            {result.total === 0 && result.query.trim() && <NoResults request={request} onChange={startSearch} />}
            {context?.overview.conversationsEnabled === false &&
              !result.notices.includes(CONVERSATIONS_OFF_NOTICE) &&
              (remainingCount === 0 || !result.query.trim()) && <ConversationsOffer />}
            {result.skipped.length > 0 && <SkippedList skipped={result.skipped} />}
          </>
        )}
      </div>
    </>
  );
}
