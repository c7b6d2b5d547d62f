import { listSessionExpansions } from '../conversations/session-scores';
import { createRowPredicate, type FacetCondition } from '../search/query/conditions';
import type { SearchCorpus } from '../search/query/corpus';
import { isFillerWord } from '../search/query/filler-words';
import type { Bm25Scorer } from '../search/query/scorer';
import type { RowMatch } from '../search/query/top-k-collector';
import type { QueryWord } from '../search/query/words';
import { memoize } from '../util/collections';

/** A hit covers the query if it matches this share of the query's words. */
const MIN_COVERAGE = 0.6;
/** A word that matches nothing is probably the subject of the question, so it counts as this many words. */
const UNMATCHED_WORD_WEIGHT = 2;

/** Returns the `words` that match no entry that satisfies `conditions`. */
export function findUnmatchedWords(
  corpus: SearchCorpus,
  scorer: Bm25Scorer,
  conditions: FacetCondition[],
): QueryWord[] {
  const getRowPredicate = memoize((segment: RowMatch['segment']) => createRowPredicate(segment, conditions));
  const hasMatch = (word: QueryWord) =>
    corpus.allSegments.some((segment) =>
      (corpus.segments.includes(segment) ? word.expansions : listSessionExpansions(word)).some(
        (expansion) =>
          !expansion.isRelated && scorer.getMatchingRows(segment, expansion).some(getRowPredicate(segment)),
      ),
    );
  return scorer.words.filter((word) => !hasMatch(word));
}

/**
 * Returns the text of `unmatchedWords` as typed. A run of Chinese or Japanese text is listed only if none of its bigrams
 * matches, because a bigram may span two words.
 */
export function listUnmatchedTerms(words: QueryWord[], unmatchedWords: QueryWord[]): string[] {
  const getTypedText = ({ enclosingText, originalText }: QueryWord) => enclosingText ?? originalText;
  const matchedTexts = words.filter((word) => !unmatchedWords.includes(word)).map(getTypedText);
  return [...new Set(unmatchedWords.map(getTypedText)).difference(new Set(matchedTexts))];
}

/** Whether one of `matches` has enough of the query's words for a summary or advice to be based on the results. */
export function isQueryCovered(matches: RowMatch[], scorer: Bm25Scorer, unmatchedWords: QueryWord[]): boolean {
  const hasContentWord = !scorer.words.every(isFillerWord);
  const unmatchedTerms = listUnmatchedTerms(scorer.words, unmatchedWords);
  const wordWeights = scorer.words.map((word) => {
    if (hasContentWord && isFillerWord(word)) return 0;
    if (!unmatchedWords.includes(word)) return 1;
    return unmatchedTerms.includes(word.enclosingText ?? word.originalText) ? UNMATCHED_WORD_WEIGHT : 0;
  });
  const totalWeight = wordWeights.reduce<number>((sum, weight) => sum + weight, 0);
  return matches.some(({ segment, row }) => {
    const matchedWeight = scorer
      .listWordMatches(segment, row)
      .reduce((sum, isMatched, index) => sum + (isMatched ? wordWeights[index]! : 0), 0);
    return matchedWeight > MIN_COVERAGE * totalWeight || totalWeight === 0;
  });
}
