import type { IndexSegment } from '../search/index/segment';
import { listSessionBoundaries } from '../search/index/session-rows';
import { computeIdf } from '../search/query/bm25';
import { createRowPredicate, type FacetCondition } from '../search/query/conditions';
import type { ParsedQuery } from '../search/query/parse';
import { createExclusionMatcher, createPhraseMatcher } from '../search/query/phrases';
import type { TermScore } from '../search/query/results';
import type { RowMatch } from '../search/query/top-k-collector';
import type { QueryWord } from '../search/query/words';
import { compareText, memoize } from '../util/collections';
import { createDateProximityScorer } from './period';
import { countWordOccurrences, SessionScorer, type SessionRowRange } from './session-scores';
import { createPairScorer } from './word-pairs';

/** The weight of a day or month named in the query, relative to one query word. */
const PERIOD_WEIGHT = 4;
const MAX_PAIR_SCORED_SESSION_COUNT = 20;

/** A matching session. `row` is its best passage. */
export interface SessionMatch extends RowMatch {
  /** The number of query words in the best passage. */
  matchedWordCount: number;
  explain(): TermScore[];
}

/**
 * Returns the matching sessions in unspecified order. Filters and phrases are tested per passage; one matching passage
 * is enough.
 */
export function findSessions(
  segments: IndexSegment[],
  query: ParsedQuery,
  conditions: FacetCondition[],
  words: QueryWord[],
): SessionMatch[] {
  const sessions = segments.flatMap((segment) => listMatchingSessions(segment, conditions));
  const getWordCounts = memoize((segment: IndexSegment) => words.map((word) => countWordOccurrences(segment, word)));
  const getPhrasePredicates = memoize((segment: IndexSegment) =>
    query.phrases.map((phrase) => createPhraseMatcher(phrase)(segment)),
  );
  const getExclusionPredicates = memoize((segment: IndexSegment) =>
    query.excluded.map((text) => createExclusionMatcher(text)(segment)),
  );
  const scorer = new SessionScorer(sessions, words, getWordCounts);
  const scorePeriod = createPeriodScorer(sessions, query.text.join(' '));

  const matches = sessions.flatMap((session) => {
    const { segment, matchesConditions } = session;
    const phrasePredicates = getPhrasePredicates(segment);
    const matchesAnyRow = (predicate: (row: number) => boolean) => findLastRow(session, predicate) >= 0;
    if (getExclusionPredicates(segment).some(matchesAnyRow) || !phrasePredicates.every(matchesAnyRow)) return [];
    const isEligibleRow = (row: number) => matchesConditions(row) && (phrasePredicates[0]?.(row) ?? true);
    const { row: bestRow, wordScores } = scorer.scoreSession(session, isEligibleRow);
    const requiresWordMatch = query.text.length > 0 && phrasePredicates.length === 0;
    const row = bestRow < 0 && !requiresWordMatch ? findLastRow(session, isEligibleRow) : bestRow;
    if (row < 0) return [];
    const match: SessionMatch = {
      segment,
      row,
      score: wordScores.reduce((sum, score) => sum + score, scorePeriod(session)),
      date: segment.getFacetValue('date', row),
      matchedWordCount: getWordCounts(segment).filter((rowCounts) => rowCounts[row]).length,
      explain: () => words.flatMap((word, index) => (wordScores[index] ? toTermScore(word, wordScores[index]) : [])),
    };
    return { session, match };
  });

  const getMatchOrigin = ({ segment, row }: RowMatch) => segment.getFacetValue('origin', row);
  matches.sort(
    (a, b) => b.match.score - a.match.score || compareText(getMatchOrigin(a.match), getMatchOrigin(b.match)),
  );
  const scorePairs = createPairScorer(sessions, words, getWordCounts);
  for (const { session, match } of matches.slice(0, MAX_PAIR_SCORED_SESSION_COUNT)) match.score += scorePairs(session);
  return matches.map(({ match }) => match);
}

function listMatchingSessions(segment: IndexSegment, conditions: FacetCondition[]) {
  const matchesConditions = createRowPredicate(segment, conditions);
  const boundaries = listSessionBoundaries(segment);
  const sessions = boundaries
    .slice(1)
    .map((end, index) => ({ segment, start: boundaries[index]!, end, matchesConditions }));
  return sessions.filter((session) => findLastRow(session, matchesConditions) >= 0);
}

/** Returns the last row of the session that satisfies `predicate`, or -1. */
function findLastRow({ start, end }: SessionRowRange, predicate: (row: number) => boolean): number {
  for (let row = end - 1; row >= start; row--) if (predicate(row)) return row;
  return -1;
}

function createPeriodScorer(sessions: SessionRowRange[], text: string): (session: SessionRowRange) => number {
  const computeProximity = createDateProximityScorer(text);
  if (!computeProximity) return () => 0;
  const getDateProximity = memoize(computeProximity);
  const getSessionProximity = memoize(({ segment, start, end }: SessionRowRange) => {
    let maxProximity = 0;
    for (let row = start; row < end; row++)
      maxProximity = Math.max(maxProximity, getDateProximity(segment.getFacetValue('date', row)));
    return maxProximity;
  });
  const score = PERIOD_WEIGHT * computeIdf(sessions.length, sessions.filter(getSessionProximity).length);
  return (session) => score * getSessionProximity(session);
}

function toTermScore({ originalText, expansions: [expansion] }: QueryWord, score: number): TermScore {
  return { word: originalText, terms: expansion!.terms, match: expansion!.match, score };
}
