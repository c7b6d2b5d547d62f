import { stemWord } from '../../text/stem';
import { isStopWord } from '../../text/stop-words';
import { selectNearestTerms } from '../../text/term-dictionary';
import { isUnsegmentedScript, splitWords } from '../../text/words';
import { compareText } from '../../util/collections';
import { getSurfaceForm } from '../index/terms';
import { toIndexTerm, type Vocabulary } from '../index/vocabulary';
import type { SearchCorpus } from './corpus';
import { createUnitPattern } from './units';
import type { QueryWord, TermExpansion } from './words';

const MIN_PREFIX_LENGTH = 3;
const MAX_EXPANSION_COUNT = 32;
const INEXACT_MATCH_WEIGHT = 0.5;

/** Expands the last query word to the most frequent indexed words that have it as a prefix. */
export function addPrefixExpansions(words: QueryWord[], lastToken: string, vocabulary: Vocabulary): void {
  const tokenWords = splitWords(lastToken);
  const lastWord = tokenWords.at(-1) ?? '';
  const prefix = getSurfaceForm(lastWord).fullWord;
  if (prefix.length < MIN_PREFIX_LENGTH || isUnsegmentedScript(lastWord)) return;
  // `for` is a stop word after other words, but a prefix of `format` when it is the only word.
  if (isStopWord(prefix)) {
    if (words.length > 0) return;
    words.push({ originalText: lastWord, surfaceForms: [], expansions: [] });
  }
  const word = words.findLast(({ originalText }) => originalText.includes(lastWord));
  const idfLimitTerm = stemWord(prefix);
  const precedingTerms = word?.expansions[0]?.terms.filter((term) => term !== idfLimitTerm) ?? [];
  const unitPattern = word?.expansions[0]?.unitPattern && createUnitPattern(word.originalText, true);
  // `4.2.100` and `ORA-600` are not incomplete spellings of `4.2.1000` and `ORA-6001`.
  if (unitPattern && /^\d/.test(prefix)) return;
  const completions = vocabulary
    .findByPrefix(prefix)
    .sort((a, b) => b[1].postingCount - a[1].postingCount || compareText(a[0], b[0]));
  const stems = new Set([idfLimitTerm]);
  for (const completion of completions) if (stems.add(toIndexTerm(...completion)).size > MAX_EXPANSION_COUNT) break;
  for (const term of [...stems].slice(1)) {
    word?.expansions.push({
      match: 'prefix',
      terms: [...precedingTerms, term],
      weight: INEXACT_MATCH_WEIGHT,
      idfLimitTerm,
      unitPattern,
    });
  }
}

/**
 * Returns the `words` that are not in the index as typed, each expanded to the nearest indexed terms by edit distance.
 */
export function correctTypos(words: QueryWord[], corpus: SearchCorpus): QueryWord[] {
  return words.flatMap(({ originalText, surfaceForms }) => {
    const similarTermsByPart = surfaceForms.map((surfaceForm) =>
      corpus.hasTerm(stemWord(surfaceForm)) ? [] : findSimilarTerms(surfaceForm, corpus.vocabulary),
    );
    const correctedTerms = similarTermsByPart.flatMap((terms, misspelledIndex) =>
      terms.map((term) =>
        surfaceForms.map((surfaceForm, index) => (index === misspelledIndex ? term : stemWord(surfaceForm))),
      ),
    );
    const expansions = correctedTerms.map((terms): TermExpansion => ({
      match: 'typo',
      terms,
      weight: INEXACT_MATCH_WEIGHT,
    }));
    return expansions.length > 0 ? { originalText, surfaceForms, expansions } : [];
  });
}

/** Assumes that the first letter is correct, unless it is transposed with the second. */
function findSimilarTerms(surfaceForm: string, vocabulary: Vocabulary): string[] {
  if (surfaceForm.length < 4 || /\d/.test(surfaceForm)) return [];
  const maxEditDistance = surfaceForm.length < 8 ? 1 : 2;
  const prefixes = [surfaceForm[0]!, surfaceForm[1]! + surfaceForm[0]!];
  // A single edit to a four-letter word usually produces a different word: `rust` is not a typo for `rest`.
  const isDistinctWord = (candidate: string) =>
    surfaceForm.length === 4 &&
    candidate.length <= 4 &&
    [...candidate].sort().join() !== [...surfaceForm].sort().join();
  const candidates = vocabulary
    .findSimilar(surfaceForm, maxEditDistance, prefixes)
    .filter(({ term }) => !isDistinctWord(term));
  const nearestTerms = selectNearestTerms(candidates).map(({ term, value }) => toIndexTerm(term, value));
  return [...new Set(nearestTerms)].slice(0, MAX_EXPANSION_COUNT);
}
