import { findTranslations } from '../docs/translations';
import { compareText, getOrAdd } from '../util/collections';
import { computeNormalizedIdf } from './idf';
import type { RecallIndex, RecallSection } from './index-file';
import { createKeyExtractor, getFileNameWords, normalizeTerm } from './keys';
import type { FileTriggers } from './trigger-file';

const PHRASE_TERM_BASE_WEIGHT = 0.75;
const CONVERGENT_TERM_BASE_WEIGHT = 0.95;
const MIN_TERM_WEIGHT = 0.2;

/** One file's input to one section of the index. */
interface TriggerSource {
  path: string;
  isTranslation: boolean;
  phrase?: string;
  convergence: string[];
  confidence?: number | undefined;
}

interface Posting {
  source: TriggerSource;
  isConvergent: boolean;
}

/** Builds the inverted index of `files`. The result does not depend on their order. */
export function createRecallIndex(files: readonly FileTriggers[]): RecallIndex {
  const extractKeys = createKeyExtractor();
  const sourcesByModel = new Map<string, TriggerSource[]>();
  const crossModelSources: TriggerSource[] = [];
  const translations = findTranslations(new Set(files.map(({ path }) => path)));
  for (const { path, triggers, crossModelTerms } of files.toSorted(compareByPath)) {
    const isTranslation = translations.has(path);
    for (const { model, phrase, convergence, confidence } of triggers) {
      getOrAdd(sourcesByModel, model, () => []).push({ path, isTranslation, phrase, convergence, confidence });
    }
    crossModelSources.push({ path, isTranslation, convergence: crossModelTerms });
  }
  const models = [...sourcesByModel]
    .sort(compareByName)
    .map(([model, sources]) => [model, buildSection(sources, extractKeys)] as const);
  return {
    triggerCount: files.length,
    models: new Map(models),
    crossModel: buildSection(crossModelSources, extractKeys),
  };
}

function buildSection(sources: TriggerSource[], extractKeys: (text: string) => string[]): RecallSection {
  const postingsByTerm = new Map<string, Posting[]>();
  const spellings = new Map<string, string>();
  const addPosting = (term: string, posting: Posting) => {
    const postings = postingsByTerm.get(term);
    if (!postings) postingsByTerm.set(term, [posting]);
    else if (postings[postings.length - 1]!.source.path !== posting.source.path) postings.push(posting);
  };
  sources.forEach((source) => {
    const convergentPosting = { source, isConvergent: true };
    const phrasePosting = { source, isConvergent: false };
    source.convergence.forEach((term) => {
      const keys = extractKeys(term);
      // A multi-word term is indexed under the first spelling encountered, such as "broken windows". Its normalized
      // `keys` are used only to map other spellings to that one.
      if (keys.length > 1) keys.push(getOrAdd(spellings, keys.join(' '), () => normalizeTerm(term)));
      keys.forEach((key) => addPosting(key, convergentPosting));
    });
    extractKeys(source.phrase ?? '').forEach((key) => addPosting(key, phrasePosting));
  });

  const section: RecallSection = new Map();
  [...postingsByTerm.keys()].sort().forEach((term) => {
    const postings = postingsByTerm.get(term)!;
    const weight = computeTermWeight(postings, sources.length);
    if (weight < MIN_TERM_WEIGHT) return;
    if (postings.length > 1) postings.sort(createPostingComparator(term, extractKeys));
    section.set(term, { files: postings.map(({ source }) => source.path), phrase: postings[0]!.source.phrase, weight });
  });
  return section;
}

/**
 * Returns a weight from 0 to 1. A term that occurs in exactly one file gets its unscaled base weight, regardless of
 * `fileCount`.
 */
function computeTermWeight(postings: Posting[], fileCount: number): number {
  const convergentRatio = postings.reduce((sum, { isConvergent }) => sum + Number(isConvergent), 0) / postings.length;
  const baseWeight =
    PHRASE_TERM_BASE_WEIGHT + (CONVERGENT_TERM_BASE_WEIGHT - PHRASE_TERM_BASE_WEIGHT) * convergentRatio;
  const idf = computeNormalizedIdf(fileCount, postings.length);
  return Math.round((100 * baseWeight * idf) / postings.length ** 0.25) / 100;
}

const compareByPath = (a: FileTriggers, b: FileTriggers) => compareText(a.path, b.path) || compareText(a.name, b.name);
const compareByName = ([a]: [string, unknown], [b]: [string, unknown]) => compareText(a, b);

/**
 * Orders the postings of `term`, best first. A file named after the term, such as `workspaces.md`, ranks above another
 * doc with a higher confidence.
 */
function createPostingComparator(term: string, extractKeys: (text: string) => string[]) {
  // A substring test rejects most files without extracting keys from their names.
  const termPrefix = term.slice(0, 3);
  const isNamedAfterTerm = ({ path }: TriggerSource) =>
    path.toLowerCase().includes(termPrefix) && extractKeys(getFileNameWords(path)).join(' ') === term;
  return (a: Posting, b: Posting) =>
    Number(a.source.isTranslation) - Number(b.source.isTranslation) ||
    Number(b.isConvergent) - Number(a.isConvergent) ||
    Number(isNamedAfterTerm(b.source)) - Number(isNamedAfterTerm(a.source)) ||
    (b.source.confidence ?? 0) - (a.source.confidence ?? 0);
}
