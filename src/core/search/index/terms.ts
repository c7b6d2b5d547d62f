import { stemWord } from '../../text/stem';
import { isStopWord } from '../../text/stop-words';
import { foldCaseAndAccents, isUnsegmentedScript, listCharacterBigrams, splitIdentifier } from '../../text/words';

/**
 * Marks a term as a surface form (an unstemmed word) rather than a stem. Prefix and typo matching also search surface
 * forms, because `cachi` is a prefix of `caching` but not of its stem.
 */
export const SURFACE_FORM_PREFIX = '~';

/** Longer words, such as base64 data, are truncated in both the index and queries. */
const MAX_WORD_LENGTH = 100;

/** A word after case and accent folding, but before stemming. */
export interface SurfaceForm {
  /** The same for `getUser`, `get_user` and `GETUSER`. */
  fullWord: string;
  /** An identifier's parts, without stop words; empty for a plain word. */
  parts: string[];
}

export function getSurfaceForm(word: string): SurfaceForm {
  const parts = splitIdentifier(word.slice(0, MAX_WORD_LENGTH)).map(foldCaseAndAccents);
  const fullWord = parts.join('');
  return { fullWord, parts: parts.length > 1 ? parts.filter((part) => !isStopWord(part)) : [] };
}

/** Returns every term under which `word` is indexed. */
export function getIndexTerms(word: string): string[] {
  if (isUnsegmentedScript(word)) {
    const foldedWord = foldCaseAndAccents(word);
    return [...foldedWord].length > 1 ? [...foldedWord, ...listCharacterBigrams(foldedWord)] : [foldedWord];
  }
  const { fullWord, parts } = getSurfaceForm(word);
  const terms: string[] = [];
  for (const surfaceForm of isStopWord(fullWord) ? parts : [fullWord, ...parts]) {
    const term = stemWord(surfaceForm);
    terms.push(term);
    if (term !== surfaceForm) terms.push(SURFACE_FORM_PREFIX + surfaceForm);
  }
  return terms;
}
