import { memoize } from '../../util/collections';
import type { IndexSegment, Postings } from '../index/segment';
import { computeIdf, computeTermFrequencyWeight, containsRow } from './bm25';
import type { SearchCorpus } from './corpus';
import { getWordImportance } from './filler-words';
import { selectRankingProfile, type RankingProfile } from './ranking-profile';
import type { TermScore } from './results';
import { findExpansionPostings } from './units';
import type { QueryWord, TermExpansion } from './words';

/** An entry that covers almost none of the query loses this fraction of its score. */
const COVERAGE_WEIGHT = 0.5;
/** Higher than BM25's default, because an entry repeats the words of its topic, and mentions others once. */
const K1 = 2;
/** An entry with several synonyms of a word is more likely about it, so the weaker ones add this share of their score. */
const OTHER_SYNONYM_SHARE = 0.3;

/**
 * BM25, summed directly from the postings, and scaled by the share of the query's IDF that an entry covers.
 * MiniSearch's `search` is not used because it multiplies the sum by the number of matched words, however common, and
 * allocates several objects for every entry that contains any word.
 */
export class Bm25Scorer {
  /** For each of `words`, its IDF scaled by its importance. */
  readonly wordWeights: number[];
  readonly profile: RankingProfile;
  private wordScores = new Float64Array();
  private wordCoverages = new Float64Array();
  private readonly getPostingsLookup = memoize((segment: IndexSegment) =>
    memoize((expansion: TermExpansion) => findExpansionPostings(segment, expansion)),
  );
  private readonly getDocumentFrequency = memoize((term: string) =>
    this.corpus.segments.reduce((sum, segment) => sum + segment.getPostings(term).rows.length, 0),
  );

  constructor(
    private readonly corpus: SearchCorpus,
    readonly words: QueryWord[],
  ) {
    this.profile = selectRankingProfile(words.length);
    this.wordWeights = words.map((word) => {
      const terms = word.expansions[0]?.terms ?? [];
      return getWordImportance(word) * Math.max(0, ...terms.map((term) => this.getIdf(term)));
    });
  }

  /** Returns the score of each row; 0 for a row that matches no word. */
  scoreRows(segment: IndexSegment): Float64Array {
    const { rowCount } = segment;
    const [scores, coverages] = [new Float64Array(rowCount), new Float64Array(rowCount)];
    if (this.wordScores.length < rowCount)
      [this.wordScores, this.wordCoverages] = [new Float64Array(rowCount), new Float64Array(rowCount)];
    const { wordScores, wordCoverages } = this;
    const totalWeight = this.wordWeights.reduce((sum, weight) => sum + weight, 0);
    this.words.forEach((word, wordIndex) => {
      const matchedRowLists = word.expansions.map((expansion) => this.applyExpansion(segment, word, expansion));
      const wordShare = this.wordWeights[wordIndex]! / totalWeight;
      for (const rows of matchedRowLists) {
        for (let index = 0; index < rows.length; index++) {
          const row = rows[index]!;
          scores[row]! += wordScores[row]!;
          coverages[row]! += wordShare * wordCoverages[row]!;
          wordScores[row] = wordCoverages[row] = 0;
        }
      }
    });
    for (let row = 0; row < rowCount; row++) scores[row]! *= 1 - COVERAGE_WEIGHT * (1 - coverages[row]!);
    return scores;
  }

  /** Divides the final `score` of `row` among the query words, in proportion to their BM25 scores. */
  explainScore(segment: IndexSegment, row: number, score: number): TermScore[] {
    const matchedExpansions = this.listMatchedExpansions(segment, row);
    const termScores = this.words.flatMap((word, wordIndex) => {
      const computeWordScore = (expansions: TermExpansion[]) => {
        for (const expansion of expansions) this.applyExpansion(segment, word, expansion);
        const wordScore = this.wordScores[row]!;
        this.wordScores.fill(0);
        this.wordCoverages.fill(0);
        return wordScore;
      };
      const expansions = matchedExpansions[wordIndex]!;
      const scores = expansions.map((expansion) => computeWordScore([expansion]));
      const best = expansions[scores.indexOf(Math.max(...scores))];
      return best
        ? { word: word.originalText, terms: best.terms, match: best.match, score: computeWordScore(expansions) }
        : [];
    });
    const totalScore = termScores.reduce((sum, termScore) => sum + termScore.score, 0);
    return termScores.map((termScore) => ({ ...termScore, score: (termScore.score * score) / totalScore }));
  }

  /** Returns the rows of `segment` that match `expansion`, in ascending order. */
  getMatchingRows(segment: IndexSegment, expansion: TermExpansion): Postings['rows'] {
    return this.getPostingsLookup(segment)(expansion)[0]!.rows;
  }

  /** Returns, for each of `words`, the expansions that `row` matches. */
  listMatchedExpansions(segment: IndexSegment, row: number): TermExpansion[][] {
    return this.words.map(({ expansions }) =>
      expansions.filter((expansion) => containsRow(this.getMatchingRows(segment, expansion), row)),
    );
  }

  /** Returns, for each of `words`, whether `row` matches it by more than a related word. */
  listWordMatches(segment: IndexSegment, row: number): boolean[] {
    return this.words.map(({ expansions }) =>
      expansions.some(
        (expansion) => !expansion.isRelated && containsRow(this.getMatchingRows(segment, expansion), row),
      ),
    );
  }

  private getIdf(term: string): number {
    return computeIdf(this.corpus.entryCount, this.getDocumentFrequency(term)) ** this.profile.idfExponent;
  }

  /**
   * Raises `wordScores` and `wordCoverages` to the values for `expansion` in the rows that match it, and returns those
   * rows.
   */
  private applyExpansion(segment: IndexSegment, word: QueryWord, expansion: TermExpansion): Postings['rows'] {
    const lists = this.getPostingsLookup(segment)(expansion);
    const { rows } = lists[0]!;
    if (rows.length === 0) return rows;
    const { terms, weight, idfLimitTerm } = expansion;
    const maxIdf = idfLimitTerm === undefined ? Infinity : this.getIdf(idfLimitTerm);
    const importance = getWordImportance(word);
    const termWeights = terms.map((term) => importance * weight * Math.min(this.getIdf(term), maxIdf));
    const weakerScoreShare = expansion.match === 'synonym' ? OTHER_SYNONYM_SHARE : 0;
    const { lengths } = segment.data;
    const { wordScores, wordCoverages } = this;
    const { meanLength } = this.corpus;
    const { minRelativeLength } = this.profile;
    for (let index = 0; index < rows.length; index++) {
      const row = rows[index]!;
      const relativeLength = Math.max(minRelativeLength, lengths[row]! / meanLength);
      let score = 0;
      for (let termIndex = 0; termIndex < lists.length; termIndex++) {
        score +=
          termWeights[termIndex]! * computeTermFrequencyWeight(lists[termIndex]!.counts[index]!, relativeLength, K1);
      }
      const previousScore = wordScores[row]!;
      wordScores[row] = Math.max(score, previousScore) + weakerScoreShare * Math.min(score, previousScore);
      if (weight > wordCoverages[row]!) wordCoverages[row] = weight;
    }
    return rows;
  }
}
