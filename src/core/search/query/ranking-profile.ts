/** The ranking parameters that depend on the length of the query. */
export interface RankingProfile {
  /** Below 1, it narrows the gap between rare and common words. */
  idfExponent: number;
  /** An entry gains nothing from being shorter than this share of the mean, or a fragment would win with one word. */
  minRelativeLength: number;
  /** The boost for a title that has every word. */
  titleWeight: number;
}

const MAX_KEYWORD_COUNT = 3;
const TITLE_WEIGHT_PER_WORD = 0.8;
const MAX_TITLE_WEIGHT = 4.8;

/**
 * A few keywords should all match. A longer query has incidental words: no title has them all, and the rarest of them
 * occurs by chance in the body of some long entry.
 */
export function selectRankingProfile(wordCount: number): RankingProfile {
  if (wordCount <= MAX_KEYWORD_COUNT)
    return { idfExponent: 1, minRelativeLength: 1, titleWeight: TITLE_WEIGHT_PER_WORD };
  const titleWeight = Math.min(MAX_TITLE_WEIGHT, TITLE_WEIGHT_PER_WORD * wordCount);
  return { idfExponent: 0.7, minRelativeLength: 0.5, titleWeight };
}
