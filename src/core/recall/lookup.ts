import { getStemPrefix, stemWord } from '../text/stem';
import { TermDictionary } from '../text/term-dictionary';
import { foldCaseAndAccents } from '../text/words';
import { compareText, getOrAdd, incrementCount, memoize } from '../util/collections';
import type { RecallIndex, RecallIndexEntry, RecallSection } from './index-file';
import { createKeyExtractor, normalizeTerm } from './keys';

/** A term with more words than this matches only if it is the whole query. */
const MAX_TERM_WORD_COUNT = 6;
const MAX_SUGGESTION_COUNT = 50;

export interface RecallMatch {
  term: string;
  /** Sorted by relevance to the whole query. */
  files: string[];
  /** The first file's phrase, or `null` if the index has none. */
  phrase: string | null;
  weight: number;
  /** Null for the cross-model section. */
  model: string | null;
}

export interface RecalledFile {
  path: string;
  phrase: string | null;
  /** The matched terms that list this file. */
  terms: string[];
}

type TermHit = RecallIndexEntry & { term: string; model: string | null };

/** Answers queries from one index. */
export class RecallIndexLookup {
  private readonly extractAccentedKeys = createKeyExtractor();
  /** Groups a section's terms by key. Terms are normalized again, because a model-built index may not be normalized. */
  private readonly getTermsByKey = memoize((section: RecallSection) =>
    Map.groupBy(section.keys(), (term) => this.extractKeys(term).join(' ')),
  );
  private readonly getPhrasesByFile = memoize(
    (section: RecallSection) => new Map([...section.values()].map(({ files, phrase }) => [files[0], phrase])),
  );
  /** Maps the keys of single-word terms to their entries. Other terms' remaining words would match unrelated files. */
  private readonly wordDictionary = new TermDictionary((prefix) =>
    Map.groupBy(
      this.listSections().flatMap((section) => this.listWordEntries(section, prefix)),
      ({ key }) => key,
    ),
  );

  constructor(private readonly index: RecallIndex) {}

  findMatches(query: string, model?: string): { matches: RecallMatch[]; files: RecalledFile[] } {
    const tiers = this.getModelTiers(model);
    const keys = this.extractKeys(query);
    let hitsByKey = listCandidateKeys(keys).map((key) => this.findHits(key, tiers));
    if (hitsByKey.every((hits) => hits.length === 0))
      hitsByKey = this.findInflections(keys).map((key) => this.findHits(key, tiers));
    const scores = scoreFiles(hitsByKey, normalizeTerm(query));
    const compareByScore = (a = '', b = '') => (scores.get(b) ?? 0) - (scores.get(a) ?? 0);

    const matches = hitsByKey.flat().map(({ term, files: storedFiles, phrase, weight, model }): RecallMatch => {
      const files = storedFiles.toSorted(compareByScore);
      const storedPhrase = files[0] === storedFiles[0] ? phrase : undefined;
      return { term, files, phrase: storedPhrase ?? this.findPhrase(files[0], model), weight, model };
    });
    matches.sort(
      (a, b) => compareByScore(a.files[0], b.files[0]) || b.weight - a.weight || compareText(a.term, b.term),
    );

    const files = new Map<string, RecalledFile>();
    for (const match of matches) {
      for (const path of match.files) {
        const phrase = path === match.files[0] ? match.phrase : this.findPhrase(path, match.model);
        const { terms } = getOrAdd(files, path, () => ({ path, phrase, terms: [] }));
        if (!terms.includes(match.term)) terms.push(match.term);
      }
    }
    return { matches, files: [...files.values()].sort((a, b) => compareByScore(a.path, b.path)) };
  }

  /** Returns the files that match `query`, then those that match completions of its last word. */
  suggestFiles(query: string): RecalledFile[] {
    const lastWord = normalizeTerm(query).split(' ').at(-1) ?? '';
    const topCompletions = this.wordDictionary
      .findByPrefix(foldCaseAndAccents(lastWord))
      .flatMap(([, entries]) => entries)
      .sort((a, b) => b.weight - a.weight || compareText(a.term, b.term))
      .slice(0, MAX_SUGGESTION_COUNT);
    const { files } = this.findMatches([query, ...topCompletions.map(({ term }) => term)].join(' '));
    const exactResult = this.findMatches(query);
    const isLastWordComplete = exactResult.matches.some(
      ({ term }) => this.extractKeys(term).at(-1) === this.extractKeys(lastWord).at(-1),
    );
    const filesByPath = Map.groupBy([...(isLastWordComplete ? exactResult.files : []), ...files], ({ path }) => path);
    return [...filesByPath.values()].flatMap((duplicates) => duplicates.slice(0, 1)).slice(0, MAX_SUGGESTION_COUNT);
  }

  /** Strips accents from the keys, so that a query matches without them. */
  private extractKeys(text: string): string[] {
    return this.extractAccentedKeys(text).map(foldCaseAndAccents);
  }

  /** Returns the index keys that share a stem with any of `keys`, as `release` does with `releasing`. */
  private findInflections(keys: string[]): string[] {
    const listInflections = (stem: string) =>
      this.wordDictionary.findByPrefix(getStemPrefix(stem)).flatMap(([key]) => (stemWord(key) === stem ? key : []));
    return [...new Set(keys.map(stemWord).flatMap(listInflections))];
  }

  private listWordEntries(section: RecallSection, keyPrefix: string): { key: string; term: string; weight: number }[] {
    return [...this.getTermsByKey(section)]
      .filter(([key]) => key.startsWith(keyPrefix))
      .flatMap(([key, terms]) =>
        terms.filter((term) => !term.includes(' ')).map((term) => ({ key, term, weight: section.get(term)!.weight })),
      );
  }

  private listSections(): RecallSection[] {
    return [...this.index.models.values(), this.index.crossModel];
  }

  /**
   * Returns the tiers of sections to try in order, as model names (`null` is the cross-model section). `claude-opus-4`
   * selects `opus`.
   */
  private getModelTiers(requestedModel: string | undefined): (string | null)[][] {
    const models = [...this.index.models.keys()];
    if (requestedModel === undefined) return [models, [null]];
    const matchingModels = [normalizeTerm(requestedModel), ...normalizeTerm(requestedModel).split(/\W+/)]
      .map((name) => models.filter((model) => normalizeTerm(model) === name))
      .find((candidates) => candidates.length > 0);
    return [matchingModels ?? [], [null], models];
  }

  /** Returns the entries for `key` from the first tier that has any. */
  private findHits(key: string, tiers: (string | null)[][]): TermHit[] {
    for (const tier of tiers) {
      const hits = tier.flatMap((model) => {
        const section = this.getSection(model);
        return (this.getTermsByKey(section).get(key) ?? []).flatMap((term) => {
          const entry = section.get(term);
          return entry?.files.length ? [{ ...entry, term, model }] : [];
        });
      });
      if (hits.length > 0) return hits;
    }
    return [];
  }

  private findPhrase(file: string | undefined, model: string | null): string | null {
    const sections = model === null ? [...this.index.models.values()] : [this.getSection(model)];
    return sections.map((section) => this.getPhrasesByFile(section).get(file)).find(Boolean) ?? null;
  }

  private getSection(model: string | null): RecallSection {
    return (model === null ? undefined : this.index.models.get(model)) ?? this.index.crossModel;
  }
}

/** Returns the keys to look up for a query: the whole query and each n-gram of `words`. */
function listCandidateKeys(words: string[]): string[] {
  const ngrams = words.flatMap((_, start) =>
    words
      .slice(start, start + MAX_TERM_WORD_COUNT)
      .map((_, extraWordCount) => words.slice(start, start + extraWordCount + 1).join(' ')),
  );
  return words.length > 0 ? [...new Set([words.join(' '), ...ngrams])] : [];
}

/**
 * A file scores each key's weight once, however many models list it. The weight is doubled if `query` equals the file's
 * phrase.
 */
function scoreFiles(hitsByKey: TermHit[][], query: string): Map<string, number> {
  const scores = new Map<string, number>();
  for (const hits of hitsByKey) {
    const maxScores = new Map<string, number>();
    for (const { files, phrase = '', weight } of hits) {
      files.forEach((file, index) => {
        const score = index === 0 && normalizeTerm(phrase) === query ? 2 * weight : weight;
        maxScores.set(file, Math.max(score, maxScores.get(file) ?? 0));
      });
    }
    for (const [file, score] of maxScores) incrementCount(scores, file, score);
  }
  return scores;
}
