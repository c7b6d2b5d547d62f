import { stemmer as russian } from '@orama/stemmers/russian';
import { stemmer as english } from 'stemmer';

/** Longer words are hashes or data, which are not worth stemming. */
const MAX_WORD_LENGTH = 40;

/**
 * Returns the stem of a case-folded English or Russian `word`. It is a lookup key and often not a word, so never
 * display it.
 */
export function stemWord(word: string): string {
  // A word of up to three letters is usually an acronym: `aws`, `dns`, `ios`.
  if (word.length <= 3 || word.length > MAX_WORD_LENGTH) return word;
  if (/^[a-z]+$/.test(word)) return english(word);
  return /^[а-я]+$/.test(word) ? russian(word) : word;
}

/**
 * Returns the prefix shared by all words with the stem `stemmed`. Stemming removes a suffix and may change the letter
 * before it.
 */
export const getStemPrefix = (stemmed: string): string => stemmed.slice(0, Math.max(1, stemmed.length - 1));
