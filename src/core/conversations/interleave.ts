import type { SortOrder } from '../search/query/results';
import type { RowMatch } from '../search/query/top-k-collector';
import { compareText } from '../util/collections';
import type { SessionMatch } from './find-sessions';

/**
 * Merges two ranked lists whose scores are not comparable. By relevance, a session precedes an entry only if its best
 * passage has more query words than the next entry, and than every remaining one of the first `comparedEntryCount`. That
 * count is fixed, so that a higher limit only appends results. By date, a session precedes only older entries.
 */
export function interleaveMatches(
  entryMatches: RowMatch[],
  sessionMatches: SessionMatch[],
  sort: SortOrder,
  countMatchedWords: (match: RowMatch) => number,
  comparedEntryCount: number,
): (RowMatch | SessionMatch)[] {
  if (sessionMatches.length === 0) return entryMatches;
  const matchedWordCounts = entryMatches.map(countMatchedWords);
  const isRankedBefore = (session: SessionMatch, index: number) =>
    sort === 'date'
      ? compareText(session.date, entryMatches[index]!.date) > 0
      : matchedWordCounts
          .slice(index, Math.max(index + 1, comparedEntryCount))
          .every((count) => count < session.matchedWordCount);
  const mergedMatches: RowMatch[] = [];
  let nextIndex = 0;
  for (const session of sessionMatches) {
    while (nextIndex < entryMatches.length && !isRankedBefore(session, nextIndex))
      mergedMatches.push(entryMatches[nextIndex++]!);
    mergedMatches.push(session);
  }
  return [...mergedMatches, ...entryMatches.slice(nextIndex)];
}
