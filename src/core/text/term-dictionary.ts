import SearchableMap from 'minisearch/SearchableMap';
import { compareText } from '../util/collections';

/**
 * A term dictionary in MiniSearch's radix tree. It loads only the terms under the prefixes that are looked up, so that a
 * one-shot query does not pay for the whole vocabulary.
 */
export class TermDictionary<TValue> {
  private readonly tree = new SearchableMap<TValue>();
  private readonly loadedPrefixes: string[] = [];

  /** `loadTerms` returns every term that starts with `prefix`, with its value. */
  constructor(private readonly loadTerms: (prefix: string) => Iterable<[term: string, value: TValue]>) {}

  findByPrefix(prefix: string): [term: string, value: TValue][] {
    this.loadPrefix(prefix);
    return [...this.tree.atPrefix(prefix)];
  }

  /** Returns the terms within `maxEditDistance` of `word` that start with one of `prefixes`. */
  findSimilar(word: string, maxEditDistance: number, prefixes: string[]): SimilarTerm<TValue>[] {
    for (const prefix of prefixes) this.loadPrefix(prefix);
    return findSimilarTerms(this.tree, word, maxEditDistance).filter(({ term }) =>
      prefixes.some((prefix) => term.startsWith(prefix)),
    );
  }

  private loadPrefix(prefix: string): void {
    if (this.loadedPrefixes.some((loadedPrefix) => prefix.startsWith(loadedPrefix))) return;
    for (const [term, value] of this.loadTerms(prefix)) this.tree.set(term, value);
    this.loadedPrefixes.push(prefix);
  }
}

export interface SimilarTerm<TValue> {
  term: string;
  value: TValue;
  distance: number;
}

/** Returns the `candidates` with the smallest edit distance to `word`, up to `maxEditDistance`. */
export function findNearestWords(word: string, candidates: readonly string[], maxEditDistance: number): string[] {
  const tree = SearchableMap.from(candidates.map((candidate) => [candidate, true])) as SearchableMap<true>;
  return selectNearestTerms(findSimilarTerms(tree, word, maxEditDistance)).map(({ term }) => term);
}

/** Retains the terms with the smallest distance, in alphabetical order. */
export function selectNearestTerms<TValue>(terms: SimilarTerm<TValue>[]): SimilarTerm<TValue>[] {
  const minDistance = Math.min(...terms.map(({ distance }) => distance));
  return terms.filter(({ distance }) => distance === minDistance).sort((a, b) => compareText(a.term, b.term));
}

/** Transposing adjacent characters counts as one edit. */
function findSimilarTerms<TValue>(tree: SearchableMap<TValue>, word: string, maxEditDistance: number) {
  const matches = tree.fuzzyGet(word, maxEditDistance);
  for (let index = 0; index < word.length - 1; index++) {
    const transposition = word.slice(0, index) + word[index + 1] + word[index] + word.slice(index + 2);
    if (transposition !== word && tree.has(transposition)) matches.set(transposition, [tree.get(transposition)!, 1]);
  }
  return Array.from(matches, ([term, [value, distance]]): SimilarTerm<TValue> => ({ term, value, distance }));
}
