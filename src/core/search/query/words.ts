import { stemWord } from '../../text/stem';
import { isStopWord } from '../../text/stop-words';
import { foldCaseAndAccents, isUnsegmentedScript, listCharacterBigrams, splitWords } from '../../text/words';
import { getSurfaceForm } from '../index/terms';
import type { TermScore } from './results';
import { createUnitPattern, parseVersion } from './units';

/** Below 1, because a long text may contain both `run` and `state` without being about `RunState`. */
const IDENTIFIER_PARTS_WEIGHT = 0.5;
/** Matches an error code such as `ORA-00942`, or a run of the characters that a path or qualified name may contain. */
const COMPOUND_PATTERN = /[a-zA-Z]{2,}(?:-\d+)+(?![\p{L}\p{N}]|\.\d)|[\p{L}\p{M}\p{N}_./\\:+#]+/gu;

/** One way for an entry to match a query word: by containing all of `terms`. */
export interface TermExpansion {
  match: TermScore['match'];
  terms: string[];
  weight: number;
  /** The IDF of `terms` is capped at that of this term, so that a rare completion does not outrank the typed word. */
  idfLimitTerm?: string;
  /** A related word adds to the score, but does not count as a match of the query's word. */
  isRelated?: boolean;
  /** If set, the entry's case-folded text must also match it. */
  unitPattern?: RegExp;
}

/** A word of the query. An entry's score for it is that of the best of `expansions`, plus a share of other synonyms. */
export interface QueryWord {
  originalText: string;
  /** Case-folded. The parts of `std::vector` or `getUser`, or else the word itself. */
  surfaceForms: string[];
  expansions: TermExpansion[];
  /** For a character bigram, the run of Chinese or Japanese text that it was taken from. */
  enclosingText?: string;
}

/**
 * Parses free-text `tokens` into words. `src/auth.ts` and `std::vector` are each one word, which matches only if its
 * parts are adjacent and in order.
 */
export function parseQueryWords(tokens: string[]): QueryWord[] {
  const words = tokens
    .flatMap((token) => (token.includes('://') ? [token] : (token.match(COMPOUND_PATTERN) ?? [])))
    .flatMap((compound) => {
      const words = splitWords(compound);
      const bigrams = words
        .filter(isUnsegmentedScript)
        .flatMap((unsegmentedWord) =>
          listCharacterBigrams(foldCaseAndAccents(unsegmentedWord)).map((bigram) =>
            createBigramWord(bigram, unsegmentedWord),
          ),
        );
      return [
        // Chinese text has no spaces, so the Latin words within it are separate compounds.
        ...words
          .filter(isUnsegmentedScript)
          .reduce((text, unsegmentedWord) => text.replace(unsegmentedWord, ' '), compound)
          .split(' ')
          .flatMap(parseCompoundWord),
        ...bigrams,
      ];
    });
  const getKey = ({ expansions: [expansion] }: QueryWord) => expansion!.unitPattern?.source ?? expansion!.terms.join();
  return [...new Map(words.map((word) => [getKey(word), word])).values()];
}

const createExactExpansion = (terms: string[]): TermExpansion => ({
  match: 'exact',
  terms: [...new Set(terms)],
  weight: 1,
});
const createBigramWord = (bigram: string, enclosingText: string): QueryWord => ({
  enclosingText,
  originalText: bigram,
  surfaceForms: [],
  expansions: [createExactExpansion([bigram])],
});

function parseCompoundWord(compound: string): QueryWord[] {
  const originalText = compound.replace(/[.:]+$/, '');
  const version = parseVersion(originalText);
  if (version) {
    const unitPattern = createUnitPattern(originalText);
    const spellings = [version, version.with(0, `v${version[0]}`)];
    const expansions = spellings.map((terms) => ({ ...createExactExpansion(terms), unitPattern }));
    return [{ originalText, surfaceForms: [], expansions }];
  }
  const words = splitWords(compound);
  const surfaceForms = words.map(getSurfaceForm).filter(({ fullWord }) => !isStopWord(fullWord));
  if (surfaceForms.length === 0) return [];
  const fullWords = surfaceForms.map(({ fullWord }) => fullWord);
  const parts = surfaceForms.flatMap(({ fullWord, parts }) => (parts.length > 0 ? parts : [fullWord]));
  const expansions = [createExactExpansion(fullWords.map(stemWord))];
  if (parts.join() !== fullWords.join()) {
    expansions.push(createExactExpansion([...fullWords, ...parts].map(stemWord)));
    // A single remaining part, such as `open` from `isOpen` after stop word removal, is too common to match on its own.
    if (parts.length > 1)
      expansions.push({
        ...createExactExpansion(parts.map(stemWord)),
        match: 'parts',
        weight: IDENTIFIER_PARTS_WEIGHT,
      });
  }
  if (words.length > 1) {
    const unitPattern = createUnitPattern(originalText);
    for (const expansion of expansions) expansion.unitPattern = unitPattern;
  }
  // `Next.js` is also written `nextjs`.
  if (fullWords.length > 1) expansions.push(createExactExpansion([stemWord(fullWords.join(''))]));
  return [{ originalText, surfaceForms: parts, expansions }];
}
