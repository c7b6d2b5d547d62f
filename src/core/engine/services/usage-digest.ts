import { hash } from 'node:crypto';
import type { DocSet } from '../../docs/doc-set';
import {
  computeCoverage,
  listCurrentReadGroups,
  resolveReadDocTimestamps,
  type DocCoverage,
  type ReadGroup,
} from '../../findings/analysis/doc-coverage';
import { RUNNING_WINDOW_MS } from '../../insights/activity/current-sessions';
import type { StatusContext } from '../../insights/status';
import type { ContentTimestampResolver } from '../../usage/content-timestamps';
import { computeDocUsage, type DailyDocSums } from '../../usage/doc-usage';
import type { EventPathResolver } from '../../usage/event-path-resolver';
import { collectRangedReads } from '../../usage/ranged-reads';
import { RowKind, type EventTableData, type EventTableHeader } from '../../usage/table-schema';
import type { TableUsageSummary } from '../../usage/table-summary';
import type { DocReadCost, RecentSession, UsageOverview } from '../../usage/usage-summary';
import { DAY_MS } from '../../util/time';

/** What determines the meaning of the event table's rows. */
export interface UsageInputs {
  docSet: DocSet;
  pathResolver: EventPathResolver;
  getContentTimestamps: ContentTimestampResolver;
}

/** All that the status of one day needs from the event table. Its size depends on the docs, not on the history. */
export interface UsageDigest {
  /** The result of `computeDigestKey` for which it is valid. */
  key: string;
  summary: Pick<UsageOverview, 'totals' | 'timeRange' | 'latestSession' | 'searchCountsByDirectory'>;
  sums: DailyDocSums;
  readCosts: Map<string, DocReadCost>;
  recentSessions: RecentSession[];
  /** The targets of all searches, as logged. */
  searchedPaths: string[];
  /** Has every path with a ranged read, even if it is not a doc now. */
  readGroups: Map<string, ReadGroup[]>;
}

export type StatusUsage = Pick<StatusContext, 'usageSummary' | 'getCoverage'>;

/** Hashes the identity of the table, and the answer to every question that summing it asks about the docs. */
export function computeDigestKey(
  { searchedPaths, readGroups }: Pick<UsageDigest, 'searchedPaths' | 'readGroups'>,
  { version, rowCount, paths }: EventTableHeader,
  { docSet, pathResolver, getContentTimestamps }: UsageInputs,
  dayStart: number,
): string {
  const contentVersions = Array.from(
    resolveReadDocTimestamps(readGroups.keys(), docSet, getContentTimestamps),
    ([{ path, lineCount }, writtenAt]) => [path, lineCount, writtenAt],
  );
  const resolutions = pathResolver.listResolutions(paths, searchedPaths);
  return hash('sha1', JSON.stringify([version, rowCount, dayStart, resolutions, contentVersions]));
}

export function createUsageDigest(usageSummary: TableUsageSummary, inputs: UsageInputs, dayStart: number): UsageDigest {
  const { totals, timeRange, latestSession, searchCountsByDirectory, classifiedRows } = usageSummary;
  const rangedReads = collectRangedReads(classifiedRows);
  const readGroups = new Map(Array.from(rangedReads.keys(), (path): [string, ReadGroup[]] => [path, []]));
  for (const [doc, writtenAt] of resolveReadDocTimestamps(
    rangedReads.keys(),
    inputs.docSet,
    inputs.getContentTimestamps,
  ))
    readGroups.set(doc.path, listCurrentReadGroups(doc, rangedReads.get(doc.path)!, writtenAt));
  const searchedPaths = listSearchedPaths(classifiedRows);
  return {
    key: computeDigestKey({ searchedPaths, readGroups }, classifiedRows, inputs, dayStart),
    summary: { totals, timeRange, latestSession, searchCountsByDirectory },
    sums: usageSummary.getDocSums(dayStart),
    readCosts: usageSummary.getReadCosts(),
    recentSessions: usageSummary.listRecentSessions(
      dayStart - RUNNING_WINDOW_MS,
      dayStart + DAY_MS + RUNNING_WINDOW_MS,
    ),
    searchedPaths,
    readGroups,
  };
}

/** Presents `digest` as the usage of `docSet`. It answers only for times in its day. */
export function openUsageDigest(digest: UsageDigest, { docs }: DocSet): StatusUsage {
  const { summary, sums, readCosts, recentSessions, readGroups } = digest;
  let coverageByPath: Map<string, DocCoverage> | undefined;
  const computeAllCoverage = () =>
    new Map(
      readGroups
        .entries()
        .filter(([, groups]) => groups.length > 0)
        .map(([path, groups]) => [path, computeCoverage(docs.get(path)!, groups)] as const),
    );
  return {
    usageSummary: {
      ...summary,
      getDocUsage: (now, pathFilter) => computeDocUsage(sums, now, pathFilter),
      getReadCosts: () => readCosts,
      listRecentSessions: (since, until) =>
        recentSessions.filter(({ id, last }) => id === summary.latestSession || (last > since && last < until)),
    },
    getCoverage: () => (coverageByPath ??= computeAllCoverage()),
  };
}

function listSearchedPaths({ rowCount, paths, columns: { kind, subject } }: EventTableData): string[] {
  const isSearched = new Uint8Array(paths.length);
  for (let row = 0; row < rowCount; row++) if (kind[row] === RowKind.search) isSearched[subject[row]!] = 1;
  return paths.filter((_, index) => isSearched[index]);
}
