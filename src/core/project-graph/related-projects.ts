import { resolve } from 'node:path';
import type { Citation, ProjectEvidence } from '../search/query/summary';
import { stemWord } from '../text/stem';
import { isStopWord } from '../text/stop-words';
import { foldCaseAndAccents, splitWords } from '../text/words';
import { memoize } from '../util/collections';
import { findLibrary, getLibraryDisplayName } from './libraries';
import { readProjectActivity, type ProjectNode } from './node';

export type UnlabeledEvidence = Omit<ProjectEvidence, 'label'>;

/** Additional stop words, for questions such as "what have I learned about X across projects". */
const QUESTION_WORDS = /^(learn(ed|t)?|know|remember|projects?|across|use[ds]?|using)$/;
const MAX_QUERY_WORD_COUNT = 12;

/**
 * Returns the projects whose libraries, themes, error classes and rules match at least `minWordRatio` of the words in
 * `text`, best first.
 */
export function findRelatedProjects(
  nodes: ProjectNode[],
  text: string,
  now: number,
  minWordRatio: number,
): UnlabeledEvidence[] {
  const words = text
    .split(/\s+/)
    .map((word) => foldCaseAndAccents(word).replace(/^["'(]+|["')?!,.]+$/g, ''))
    .filter((word) => word !== '' && !isStopWord(word) && !QUESTION_WORDS.test(word))
    .slice(0, MAX_QUERY_WORD_COUNT);
  const getStems = memoize((phrase: string) => splitWords(foldCaseAndAccents(phrase)).map(stemWord));
  const scoredProjects = nodes.flatMap((node) => {
    const matchedWords = new Set<string>();
    /** Returns whether the query contains every word of `phrase`, and if so adds those words to `matchedWords`. */
    const matchPhrase = (phrase: string) => {
      const queryWords = getStems(phrase).map((phraseStem) =>
        words.find((word) => getStems(word).includes(phraseStem)),
      );
      if (queryWords.length === 0 || queryWords.includes(undefined)) return false;
      for (const word of queryWords) matchedWords.add(word!);
      return true;
    };
    const libraries = words.flatMap((word) => {
      const library = findLibrary(node.libraries, word);
      if (library) matchedWords.add(word);
      return library ?? [];
    });
    const rules = node.rules.filter(({ name }) => matchPhrase(name));
    const descriptions = Object.entries({
      uses: libraries.map(({ name }) => getLibraryDisplayName(name)),
      'recently worked on': node.themes.filter(matchPhrase),
      encounters: node.errorClasses.map(({ name }) => name).filter(matchPhrase),
      applies: rules.map(({ name }) => name),
    }).flatMap(([relation, names]) => (names.length > 0 ? `${relation} ${[...new Set(names)].join(', ')}` : []));
    if (matchedWords.size === 0 || matchedWords.size < words.length * minWordRatio) return [];

    const file = (libraries[0] ?? rules[0])?.file;
    const source: Citation | null = file ? { file, fullPath: resolve(node.path, file), line: 1 } : null;
    const { name, path: root } = node;
    const project = { name, root, ...readProjectActivity(node, now) };
    return {
      matchedWordCount: matchedWords.size,
      projectEvidence: { ...project, text: descriptions.join('; '), source },
    };
  });
  return scoredProjects
    .sort((a, b) => b.matchedWordCount - a.matchedWordCount)
    .map(({ projectEvidence }) => projectEvidence);
}
