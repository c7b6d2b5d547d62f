import { isStopWord } from '../text/stop-words';
import type { WordFrequencyClass, WordFrequencyClassifier } from '../text/word-frequency';
import { parseWordList } from '../text/word-list';
import { foldCaseAndAccents, splitIdentifier } from '../text/words';
import type { VocabularyWord } from './words';

const toWordSet = (list: string) => new Set(parseWordList(list));

/** Common words missing from the English word lists, which contain no names, abbreviations or very new words. */
const EXTRA_COMMON_WORDS = toWordSet(`
  aka etc eg ie vs ok okay faq fyi tl dr non pre un co de multi sub semi anti meta min max misc info foo bar baz qux
  hadn mustn needn shan cannot english internet online offline email website webpage login logout signup app com org
  monday tuesday wednesday thursday friday saturday sunday january february march april june july august september
  october november december jan feb mar apr jun jul aug sep sept oct nov dec lorem ipsum www
  et al note tip warning caution important`);

/** Words that occur in nearly every software project. They are technical, but not specific to this project. */
const GENERIC_SOFTWARE_WORDS = toWordSet(`
  admin api arg args ascii async auth backend backtick bash bool boolean bugfix builtin callback cd changelog ci cli
  cmd codebase config const cpu css ctrl db debug dev dir dist doc docs dropdown endpoint enum env eval exe expr
  fallback filename filesystem fn frontend func gb git github gui hardcode hostname html http https id ide init
  installer int io ip js json kb len lib lifecycle linter linux localhost macos markdown mb md metadata mkdir
  namespace newline null os param pr py readme regex repo runtime sdk src standalone stderr stdin stdout str struct
  subcommand subdirectory tb timeout timestamp tmp todo ts txt ui unix uri url username usr utc utf util var
  walkthrough whitespace wildcard windows workaround workflow xml yaml yml`);

const PREFIX_PATTERN = /^(?:un|re|pre|non|sub|de|mis|over|auto|multi|inter)(?=.{4})/;
const SUFFIX_PATTERN =
  /(?<=.{4})(?:s|es|ed|ing|ly|ally|[ai]ble|[ai]bility|ness|less|ation|i[sz](?:es?|ed|ing|ation)|ity)$/;
/**
 * Matches an inner capital, digit or underscore, except in an all-capitals word of five or more letters, which is only
 * emphasis.
 */
const TECHNICAL_TERM_PATTERN = /^(?!\p{Lu}{5,}$).+[\p{Lu}\d_]/u;

const PROPER_NOUN_WEIGHTS: Record<WordFrequencyClass, number> = { common: 0.5, ordinary: 0.9, rare: 1, unknown: 1.2 };
/** For a capitalized word that never occurs alone in mid-sentence: often a person's first or last name. */
const NAME_FRAGMENT_WEIGHT = 0.7;
const IDENTIFIER_WEIGHT = 0.7;
/** A word of two letters, or of three lowercase letters, is usually a variable, a unit or a shell command. */
const SHORT_WORD_WEIGHT = 0.6;
const GENERIC_SOFTWARE_WEIGHT = 0.25;
/** An English word can be a term if the docs use it repeatedly: `pip` as code, "plugin", "preinstalled", "ledger". */
const RECURRING_WORD_WEIGHTS = { asCode: 0.4, rare: 0.3, derived: 0.15, ordinary: 0.12 };
const MIN_RECURRING_COUNT = 3;

/** Scores how likely a word is to be specific to the project. Returns 0 for common English. */
export function computeSpecificity(
  { spelling, count, properNounCount, isCode, isNonEnglish }: VocabularyWord,
  getFrequencyClass: WordFrequencyClassifier,
): number {
  const word = foldCaseAndAccents(spelling);
  const singular = word.replace(/ies$/, 'y').replace(/s$/, '');
  if (isStopWord(word) || EXTRA_COMMON_WORDS.has(word) || EXTRA_COMMON_WORDS.has(singular)) return 0;
  if (GENERIC_SOFTWARE_WORDS.has(word) || GENERIC_SOFTWARE_WORDS.has(singular)) return GENERIC_SOFTWARE_WEIGHT;

  // There is no word list for other languages, so only a word's spelling pattern can identify it as a term.
  if ((isNonEnglish || !/[a-z]/.test(word)) && !TECHNICAL_TERM_PATTERN.test(spelling)) return 0;

  const frequencyClass = getFrequencyClass(word);
  const lengthWeight = /^(\p{L}{2}|\p{Ll}{3})$/u.test(spelling) ? SHORT_WORD_WEIGHT : 1;
  if (properNounCount >= (frequencyClass === 'common' ? MIN_RECURRING_COUNT : 1))
    return lengthWeight * PROPER_NOUN_WEIGHTS[frequencyClass];
  if (
    frequencyClass === 'unknown' &&
    !listCandidateRoots(word).some((root) => getFrequencyClass(root) !== 'unknown' || GENERIC_SOFTWARE_WORDS.has(root))
  ) {
    if (/^\p{Lu}\p{Ll}+$/u.test(spelling)) return NAME_FRAGMENT_WEIGHT;
    const isIdentifier = splitIdentifier(spelling).length > 1 && !/^\p{Lu}[^_]*$/u.test(spelling);
    return isIdentifier ? IDENTIFIER_WEIGHT : lengthWeight;
  }
  if (frequencyClass === 'common' || count < MIN_RECURRING_COUNT) return 0;
  return RECURRING_WORD_WEIGHTS[isCode ? 'asCode' : frequencyClass === 'unknown' ? 'derived' : frequencyClass];
}

/** Returns the roots from which `word`, such as "uninstalled" or "configurable", may be derived. */
function listCandidateRoots(word: string): string[] {
  const unprefixed = word.replace(PREFIX_PATTERN, '');
  const roots = unprefixed === word ? [word] : [word, unprefixed];
  for (const form of roots.slice()) {
    const root = form.replace(SUFFIX_PATTERN, '');
    if (root !== form) roots.push(root, `${root}e`, `${root}y`);
  }
  return roots;
}
