import type { IndexSegment } from '../search/index/segment';
import { computeIdf, computeTermFrequencyWeight } from '../search/query/bm25';
import { findExpansionPostings } from '../search/query/units';
import type { QueryWord, TermExpansion } from '../search/query/words';

/**
 * An answer seldom repeats the question's words, so a passage also gets this fraction of an adjacent passage's score.
 */
const NEIGHBOR_SCORE_WEIGHT = 0.5;

/** A session's rows, from `start` (inclusive) to `end` (exclusive). */
export interface SessionRowRange {
  segment: IndexSegment;
  start: number;
  end: number;
}

/** Synonyms are omitted: a long session contains some synonym of most words, and they lowered the LoCoMo result. */
export const listSessionExpansions = ({ expansions }: QueryWord): TermExpansion[] =>
  expansions.filter(({ match }) => match !== 'synonym');

/**
 * Counts the occurrences of a query word in each row of `segment`. An inexact match counts as its `weight`, which
 * is below 1.
 */
export function countWordOccurrences(segment: IndexSegment, word: QueryWord): Float32Array {
  const counts = new Float32Array(segment.rowCount);
  for (const expansion of listSessionExpansions(word)) {
    const { weight } = expansion;
    const postingLists = findExpansionPostings(segment, expansion);
    postingLists[0]!.rows.forEach((row, index) => {
      const count = postingLists.reduce((minCount, list) => Math.min(minCount, list.counts[index]!), Infinity);
      counts[row] = Math.max(counts[row]!, weight < 1 ? weight : count);
    });
  }
  return counts;
}

/**
 * Computes BM25 scores of whole sessions and of their passages. A word's IDF is computed over the searched sessions.
 */
export class SessionScorer {
  private readonly idfs: number[];
  private readonly sessionLengths = new Map<SessionRowRange, number>();
  private readonly meanSessionLength: number;
  private readonly meanPassageLength: number;

  /** `getWordCounts` returns the result of `countWordOccurrences` for each of `words` in a segment. */
  constructor(
    sessions: SessionRowRange[],
    private readonly words: QueryWord[],
    private readonly getWordCounts: (segment: IndexSegment) => Float32Array[],
  ) {
    let [termCount, rowCount] = [0, 0];
    const sessionFrequencies = words.map(() => 0);
    for (const session of sessions) {
      const { segment, start, end } = session;
      let length = 0;
      for (let row = start; row < end; row++) length += segment.data.lengths[row]!;
      this.sessionLengths.set(session, length);
      termCount += length;
      rowCount += end - start;
      getWordCounts(segment).forEach((rowCounts, wordIndex) => {
        let row = start;
        while (row < end && rowCounts[row]! < 1) row++;
        if (row < end) sessionFrequencies[wordIndex]!++;
      });
    }
    this.idfs = sessionFrequencies.map((count) => computeIdf(sessions.length, count));
    this.meanSessionLength = termCount / sessions.length || 1;
    this.meanPassageLength = termCount / rowCount || 1;
  }

  /**
   * Returns the best passage that satisfies `isEligibleRow` (-1 if none), and for each word the sum of its scores in
   * the whole session and in that passage.
   */
  scoreSession(
    session: SessionRowRange,
    isEligibleRow: (row: number) => boolean,
  ): { row: number; wordScores: number[] } {
    const { segment, start, end } = session;
    const counts = this.getWordCounts(segment);
    const scoreWordInRow = (wordIndex: number, row: number) => {
      const count = row >= start && row < end ? counts[wordIndex]![row]! : 0;
      return (
        count &&
        this.idfs[wordIndex]! * computeTermFrequencyWeight(count, segment.data.lengths[row]! / this.meanPassageLength)
      );
    };
    const scoreWordInPassage = (wordIndex: number, row: number) =>
      Math.max(
        scoreWordInRow(wordIndex, row),
        NEIGHBOR_SCORE_WEIGHT * Math.max(scoreWordInRow(wordIndex, row - 1), scoreWordInRow(wordIndex, row + 1)),
      );

    const sessionWordCounts = this.words.map(() => 0);
    let bestPassage = { row: -1, score: 0 };
    for (let row = start; row < end; row++) {
      let occurrenceCount = 0;
      for (let wordIndex = 0; wordIndex < sessionWordCounts.length; wordIndex++) {
        sessionWordCounts[wordIndex]! += counts[wordIndex]![row]!;
        occurrenceCount += counts[wordIndex]![row]!;
      }
      if (occurrenceCount === 0) continue;
      let score = 0;
      for (let wordIndex = 0; wordIndex < sessionWordCounts.length; wordIndex++)
        score += scoreWordInPassage(wordIndex, row);
      if (score > bestPassage.score && isEligibleRow(row)) bestPassage = { row, score };
    }
    const relativeLength = this.sessionLengths.get(session)! / this.meanSessionLength;
    const wordScores = sessionWordCounts.map(
      (total, wordIndex) =>
        this.idfs[wordIndex]! * computeTermFrequencyWeight(total, relativeLength) +
        scoreWordInPassage(wordIndex, bestPassage.row),
    );
    return { row: bestPassage.row, wordScores };
  }
}
