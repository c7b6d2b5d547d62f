import { FILTER_NAMES } from '../../core/search/query/filter';
import type { MemoryOverview } from '../../core/search/query/results';
import { quoteFilterValue } from '../../presentation/search-filters';

const MAX_COMPLETION_COUNT = 8;
const FILTER_PATTERN = new RegExp(
  String.raw`(?<=^|\s)-?(?:${FILTER_NAMES.join('|')}):(?:"[^"]*"|[^\s":/][^\s"]*|/[^\s"/][^\s"]*)`,
  'gi',
);

export interface FilterCompletion {
  label: string;
  count: number;
  /** The query up to the caret after this completion is accepted. */
  completedPrefix: string;
}

/** Returns the distinct filters in `query`, verbatim. */
export const extractFilters = (query: string): string[] => [...new Set(query.match(FILTER_PATTERN))];

export function removeFilter(query: string, filterToRemove: string): string {
  return query
    .replace(FILTER_PATTERN, (filter) => (filter === filterToRemove ? '' : filter))
    .replace(/\s+/g, ' ')
    .trimStart();
}

/** Prepends `filter`, so that the query's last word can still be matched as a prefix. */
export const addFilter = (query: string, filter: string): string => `${filter} ${query}`;

/** Returns the possible values of the filter that ends at the caret. */
export function listCompletions(textBeforeCaret: string, values: MemoryOverview['values']): FilterCompletion[] {
  const [, prefix = '', name = '', value = ''] =
    /^((?:.*\s)?-?([a-z]+):(?:[^\s"]*(?:,|\.\.))?)("[^"]*|[^\s"]*)$/i.exec(textBeforeCaret) ?? [];
  const partialValue = value.replace('"', '').toLowerCase();
  const choices = Object.hasOwn(values, name.toLowerCase()) ? values[name.toLowerCase()]! : [];
  const matchingChoices = choices.filter((choice) => choice.value.toLowerCase().includes(partialValue));
  if (matchingChoices.length === 1 && matchingChoices[0]!.value.toLowerCase() === partialValue) return [];
  const getPrefixRank = (choice: { value: string }) => +choice.value.toLowerCase().startsWith(partialValue);
  return matchingChoices
    .sort((a, b) => getPrefixRank(b) - getPrefixRank(a))
    .slice(0, MAX_COMPLETION_COUNT)
    .map(({ value, count }) => ({
      label: value,
      count,
      completedPrefix: `${prefix}${quoteFilterValue(value)} `,
    }));
}
