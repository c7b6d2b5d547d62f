import { stemWord } from '../text/stem';
import { loadWordFrequencyClassifier } from '../text/word-frequency';
import { foldCaseAndAccents } from '../text/words';
import { compareText } from '../util/collections';
import { computeSpecificity } from './specificity';
import { mergeDocIndexes, type VocabularyWord } from './words';

/** Replaces the zero specificity of common words, so that they are ranked when default stop words are disabled. */
const COMMON_WORD_WEIGHT = 0.05;
const PROJECT_NAME_WEIGHT = 1.2;

export interface RankedTerm {
  term: string;
  score: number;
  count: number;
  isCommonWord: boolean;
  /** The term and its other inflections, with case and accents folded. */
  forms: string[];
}

/** Groups the inflections of each word into one term, and sorts the terms by score, most project-specific first. */
export async function rankTerms(words: VocabularyWord[], projectName: string): Promise<RankedTerm[]> {
  const getFrequencyClass = await loadWordFrequencyClassifier();
  const foldedProjectName = foldCaseAndAccents(projectName);
  const scoredWords = words.map((word) => {
    const folded = foldCaseAndAccents(word.spelling);
    const specificity = computeSpecificity(word, getFrequencyClass);
    return {
      word,
      folded,
      specificity: specificity > 0 && folded === foldedProjectName ? PROJECT_NAME_WEIGHT : specificity,
    };
  });
  // A common word is never grouped with a term; otherwise "rail" would count towards Rails.
  const inflectionGroups = Map.groupBy(
    scoredWords,
    ({ word, specificity }) => `${specificity > 0} ${getInflectionKey(word.spelling)}`,
  );
  const terms = Array.from(inflectionGroups.values(), (group): RankedTerm => {
    group.sort((a, b) => b.word.count - a.word.count || compareText(a.word.spelling, b.word.spelling));
    const { word: representativeWord, specificity } = group[0]!;
    const members = group.map(({ word }) => word);
    const totalWeightedCount = members.reduce((sum, { weightedCount }) => sum + weightedCount, 0);
    const docCount = Math.max(1, mergeDocIndexes(members).length);
    const score =
      (specificity || COMMON_WORD_WEIGHT) * Math.log2(1 + totalWeightedCount) * Math.sqrt(Math.log2(1 + docCount));
    return {
      term: representativeWord.spelling,
      score: Math.round(score * 1000) / 1000,
      count: members.reduce((sum, { count }) => sum + count, 0),
      isCommonWord: specificity === 0,
      forms: group.map(({ folded }) => folded),
    };
  });
  return terms.sort((a, b) => b.score - a.score || b.count - a.count || compareText(a.term, b.term));
}

/** Only a lowercase suffix is an inflection: `JWTs` is a plural, and `HTTPS` is not. */
function getInflectionKey(spelling: string): string {
  return /\p{Lu}s?$/u.test(spelling)
    ? foldCaseAndAccents(spelling.replace(/s$/, ''))
    : stemWord(foldCaseAndAccents(spelling));
}
