import { getStemPrefix } from '../../text/stem';
import { foldCaseAndAccents } from '../../text/words';
import type { Bm25Scorer } from './scorer';
import type { RowMatch } from './top-k-collector';
import type { TermExpansion } from './words';

/** Fixed, so that the order does not depend on the result limit. The index has no positions, so these rows are read. */
const RERANKED_ROW_COUNT = 30;
const MAX_SCANNED_TEXT_LENGTH = 8000;
const MAX_OCCURRENCE_COUNT = 40;
/** In characters, between the starts of two words. */
const MAX_NEAR_DISTANCE = 30;
const PROXIMITY_WEIGHT = 0.8;
const WORD_CHARACTER_PATTERN = /[a-z\d]/;

/**
 * Raises the scores of the first of `matches` for query words that are in the entry's title or description, and for
 * neighbouring query words that are close together in its text. Returns the matches in their new order.
 */
export function rerankMatches(matches: RowMatch[], scorer: Bm25Scorer): RowMatch[] {
  if (!scorer.wordWeights.some(Boolean)) return matches;
  const rerankedMatches = matches
    .slice(0, RERANKED_ROW_COUNT)
    .map((match) => ({ ...match, score: match.score * computeBoost(match, scorer) }));
  return [...rerankedMatches.sort((a, b) => b.score - a.score), ...matches.slice(RERANKED_ROW_COUNT)];
}

function computeBoost({ segment, row }: RowMatch, scorer: Bm25Scorer): number {
  const { summary, context = '', details } = segment.readEntry(row);
  const title = foldCaseAndAccents(`${summary}\n${context}`);
  const text = `${title}\n${foldCaseAndAccents(details.slice(0, MAX_SCANNED_TEXT_LENGTH))}`;
  let [totalWeight, titleWeight, nearWeight] = [0, 0, 0];
  let previousWord: { offsets: number[]; weight: number } | undefined;
  scorer.listMatchedExpansions(segment, row).forEach((expansions, wordIndex) => {
    const wordWeight = scorer.wordWeights[wordIndex]!;
    totalWeight += wordWeight;
    if (expansions.length === 0) return;
    const occurrences = expansions.map((expansion) => ({ expansion, offsets: findOffsets(text, expansion) }));
    const getMaxWeight = (endOffset: number) =>
      wordWeight *
      Math.max(
        ...occurrences.map(({ expansion, offsets: [first = Infinity] }) =>
          first < endOffset ? Math.sqrt(expansion.weight) : 0,
        ),
      );
    titleWeight += getMaxWeight(title.length);
    const word = { offsets: occurrences.flatMap(({ offsets }) => offsets), weight: getMaxWeight(text.length) };
    if (previousWord && hasNearOffsets(previousWord.offsets, word.offsets))
      nearWeight += Math.min(previousWord.weight, word.weight);
    previousWord = word;
  });
  return 1 + (scorer.profile.titleWeight * titleWeight + PROXIMITY_WEIGHT * nearWeight) / totalWeight;
}

/** Returns the offsets of the words in `text` that start like the first term of `expansion`, in ascending order. */
function findOffsets(text: string, { terms: [term = ''] }: TermExpansion): number[] {
  // Stemming changes the last letter only of longer words.
  const prefix = term.length > 4 ? getStemPrefix(term) : term;
  const offsets: number[] = [];
  for (let offset = text.indexOf(prefix); offset >= 0; offset = text.indexOf(prefix, offset + 1)) {
    if (!WORD_CHARACTER_PATTERN.test(text.charAt(offset - 1)) && offsets.push(offset) === MAX_OCCURRENCE_COUNT) break;
  }
  return offsets;
}

const hasNearOffsets = (firstOffsets: number[], secondOffsets: number[]) =>
  firstOffsets.some((a) => secondOffsets.some((b) => a !== b && Math.abs(a - b) <= MAX_NEAR_DISTANCE));
