import { getStemPrefix, stemWord } from '../../text/stem';
import { isStopWord } from '../../text/stop-words';
import { parseWordList } from '../../text/word-list';
import { memoize } from '../../util/collections';
import { getSearchableText } from '../index/searchable-text';
import type { SearchCorpus } from './corpus';
import { EQUIVALENT_GROUPS } from './equivalent-groups';
import { RELATED_ENGLISH_GROUPS } from './related-english-groups';
import { RELATED_SOFTWARE_GROUPS } from './related-software-groups';
import { SYNONYM_GROUPS } from './synonym-groups';
import { createUnitPattern, findExpansionPostings } from './units';
import type { QueryWord } from './words';

const EQUIVALENT_WEIGHT = 0.8;
const SYNONYM_WEIGHT = 0.6;
const RELATED_WEIGHT = 0.5;
const THESAURUS: [groups: string, weight: number][] = [
  [EQUIVALENT_GROUPS, EQUIVALENT_WEIGHT],
  [SYNONYM_GROUPS, SYNONYM_WEIGHT],
];
const QUESTION_THESAURUS: typeof THESAURUS = [
  ...THESAURUS,
  [RELATED_SOFTWARE_GROUPS, RELATED_WEIGHT],
  [RELATED_ENGLISH_GROUPS, RELATED_WEIGHT],
];
const MIN_COMPOUND_PART_LENGTH = 3;
const MIN_ACRONYM_LENGTH = 3;
const MAX_ACRONYM_LENGTH = 4;
/** In words. */
const MAX_DEFINING_ENTRY_LENGTH = 1000;

/**
 * Expands `words` to software synonyms, and to other spellings that occur in `corpus`. With `isQuestion`, also to related
 * words, unless none of `words` occurs in `corpus`.
 */
export function addSynonymExpansions(words: QueryWord[], corpus: SearchCorpus, isQuestion: boolean): void {
  const plainWords = words.map(({ surfaceForms }) => (surfaceForms.length === 1 ? surfaceForms[0]! : ''));
  const stems = plainWords.map(stemWord);
  const thesaurus = isQuestion && stems.some((stem) => corpus.hasTerm(stem)) ? QUESTION_THESAURUS : THESAURUS;
  /** Lets `terms` match in place of the `wordCount` words from `start`. */
  const addExpansion = (start: number, wordCount: number, terms: string[], weight: number) => {
    // A synonym that is itself in the query would be scored twice.
    if (terms.length === 1 && stems.includes(terms[0]!)) return;
    if (!terms.every((term) => corpus.hasTerm(term))) return;
    const isRelated = weight === RELATED_WEIGHT;
    for (const [offset, { expansions }] of words.slice(start, start + wordCount).entries()) {
      const isCovered = expansions.some((other) => other.weight >= weight && other.terms.join() === terms.join());
      const idfLimitTerm = stems[start + offset];
      // The scores of the terms are summed, so each has a share of the weight.
      if (!isCovered)
        expansions.push({ match: 'synonym', terms, weight: weight / terms.length, idfLimitTerm, isRelated });
    }
  };

  plainWords.forEach((plainWord, index) => {
    if (!plainWord) return;
    const maxWordCount = plainWords[index + 1] ? 2 : 1;
    for (let wordCount = 1; wordCount <= maxWordCount; wordCount++) {
      const key = stems.slice(index, index + wordCount);
      for (const [groups, weight] of thesaurus)
        for (const terms of findAlternatives(groups, key)) addExpansion(index, wordCount, terms, weight);
    }
    // `time out` is also written `timeout`, and `healthcheck` is also written `health check`.
    if (maxWordCount > 1) addExpansion(index, 2, [stemWord(plainWord + plainWords[index + 1])], EQUIVALENT_WEIGHT);
    if (!corpus.hasTerm(stems[index]!)) {
      for (const parts of listCompoundSplits(plainWord)) {
        const terms = parts.map(stemWord);
        if (!terms.every((term) => corpus.hasTerm(term))) continue;
        const unitPattern = createUnitPattern(parts.join('-'), true);
        words[index]!.expansions.push({ match: 'synonym', terms, weight: EQUIVALENT_WEIGHT, unitPattern });
      }
    }
    for (let wordCount = MIN_ACRONYM_LENGTH; wordCount <= MAX_ACRONYM_LENGTH; wordCount++) {
      const acronym = plainWords
        .slice(index, index + wordCount)
        .map((word) => word.charAt(0))
        .join('');
      if (acronym.length === wordCount && isAcronymDefined(acronym, stems.slice(index, index + wordCount), corpus))
        addExpansion(index, wordCount, [acronym], EQUIVALENT_WEIGHT);
    }
  });
}

/** Returns the stems of the other members of each group that has a member with the stems `key`. */
function findAlternatives(groups: string, key: string[]): string[][] {
  // Stemming the whole table would take longer than a one-shot search, so only the lines with the prefix are stemmed.
  const alternatives: string[][] = [];
  const prefix = ` ${getStemPrefix(key[0]!)}`;
  for (let offset = groups.indexOf(prefix); offset >= 0;) {
    const lineEnd = groups.indexOf('\n', offset);
    const members = parseGroup(groups.slice(groups.lastIndexOf('\n', offset), lineEnd));
    const otherMembers = members.filter((member) => member.join() !== key.join());
    if (otherMembers.length < members.length) alternatives.push(...otherMembers);
    offset = groups.indexOf(prefix, lineEnd);
  }
  return alternatives;
}

const parseGroup = memoize((line: string) => parseWordList(line).map((member) => member.split('+').map(stemWord)));

function listCompoundSplits(word: string): string[][] {
  const splits: string[][] = [];
  for (let offset = MIN_COMPOUND_PART_LENGTH; offset <= word.length - MIN_COMPOUND_PART_LENGTH; offset++)
    splits.push([word.slice(0, offset), word.slice(offset)]);
  return splits.filter((parts) => !parts.some(isStopWord));
}

/** Whether an entry has `acronym` next to the words that it stands for, as in "dead letter queue (DLQ)". */
function isAcronymDefined(acronym: string, stems: string[], corpus: SearchCorpus): boolean {
  if (!corpus.hasTerm(acronym)) return false;
  const longForm = stems.map((stem) => `${getStemPrefix(stem).replace(/\W/g, '.')}\\w*`).join('\\W+(?:\\w{1,3}\\W+)?');
  const shortForm = `\\b${acronym.replace(/\W/g, '.')}\\b`;
  const pattern = new RegExp(`${longForm}\\W{1,6}${shortForm}|${shortForm}\\W{1,6}${longForm}`, 'i');
  // Very long entries contain most words by chance, and are slow to read.
  const candidates = corpus.segments.flatMap((segment) => {
    const { rows } = findExpansionPostings(segment, { terms: [acronym, ...stems] })[0]!;
    return Array.from(rows, (row) => ({ segment, row, length: segment.data.lengths[row]! }));
  });
  return candidates
    .filter(({ length }) => length <= MAX_DEFINING_ENTRY_LENGTH)
    .some(({ segment, row }) => pattern.test(getSearchableText(segment.readEntry(row))));
}
