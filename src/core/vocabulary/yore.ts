import { join } from 'node:path';
import { readText } from '../fs/files';
import { compareText, getOrAdd } from '../util/collections';
import { UserError } from '../util/errors';
import { asArray, asObject, asString, isObject, parseJson } from '../util/json';
import { StringInterner } from '../util/string-interner';
import { countSpellings } from './spelling-counts';
import { aggregateWords, isWord, type VocabularyWord } from './words';

/**
 * yore strips the first of these suffixes that leaves at least three letters. It does so twice for a word outside a
 * heading.
 */
const SUFFIXES =
  'ization ational iveness fulness ousness ation ement ment able ible ness ical ings ing ies ive ful ous ity ed ly er es s'.split(
    ' ',
  );

function computeYoreStem(word: string): string {
  const suffix = SUFFIXES.find((candidate) => word.length >= candidate.length + 3 && word.endsWith(candidate));
  return suffix ? word.slice(0, -suffix.length) : word;
}

export interface YoreIndex {
  /** The file of each posting, by stem. */
  postings: Map<string, string[]>;
  /** The headings as Markdown. They are the only unstemmed words in the index. */
  headings: string;
}

/** Returns `undefined` if `directory` has no index. */
export function readYoreIndex(directory: string): YoreIndex | undefined {
  const file = directory.endsWith('reverse_index.json') ? directory : join(directory, 'reverse_index.json');
  const text = readText(file);
  if (text === undefined) return undefined;
  const { keywords } = asObject(parseJson(text));
  if (!isObject(keywords))
    throw new UserError(
      `${file} is corrupt or is not a yore index: expected an object in "keywords". Run "yore build" again.`,
    );
  const postings = new Map<string, string[]>();
  const headings = new Set<string>();
  for (const [stem, entries] of Object.entries(keywords)) {
    for (const { file, heading } of asArray(entries).map(asObject)) {
      getOrAdd(postings, stem, () => []).push(asString(file) ?? '');
      if (typeof heading === 'string') headings.add(`# ${heading}`);
    }
  }
  return { postings, headings: [...headings].join('\n') };
}

/**
 * Returns the words of a yore index with its counts. Each stem's spelling is recovered from the headings or from
 * `docs`. A stem found in neither is omitted unless `includeStems` is set.
 */
export function extractYoreWords(
  { postings, headings }: YoreIndex,
  docs: Map<string, () => string>,
  includeStems: boolean,
): VocabularyWord[] {
  const fileInterner = new StringInterner();
  const computeCounts = (files: string[]) => ({
    count: files.length,
    weightedCount: files.length,
    docIndexes: [...new Set(files.map((file) => fileInterner.intern(file)))],
  });
  const unassignedPostings = new Map(postings);
  const words: VocabularyWord[] = [];
  // A stem's postings are assigned to the most frequent word with that stem.
  for (const word of aggregateWords(countSpellings(new Map([['', () => headings], ...docs]))).sort(
    compareByCountDescending,
  )) {
    const firstPassStem = computeYoreStem(word.spelling.toLowerCase());
    const files = [firstPassStem, computeYoreStem(firstPassStem)].flatMap((stem) => {
      const stemFiles = unassignedPostings.get(stem) ?? [];
      unassignedPostings.delete(stem);
      return stemFiles;
    });
    if (files.length > 0) words.push({ ...word, ...computeCounts(files) });
  }
  if (!includeStems) return words;
  const stems = [...unassignedPostings].filter(([stem]) => /^[\w-]+$/.test(stem) && isWord(stem));
  return [
    ...words,
    ...stems.map(([spelling, files]) => ({
      spelling,
      properNounCount: 0,
      isCode: false,
      isNonEnglish: false,
      ...computeCounts(files),
    })),
  ];
}

const compareByCountDescending = (a: VocabularyWord, b: VocabularyWord) =>
  b.count - a.count || compareText(a.spelling, b.spelling);
