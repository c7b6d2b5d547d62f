import type { IndexSegment } from '../search/index/segment';
import { getIndexTerms } from '../search/index/terms';
import { computeIdf } from '../search/query/bm25';
import type { QueryWord } from '../search/query/words';
import { splitWords } from '../text/words';
import { memoize } from '../util/collections';
import type { SessionRowRange } from './session-scores';

const PAIR_WEIGHT = 0.6;
const MAX_PAIR_COUNT = 16;
/** The index stores no term positions, so a passage must be read to test whether two words are adjacent. */
const MAX_READ_PASSAGE_COUNT = 4;

/**
 * Returns a function that scores a session for each pair of adjacent query words that are also adjacent in it, as in
 * "connection pool".
 */
export function createPairScorer(
  sessions: SessionRowRange[],
  words: QueryWord[],
  getWordCounts: (segment: IndexSegment) => Float32Array[],
): (session: SessionRowRange) => number {
  const getFirstTerm = memoize((word: string) => getIndexTerms(word)[0] ?? []);
  const findRowsWithBothWords = ({ segment, start, end }: SessionRowRange, firstIndex: number, maxRowCount: number) => {
    const [firstCounts, secondCounts] = [getWordCounts(segment)[firstIndex]!, getWordCounts(segment)[firstIndex + 1]!];
    const rows: number[] = [];
    for (let row = start; row < end && rows.length < maxRowCount; row++)
      if (firstCounts[row] && secondCounts[row]) rows.push(row);
    return rows;
  };
  const pairs = words.slice(1, MAX_PAIR_COUNT + 1).map((secondWord, firstIndex) => {
    const sessionFrequency = sessions.filter(
      (session) => findRowsWithBothWords(session, firstIndex, 1).length > 0,
    ).length;
    const text = ` ${[words[firstIndex]!, secondWord].flatMap(({ expansions }) => expansions[0]!.terms).join(' ')} `;
    return { firstIndex, text, score: PAIR_WEIGHT * computeIdf(sessions.length, sessionFrequency) };
  });

  return (session) => {
    const getRowTermText = memoize(
      (row: number) => ` ${splitWords(session.segment.readEntry(row).details).flatMap(getFirstTerm).join(' ')} `,
    );
    const matchedPairs = pairs.filter(({ firstIndex, text }) =>
      findRowsWithBothWords(session, firstIndex, MAX_READ_PASSAGE_COUNT).some((row) =>
        getRowTermText(row).includes(text),
      ),
    );
    return matchedPairs.reduce((sum, { score }) => sum + score, 0);
  };
}
