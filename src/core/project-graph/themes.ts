import { removeSecrets } from '../text/prose';
import { stemWord } from '../text/stem';
import { isStopWord } from '../text/stop-words';
import { foldCaseAndAccents, splitIdentifier, splitWords } from '../text/words';
import { getOrAdd } from '../util/collections';
import { isGenericStem } from './generic-words';

const MAX_THEME_COUNT = 8;
const MIN_RECURRENCE_COUNT = 2;
/** The minimum share of the commits, or of the paths, that must have a theme. */
const MIN_COMMIT_SHARE = 0.05;
const MIN_PATH_SHARE = 0.125;
/** Two words form one theme if they are adjacent in this share of the subjects that have the higher ranked one. */
const MIN_PHRASE_SHARE = 0.6;
const MIN_PHRASE_COUNT = 3;

/** The type and scope of a conventional commit, as in `fix(billing):`. */
const SUBJECT_PREFIX_PATTERN =
  /^(?:(?:feat|fix|docs?|style|refactor|perf|tests?|build|ci|chore|revert)|\w+(?=\())(?:\(([^)]*)\))?!?:/i;
/** Merges, releases and dependency updates say nothing about the work. */
const ROUTINE_SUBJECT_PATTERN =
  /^(merge|revert|release|update dependenc)|\b(bump|deps)\b|^(chore|build|ci)[(:!]|\bv?\d+\.\d+\.\d+\b/i;

export interface ThemeCommit {
  subject: string;
  /** The files that the commit changed. */
  paths: string[];
}

export interface ThemeSources {
  /** The files that agents read or edited. */
  paths: string[];
  /** Those of `paths` that they edited. */
  editedPaths: string[];
  commits: ThemeCommit[];
  /** The summaries of the project's memory entries. */
  memories: string[];
}

/** Maps each stem to its spelling, in the order of the text. */
type Keywords = Map<string, string>;

/**
 * Returns the parts of the project that recent work was about. Frequent words alone are mostly verbs and adjectives, so a
 * theme must also be a name in the project: several commits have it as their scope, or in both their subject and a changed
 * path; or many of `paths` or `editedPaths` have it; or one does, and several subjects or memories mention it.
 */
export function extractThemes(projectName: string, { paths, editedPaths, commits, memories }: ThemeSources): string[] {
  const projectNameStems = new Set(extractPathKeywords(`${projectName}/`).keys());
  const workCommits = commits.filter(({ subject }) => !ROUTINE_SUBJECT_PATTERN.test(subject));
  const subjects = workCommits.map(({ subject }) => subject.replace(SUBJECT_PREFIX_PATTERN, ''));
  const commitTopics = countKeywords(workCommits.map(extractCommitTopics));
  const pathNames = countKeywords(paths.map(extractPathKeywords));
  const editedNames = countKeywords(editedPaths.map(extractPathKeywords));
  const mentions = countKeywords([...subjects, ...memories].map((text) => toKeywords(listWords(text))));

  const minCommitCount = Math.max(MIN_RECURRENCE_COUNT, MIN_COMMIT_SHARE * workCommits.length);
  const themes = [...new Map([...pathNames, ...commitTopics])].flatMap(([stem, { word }]) => {
    const [commitCount = 0, pathCount = 0, editCount = 0, mentionCount = 0] = [
      commitTopics,
      pathNames,
      editedNames,
      mentions,
    ].map((counts) => counts.get(stem)?.count);
    const isTheme =
      commitCount >= minCommitCount ||
      pathCount >= Math.max(MIN_RECURRENCE_COUNT, MIN_PATH_SHARE * paths.length) ||
      editCount >= Math.max(1, MIN_PATH_SHARE * editedPaths.length) ||
      (pathCount > 0 && mentionCount >= minCommitCount);
    const weight = 2 * Math.sqrt(commitCount) + Math.sqrt(pathCount + editCount) + Math.sqrt(mentionCount);
    return isTheme ? { stem, word, weight } : [];
  });
  return joinPhrases(
    themes.sort((a, b) => b.weight - a.weight),
    subjects.map(listWords),
    projectNameStems,
  ).slice(0, MAX_THEME_COUNT);
}

/** Returns the keywords of the commit's scope, and those of its subject that are also in a path that it changed. */
function extractCommitTopics({ subject, paths }: ThemeCommit): Keywords {
  const [prefix = '', scope = ''] = SUBJECT_PREFIX_PATTERN.exec(subject) ?? [];
  const pathStems = new Set(paths.flatMap((path) => [...extractPathKeywords(path).keys()]));
  const subjectKeywords = [...toKeywords(listWords(subject.slice(prefix.length)))];
  return new Map([...toKeywords(listWords(scope)), ...subjectKeywords.filter(([stem]) => pathStems.has(stem))]);
}

/**
 * Replaces each of `themes` with the word pair in which it usually occurs, such as "rate limit". No word is returned
 * twice, and none of `excludedStems`.
 */
function joinPhrases(
  themes: { stem: string; word: string }[],
  subjects: string[][],
  excludedStems: Set<string>,
): string[] {
  const usedStems = new Set(excludedStems);
  return themes.flatMap(({ stem, word }) => {
    if (usedStems.has(stem)) return [];
    const subjectsWithTheme = subjects.filter((words) => words.some((other) => stemWord(other) === stem));
    const phrases = subjectsWithTheme.map((words): Keywords => {
      const pairs = words.slice(1).map((second, index) => [words[index]!, second]);
      const isPhrase = (pair: string[]) => toKeywords(pair).size === 2 && toKeywords(pair).has(stem);
      return new Map(pairs.filter(isPhrase).map((pair) => [pair.map(stemWord).join(' '), pair.join(' ')]));
    });
    const [phraseStems = stem, phrase = { word }] =
      [...countKeywords(phrases)]
        .filter(([key]) => !key.split(' ').some((other) => usedStems.has(other)))
        .find(([, { count }]) => count >= Math.max(MIN_PHRASE_COUNT, MIN_PHRASE_SHARE * subjectsWithTheme.length)) ??
      [];
    for (const usedStem of phraseStems.split(' ')) usedStems.add(usedStem);
    return phrase.word;
  });
}

/** Returns, for each stem, the number of `texts` that have it and its first spelling. */
function countKeywords(texts: Keywords[]): Map<string, { word: string; count: number }> {
  const counts = new Map<string, { word: string; count: number }>();
  for (const keywords of texts)
    for (const [stem, word] of keywords) getOrAdd(counts, stem, () => ({ word, count: 0 })).count++;
  return counts;
}

const listWords = (text: string) => splitWords(removeSecrets(text)).map((word) => word.toLowerCase());

/** Omits the extension, and dot directories, which contain the configuration of tools. */
function extractPathKeywords(path: string): Keywords {
  const names = /(^|\/)\./.test(path) ? [] : splitWords(removeSecrets(path.replace(/\.\w+$/, '')));
  return toKeywords(names.flatMap(splitIdentifier).map((word) => word.toLowerCase()));
}

function toKeywords(words: string[]): Keywords {
  const isKeyword = (word: string) =>
    /^\p{L}[\p{L}\p{M}\d]{2,23}$/u.test(word) &&
    !/\d\D+\d|\d{3}/.test(word) &&
    !isStopWord(foldCaseAndAccents(word)) &&
    !isGenericStem(stemWord(word));
  return new Map(words.filter(isKeyword).map((word) => [stemWord(word), word]));
}
