import { getStemPrefix } from '../../text/stem';
import {
  foldCaseAndAccents,
  isUnsegmentedScript,
  listCharacterBigrams,
  splitIdentifier,
  splitWords,
} from '../../text/words';
import { memoize } from '../../util/collections';
import type { MemoryEntry } from '../entries/entry';
import { getIndexTerms } from '../index/terms';
import type { Bm25Scorer } from './scorer';
import { createSnippet } from './snippet';
import type { RowMatch } from './top-k-collector';
import type { TermExpansion } from './words';

const TIE_BREAK_WEIGHT = 1e-6;
const MAX_SCANNED_TEXT_LENGTH = 20_000;

type Highlighter = (entry: MemoryEntry, match: RowMatch) => { matched: string[]; snippet: string };

/**
 * Creates a function that finds the query's words in an entry. It returns the words to highlight, and a snippet of the
 * line that matches the greatest weight of them. A synonym is highlighted only if the entry lacks the word itself.
 */
export function createHighlighter(scorer: Bm25Scorer): Highlighter {
  const typedExpansions = scorer.words.map(({ expansions }) => expansions.filter(({ match }) => match !== 'synonym'));
  const findTypedWords = createTextMatcher(typedExpansions, scorer.wordWeights);
  const hasSynonyms = scorer.words.some(({ expansions }, index) => expansions.length > typedExpansions[index]!.length);
  const getTextMatcher = ({ source }: MemoryEntry, { segment, row }: RowMatch) => {
    if (!hasSynonyms || source === 'conversations') return findTypedWords;
    const expansionsByWord = scorer
      .listMatchedExpansions(segment, row)
      .map((expansions, index) =>
        expansions.every(({ match }) => match === 'synonym') ? expansions : typedExpansions[index]!,
      );
    return createTextMatcher(expansionsByWord, scorer.wordWeights);
  };

  return (entry, match) => {
    const { findMatches, scoreMatches } = getTextMatcher(entry, match);
    const matched = new Set(findMatches(`${entry.summary} ${entry.context ?? ''}`));
    let bestLine = { line: '', firstMatch: '', score: -1 };
    for (const line of entry.details.slice(0, MAX_SCANNED_TEXT_LENGTH).split('\n')) {
      const lineMatches = [...new Set(findMatches(line))];
      if (lineMatches.length === 0) continue;
      for (const word of lineMatches) matched.add(word);
      // The match count breaks ties, so that a line with all parts of a path or version is preferred.
      const score = scoreMatches(lineMatches) + lineMatches.length * TIE_BREAK_WEIGHT;
      if (score > bestLine.score) bestLine = { line, firstMatch: lineMatches[0]!, score };
    }
    return { matched: [...matched], snippet: createSnippet(bestLine.line, bestLine.firstMatch) };
  };
}

function createTextMatcher(expansionsByWord: TermExpansion[][], wordWeights: number[]) {
  const terms = new Set(expansionsByWord.flat().flatMap(({ terms }) => terms));
  // Stemming every word of twenty entries would take longer than the search itself, so a prefix test rejects most words
  // first.
  const termPrefixes = [...new Set(Array.from(terms, getStemPrefix))];
  const mayMatch = (text: string) => {
    const foldedText = foldCaseAndAccents(text).replaceAll('_', '');
    return termPrefixes.some((prefix) => foldedText.includes(prefix));
  };
  const getTerm = memoize((word: string) =>
    isUnsegmentedScript(word) ? foldCaseAndAccents(word) : (getIndexTerms(word)[0] ?? ''),
  );
  const isMatch = (word: string) => terms.has(getTerm(word));
  const findWordMatches = memoize((word: string): string[] => {
    if (isUnsegmentedScript(word)) return [...listCharacterBigrams(word), ...word].filter(isMatch);
    return isMatch(word) ? [word] : splitIdentifier(word).filter((part) => part !== word && isMatch(part));
  });
  /** For each query word, the weight with which the entry's `word` matches it. */
  const getMatchWeights = memoize((word: string) =>
    expansionsByWord.map((expansions) =>
      Math.max(0, ...expansions.map(({ terms, weight }) => (terms.includes(getTerm(word)) ? weight : 0))),
    ),
  );
  return {
    findMatches: (text: string) => (mayMatch(text) ? splitWords(text).filter(mayMatch).flatMap(findWordMatches) : []),
    scoreMatches: (matches: string[]) =>
      wordWeights.reduce(
        (sum, wordWeight, index) =>
          sum + wordWeight * Math.max(...matches.map((word) => getMatchWeights(word)[index]!)),
        0,
      ),
  };
}
