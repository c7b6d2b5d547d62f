import { useState } from 'preact/hooks';
import type { SearchResult } from '../../core/search/query/results';
import { formatCount } from '../../core/text/format';
import { findHitProject, layOutGroups } from '../../presentation/search-groups';
import { PAGE_SIZE, savedState, updateSavedState } from './editor-connection';
import { ResultRow } from './result-row';

const MAX_EXPANDED_ROW_COUNT = 50;

interface ResultListProps {
  result: SearchResult;
  /** If `false`, the rows stay in the order of `result`, and each names its project. */
  isGrouped: boolean;
  canWrite: boolean;
  /** Called when the user presses ArrowUp on the first row, or Escape. */
  onLeave: () => void;
}

/** The result tree. It is a single tab stop; the arrow keys move the focus within it. */
export function ResultList({ result, isGrouped, canWrite, onLeave }: ResultListProps) {
  const [expandedIds, setExpandedIds] = useState(savedState.expanded);
  const [focusedId, setFocusedId] = useState<string>();
  const [expandedGroupKeys, setExpandedGroupKeys] = useState<string[]>([]);
  const getGroupKey = (title: string) => `${result.query}\n${title}`;
  const isGroupExpanded = (title: string) => expandedGroupKeys.includes(getGroupKey(title));
  const groups = isGrouped
    ? layOutGroups(result, PAGE_SIZE, isGroupExpanded)
    : [{ title: '', matches: result.total, hits: result.results, hiddenHits: [] }];
  const tabStopHit = groups.flatMap(({ hits }) => hits).find(({ id }) => id === focusedId) ?? result.results[0];

  const setRowExpanded = (id: string, isExpanded: boolean) => {
    updateSavedState({
      expanded: [...expandedIds.filter((otherId) => otherId !== id), ...(isExpanded ? [id] : [])].slice(
        -MAX_EXPANDED_ROW_COUNT,
      ),
    });
    setExpandedIds(savedState.expanded);
  };
  const moveFocus = (event: KeyboardEvent & { currentTarget: HTMLElement }) => {
    const rows = [...event.currentTarget.querySelectorAll<HTMLElement>('[role=treeitem]')];
    const index = rows.findIndex((row) => row.contains(document.activeElement));
    const targetIndex = { ArrowDown: index + 1, ArrowUp: index - 1, Home: 0, End: rows.length - 1, Escape: -1 }[
      event.key
    ];
    if (targetIndex === undefined) return;
    event.preventDefault();
    if (targetIndex < 0) onLeave();
    else rows[targetIndex]?.focus();
  };

  return (
    <div role="tree" aria-label="Results" hidden={result.results.length === 0} onKeyDown={moveFocus}>
      {groups.map(({ title, matches, hits, hiddenHits }, index) => (
        <section key={`${index} ${title}`} role="group" aria-label={title || 'Newest first'}>
          {isGrouped && (
            <h2 aria-hidden>
              <span class="label">{title}</span>
              <span class="badge">{formatCount(matches)}</span>
            </h2>
          )}
          {hits.map((hit) => (
            <ResultRow
              key={hit.id}
              hit={hit}
              projectLabel={isGrouped ? undefined : findHitProject(result, hit).label}
              canWrite={canWrite}
              isTabStop={hit === tabStopHit}
              isExpanded={expandedIds.includes(hit.id)}
              onExpand={(isExpanded) => setRowExpanded(hit.id, isExpanded)}
              onFocus={() => setFocusedId(hit.id)}
            />
          ))}
          {hiddenHits.length > 0 && (
            <button
              class="link show-more"
              role="treeitem"
              tabIndex={-1}
              onClick={({ currentTarget }) => {
                (currentTarget.previousElementSibling as HTMLElement).focus();
                setExpandedGroupKeys([...expandedGroupKeys, getGroupKey(title)]);
              }}
            >
              {hiddenHits.length} more in {title}
            </button>
          )}
        </section>
      ))}
    </div>
  );
}
