import type { RecallIndex, RecallSection } from './index-file';

const TOP_TERM_COUNT = 10;

/** Statistics of a built recall index. */
export interface RecallIndexSummary {
  /** The number of distinct terms across all models. */
  words: number;
  files: number;
  models: { model: string; top: { term: string; files: string[]; weight: number }[] }[];
  /** Sorted by descending weight. */
  crossModelTerms: string[];
}

export function summarizeRecallIndex({ models, crossModel }: RecallIndex): RecallIndexSummary {
  const words = new Set<string>();
  const files = new Set<string>();
  for (const section of [...models.values(), crossModel]) {
    section.forEach((entry, term) => {
      words.add(term);
      entry.files.forEach((file) => files.add(file));
    });
  }
  return {
    words: words.size,
    files: files.size,
    models: [...models].map(([model, section]) => ({ model, top: selectTopTerms(section) })),
    crossModelTerms: sortByWeight(crossModel).map(([term]) => term),
  };
}

const sortByWeight = (section: RecallSection) => [...section].sort((a, b) => b[1].weight - a[1].weight);

function selectTopTerms(section: RecallSection) {
  const weights = Float64Array.from(section.values(), ({ weight }) => weight).sort();
  const minWeight = weights.at(-TOP_TERM_COUNT) ?? 0;
  const top: RecallIndexSummary['models'][number]['top'] = [];
  section.forEach(({ files, weight }, term) => weight >= minWeight && top.push({ term, files, weight }));
  // Many terms share the highest weight; longer ones are more informative.
  return top.sort((a, b) => b.weight - a.weight || b.term.length - a.term.length).slice(0, TOP_TERM_COUNT);
}
