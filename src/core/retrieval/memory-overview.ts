import type { Facet } from '../search/index/segment';
import { splitCompoundType } from '../search/query/conditions';
import type { SearchCorpus } from '../search/query/corpus';
import { STATUS_FILTER_VALUES } from '../search/query/filter';
import type { MemoryOverview } from '../search/query/results';
import { compareText, incrementCount } from '../util/collections';

const MAX_FACET_VALUE_COUNT = 2000;

export function computeMemoryOverview(corpus: SearchCorpus): MemoryOverview {
  const rankFacetValues = (facet: Facet, expandValue: (value: string) => string[] = (value) => [value]) => {
    const counts = new Map<string, number>();
    for (const [storedValue, count] of corpus.countFacetValues(facet)) {
      for (const value of storedValue ? expandValue(storedValue) : []) incrementCount(counts, value, count);
    }
    return Array.from(counts, ([value, count]) => ({ value, count }))
      .sort((a, b) => b.count - a.count || compareText(a.value, b.value))
      .slice(0, MAX_FACET_VALUE_COUNT);
  };
  const values = {
    type: rankFacetValues('type', splitCompoundType),
    project: rankFacetValues('owner', (owner) => [corpus.getProjectLabel(corpus.getOwningProject(owner))]),
    file: rankFacetValues('files', (files) => files.split('\n')),
    date: rankFacetValues('date', (date) => [date.slice(0, 4), date.slice(0, 7)]).sort((a, b) =>
      compareText(b.value, a.value),
    ),
    status: rankFacetValues('status').filter(({ value }) => STATUS_FILTER_VALUES.includes(value)),
    source: rankFacetValues('source'),
  };
  const total = values.source.reduce((sum, { count }) => sum + count, 0);
  return {
    total,
    values,
    sourceLocations: corpus.sourceLocations,
    conversationsEnabled: corpus.conversations !== undefined,
  };
}
