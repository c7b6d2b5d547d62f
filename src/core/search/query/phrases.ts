import { foldCaseAndAccents, isUnsegmentedScript, listCharacterBigrams, splitWords } from '../../text/words';
import { getSearchableText } from '../index/searchable-text';
import type { IndexSegment } from '../index/segment';
import { getIndexTerms, SURFACE_FORM_PREFIX } from '../index/terms';

// These patterns are compiled once: compiling a pattern per phrase would take longer than the search.
const SEPARATOR_PATTERN = /[^\p{L}\p{N}]*/uy;
/** Excludes Chinese characters, which may be adjacent to a Latin word without being part of it. */
const WORD_CHARACTER_PATTERN = /[\p{sc=Latin}\p{sc=Cyrillic}\p{sc=Greek}\d]/u;

type RowPredicate = (row: number) => boolean;

/**
 * Matches the rows of a segment that contain the words of `phrase` in order, ignoring case, accents and punctuation.
 */
export function createPhraseMatcher(phrase: string): (segment: IndexSegment) => RowPredicate {
  const words = splitWords(phrase);
  const terms = words.flatMap((word) =>
    isUnsegmentedScript(word) ? listCharacterBigrams(foldCaseAndAccents(word)) : getIndexTerms(word).slice(0, 1),
  );
  const containsPhrase = createPhraseFinder(foldCaseAndAccents(phrase));
  // The postings reject most rows without decoding them.
  return (segment) => {
    const containsTerms = createAllTermsPredicate(segment, terms);
    return (row) => containsTerms(row) && containsPhrase(foldCaseAndAccents(getSearchableText(segment.readEntry(row))));
  };
}

/** Like `createPhraseMatcher`, but a single word also matches its inflected forms, as it does in a search. */
export function createExclusionMatcher(text: string): (segment: IndexSegment) => RowPredicate {
  const [word = '', ...otherWords] = splitWords(text);
  const term = getIndexTerms(word).find((term) => !term.startsWith(SURFACE_FORM_PREFIX));
  return term && otherWords.length === 0 && !isUnsegmentedScript(word)
    ? (segment) => createAllTermsPredicate(segment, [term])
    : createPhraseMatcher(text);
}

function createAllTermsPredicate(segment: IndexSegment, terms: string[]): RowPredicate {
  const matchedTermCounts = new Uint16Array(segment.rowCount);
  for (const term of terms) segment.getPostings(term).rows.forEach((row) => matchedTermCounts[row]!++);
  return (row) => matchedTermCounts[row] === terms.length;
}

/** Creates a predicate that tests whether case-folded text contains the case-folded `phrase`. */
function createPhraseFinder(phrase: string): (text: string) => boolean {
  const words = splitWords(phrase);
  const [firstWord] = words;
  if (firstWord === undefined) return (text) => text.includes(phrase);
  const isSpaceDelimited = words.map((word) => !isUnsegmentedScript(word));
  const matchesAtOffset = (text: string, start: number) => {
    let end = start + firstWord.length;
    for (let wordIndex = 1; wordIndex < words.length; wordIndex++) {
      SEPARATOR_PATTERN.lastIndex = end;
      SEPARATOR_PATTERN.test(text);
      const isJoined =
        SEPARATOR_PATTERN.lastIndex === end && isSpaceDelimited[wordIndex - 1] && isSpaceDelimited[wordIndex];
      if (isJoined || !text.startsWith(words[wordIndex]!, SEPARATOR_PATTERN.lastIndex)) return false;
      end = SEPARATOR_PATTERN.lastIndex + words[wordIndex]!.length;
    }
    return (
      !(isSpaceDelimited[0] && WORD_CHARACTER_PATTERN.test(text.charAt(start - 1))) &&
      !(isSpaceDelimited.at(-1) && WORD_CHARACTER_PATTERN.test(text.charAt(end)))
    );
  };
  return (text) => {
    let offset = text.indexOf(firstWord);
    while (offset >= 0 && !matchesAtOffset(text, offset)) offset = text.indexOf(firstWord, offset + 1);
    return offset >= 0;
  };
}
