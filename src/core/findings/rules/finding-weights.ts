import { listAncestorDirectories } from '../../fs/paths';
import { formatPlural } from '../../text/format';
import { incrementCount } from '../../util/collections';
import type { AnalysisContext } from '../analysis/analysis-context';

const LOW_PRIORITY_PATH_PATTERN =
  /(^|\/)_?(archived?|attic|legacy|deprecated|old|drafts?|examples?|tests?|i18n|versioned_docs|v\d[^/]*)(\/|$)/i;
export const MAX_WEIGHTED_READ_COUNT = 10;

/** Sums the reads of all docs under each directory, recursively. */
export function countReadsByDirectory({ usageSummary, now }: AnalysisContext): Map<string, number> {
  const readCountByDirectory = new Map<string, number>();
  for (const [path, usage] of usageSummary.getDocUsage(now)) {
    for (const directory of listAncestorDirectories(path)) incrementCount(readCountByDirectory, directory, usage.reads);
  }
  return readCountByDirectory;
}

/**
 * Returns a function that scores a directory by its searches and reads. `weight` includes `baseWeight`; `usageSuffix`
 * is a clause for the end of the finding's message; `isUsed` says that agents have read or searched there.
 */
export function createDirectoryScorer(
  context: AnalysisContext,
): (directory: string, baseWeight: number) => { weight: number; usageSuffix: string; isUsed: boolean } {
  const readCountByDirectory = countReadsByDirectory(context);
  const getSearchCount = (directory: string) =>
    directory === '' ? 0 : (context.usageSummary.searchCountsByDirectory.get(directory) ?? 0);
  return (directory, baseWeight) => {
    const searchCount = getSearchCount(directory);
    const ancestorSearchCount = listAncestorDirectories(directory).reduce(
      (sum, ancestor) => sum + getSearchCount(ancestor),
      0,
    );
    const readCount =
      directory === '' ? 0 : Math.min(readCountByDirectory.get(directory) ?? 0, MAX_WEIGHTED_READ_COUNT);
    return {
      weight: discountWeight(directory, baseWeight) + 3 * searchCount + ancestorSearchCount / 2 + readCount / 2,
      isUsed: searchCount + readCount > 0,
      usageSuffix: searchCount > 0 ? `; agents searched ${directory}/ ${formatPlural(searchCount, 'time')}` : '',
    };
  };
}

/**
 * Reduces the base `weight` of a `path` in an archive, example, translation or past version. Weight from usage is added
 * afterwards, undiscounted.
 */
export const discountWeight = (path: string, weight: number): number =>
  LOW_PRIORITY_PATH_PATTERN.test(path) ? weight / 4 : weight;
