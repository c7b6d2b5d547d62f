import { getParentDirectory } from '../fs/paths';
import { isGeneratedString, splitProseAndCode } from '../text/prose';
import type { WordFrequencyClassifier } from '../text/word-frequency';
import { compareText, incrementCount, memoize } from '../util/collections';
import { computeNormalizedIdf } from './idf';
import { createKeyExtractor, getFileNameWords } from './keys';

const PHRASE_WORD_COUNT = 5;
/**
 * The number of phrase words taken from the doc's file name and title regardless of their frequency, because users
 * search for a doc by those words.
 */
const TITLE_WORD_COUNT = 2;
/** Further words of the file name and title are added to the phrase, up to this number of them in total. */
const MAX_TITLE_WORD_COUNT = 6;
const CONVERGENT_WORD_COUNT = 3;
/** The weight of one occurrence in each position, relative to one in prose. */
const POSITION_WEIGHTS = { name: 8, title: 8, directory: 0.5, heading: 2, prose: 1, code: 0.1 };
/** IDF over a few docs is unreliable, so words that are common in English are also penalized. */
const COMMON_ENGLISH_WEIGHT = 0.75;
const NUMBER_WEIGHT = 0.3;

export interface TriggerPhrase {
  phrase: string;
  convergence: string[];
  /** From 0.5, when every doc contains the phrase's words, to 1, when no other doc contains any. */
  confidence: number;
}

interface DocWords {
  path: string;
  nameWords: string[];
  titleWords: Set<string>;
  /** The weighted occurrence count of each word. Title words come first. */
  weightedCounts: Map<string, number>;
}

/** Returns a phrase for each doc that has any words, made of the words that best distinguish it from the other docs. */
export function computeDistinctivePhrases(
  texts: Map<string, string>,
  classifyWordFrequency: WordFrequencyClassifier,
): Map<string, TriggerPhrase> {
  const extractKeys = createKeyExtractor();
  const docs = [...texts].map(([path, text]) => countDocWords(path, text, extractKeys));
  const docFrequencies = new Map<string, number>();
  for (const { weightedCounts } of docs) for (const word of weightedCounts.keys()) incrementCount(docFrequencies, word);
  const getIdf = memoize((word: string) => computeNormalizedIdf(docs.length, docFrequencies.get(word) ?? 1));
  const getWordWeight = memoize((word: string) =>
    isUsableWord(word)
      ? getIdf(word) *
        (/^\d+$/.test(word) ? NUMBER_WEIGHT : classifyWordFrequency(word) === 'common' ? COMMON_ENGLISH_WEIGHT : 1)
      : 0,
  );

  const rankedDocs = docs.map((doc) => ({ doc, rankedWords: rankWords(doc, getWordWeight) }));
  const docsByTopWords = Map.groupBy(rankedDocs, ({ rankedWords }) =>
    rankedWords.slice(0, PHRASE_WORD_COUNT).sort().join(),
  );

  const phrases = new Map<string, TriggerPhrase>();
  for (const [key, group] of docsByTopWords) {
    if (key === '') continue;
    const groupFrequencies = new Map<string, number>();
    if (group.length > 1)
      for (const { rankedWords } of group) for (const word of rankedWords) incrementCount(groupFrequencies, word);
    const compareByGroupFrequency = (a: string, b: string) =>
      (groupFrequencies.get(a) ?? 0) - (groupFrequencies.get(b) ?? 0);
    for (const { doc, rankedWords } of group) {
      const words = rankedWords.slice(0, PHRASE_WORD_COUNT);
      // Copies of a doc, such as one per version, differ in little but their path. One extra word distinguishes them.
      if (group.length > 1)
        words.push(...rankedWords.slice(PHRASE_WORD_COUNT).sort(compareByGroupFrequency).slice(0, 1));
      const titleWords = new Set([...doc.nameWords, ...doc.titleWords].filter((word) => getWordWeight(word) > 0));
      words.push(...[...titleWords].slice(0, MAX_TITLE_WORD_COUNT).filter((word) => !words.includes(word)));
      phrases.set(doc.path, createPhrase(doc, words, getIdf));
    }
  }
  return phrases;
}

function createPhrase(
  { nameWords, titleWords, weightedCounts }: DocWords,
  words: string[],
  getIdf: (word: string) => number,
): TriggerPhrase {
  const meanIdf = words.reduce((sum, word) => sum + getIdf(word), 0) / words.length;
  const orderedWords = [...weightedCounts.keys()].filter((word) => words.includes(word));
  // A combination of title words, such as "retry queue", may identify a doc even if each word is common.
  const orderedTitleWords = orderedWords.filter((word) => titleWords.has(word));
  const namePairs = nameWords
    .slice(1)
    .map((word, index) => [nameWords[index]!, word])
    .filter((pair) => pair.every((word) => words.includes(word)));
  const multiWordTerms = [orderedTitleWords, ...namePairs].flatMap((term) => (term.length > 1 ? term.join(' ') : []));
  return {
    phrase: orderedWords.join(' '),
    convergence: [...words.slice(0, CONVERGENT_WORD_COUNT), ...new Set(multiWordTerms)],
    confidence: Math.round(50 + 50 * meanIdf) / 100,
  };
}

function rankWords({ titleWords, weightedCounts }: DocWords, getWordWeight: (word: string) => number): string[] {
  const rankedWords = [...weightedCounts]
    .map(([word, count]) => ({ word, score: Math.log1p(count) ** 1.5 * getWordWeight(word) }))
    .filter(({ score }) => score > 0)
    .sort((a, b) => b.score - a.score || compareText(a.word, b.word))
    .map(({ word }) => word);
  return [
    ...new Set([...rankedWords.filter((word) => titleWords.has(word)).slice(0, TITLE_WORD_COUNT), ...rankedWords]),
  ];
}

function countDocWords(path: string, text: string, extractKeys: (text: string) => string[]): DocWords {
  const { prose, code } = splitProseAndCode(text);
  const [title = '', ...headings] = prose.match(/^#{1,6}[ \t].*/gm) ?? [];
  const weightedCounts = new Map<string, number>();
  const addWords = (words: string, weight: number) =>
    extractKeys(words).forEach((word) => incrementCount(weightedCounts, word, weight));
  addWords(title, POSITION_WEIGHTS.title);
  addWords(getFileNameWords(path), POSITION_WEIGHTS.name);
  const titleWords = new Set(weightedCounts.keys());
  addWords(getParentDirectory(path), POSITION_WEIGHTS.directory);
  addWords(headings.join('\n'), POSITION_WEIGHTS.heading);
  addWords(prose, POSITION_WEIGHTS.prose);
  addWords(code, POSITION_WEIGHTS.code);
  return { path, nameWords: extractKeys(getFileNameWords(path)), titleWords, weightedCounts };
}

const isUsableWord = (word: string) => word.length > 1 && !/^\d\d+[a-z]{1,2}$/.test(word) && !isGeneratedString(word);
