import type { Doc, LoadingMode } from '../docs/doc-set';
import type { AnalysisContext } from '../findings/analysis/analysis-context';
import type { DocCoverage } from '../findings/analysis/doc-coverage';
import { getParentDirectory } from '../fs/paths';
import { estimateTokens } from '../text/tokens';
import type { DocReadCost, DocUsage, UsageOverview, UsageTotals } from '../usage/usage-summary';
import { getOrAdd } from '../util/collections';
import { formatIsoTime } from '../util/time';
import { getDocState, getMaturity, type DocState, type Maturity } from './heat';

export interface ReadCounts {
  reads: number;
  heat: number;
  reads7d: number;
  reads30d: number;
  reads90d: number;
  /** ISO timestamp. */
  lastRead: string | null;
  lastReadBy: { client: string; subagent: string | null } | null;
}

export interface DocStatus extends ReadCounts {
  path: string;
  state: DocState;
  subagentReads: number;
  readsByClient: Record<string, number>;
  /** Those of `readsByClient` whose result was not logged, so that they may have failed. */
  unconfirmedReadsByClient: Record<string, number>;
  mentions: number;
  /** Estimated from the logged size of each read, or else from the doc's current size. */
  tokensRead: number;
  /** The reads that returned only text that the agent already had. */
  repeatedReads: number;
  loading: LoadingMode;
  linkedFrom: string[];
  reachable: boolean;
  /** Null if the current content has no read with a known line range, or if the doc is loaded in full at launch. */
  coverage: DocCoverage | null;
}

/** Totals over all docs under a directory, recursively. */
export interface DirectoryStatus extends ReadCounts {
  /** Project-relative; '' for the root. */
  path: string;
  docs: number;
  untouched: number;
  /** Searches of this directory itself, excluding its subdirectories. */
  searches: number;
}

export interface ProjectStatus {
  totals: UsageTotals;
  maturity: Maturity;
  docs: DocStatus[];
  folders: DirectoryStatus[];
  /** The docs read in the session with the latest event, including reads by subagents. */
  consulted: string[];
  /** That session's client, and the ISO timestamp of its latest event. */
  latestSession: { client: string; at: string } | null;
}

const EMPTY_READ_COUNTS: ReadCounts = {
  reads: 0,
  heat: 0,
  reads7d: 0,
  reads30d: 0,
  reads90d: 0,
  lastRead: null,
  lastReadBy: null,
};

export interface StatusContext extends Pick<AnalysisContext, 'docSet' | 'getCoverage' | 'now'> {
  usageSummary: UsageOverview;
}

export function computeStatus(context: StatusContext, docs = listDocStatuses(context)): ProjectStatus {
  const { usageSummary } = context;
  const { totals, latestSession: session } = usageSummary;
  const latestSession = usageSummary.listRecentSessions(0, 0).find(({ id }) => id === session);
  return {
    totals,
    maturity: getMaturity(usageSummary),
    docs,
    folders: listDirectoryStatuses(docs, usageSummary.searchCountsByDirectory),
    consulted: latestSession?.docs ?? [],
    latestSession: latestSession ? { client: latestSession.client, at: formatIsoTime(latestSession.last) } : null,
  };
}

/** Returns the status of every doc, or only of `includedPaths`. */
export function listDocStatuses(
  { usageSummary, docSet, getCoverage, now }: StatusContext,
  includedPaths?: ReadonlySet<string>,
): DocStatus[] {
  const [usage, coverageByPath] = [usageSummary.getDocUsage(now, includedPaths), getCoverage(includedPaths)];
  const costs = usageSummary.getReadCosts(includedPaths);
  const docs = includedPaths
    ? [...includedPaths].flatMap((path) => docSet.docs.get(path) ?? [])
    : [...docSet.docs.values()];
  return docs.map((doc) =>
    createDocStatus(
      doc,
      usage.get(doc.path),
      costs.get(doc.path),
      coverageByPath.get(doc.path),
      usageSummary.totals.reads > 0,
    ),
  );
}

function createDocStatus(
  doc: Doc,
  usage: DocUsage | undefined,
  cost: DocReadCost | undefined,
  coverage: DocCoverage | undefined,
  hasAnyRead: boolean,
): DocStatus {
  const { path, loading, linkedFrom, reachable } = doc;
  const lastReadEvent = usage?.lastRead;
  return {
    path,
    state: getDocState(usage, loading, hasAnyRead),
    reads: usage?.reads ?? 0,
    subagentReads: usage?.subagentReads ?? 0,
    unconfirmedReadsByClient: usage?.unconfirmedReadsByClient ?? {},
    readsByClient: usage?.readsByClient ?? {},
    mentions: usage?.mentions ?? 0,
    tokensRead: cost ? estimateTokens(Math.round(cost.bytes + cost.unmeasuredCopies * doc.size)) : 0,
    repeatedReads: cost?.repeatedReads ?? 0,
    heat: usage?.heat ?? 0,
    reads7d: usage?.reads7d ?? 0,
    reads30d: usage?.reads30d ?? 0,
    reads90d: usage?.reads90d ?? 0,
    lastRead: lastReadEvent ? formatIsoTime(lastReadEvent.at) : null,
    lastReadBy: lastReadEvent ? { client: lastReadEvent.client, subagent: lastReadEvent.subagent ?? null } : null,
    loading,
    linkedFrom,
    reachable,
    coverage: loading === 'launch' ? null : (coverage ?? null),
  };
}

/** Each directory precedes its subdirectories in the result. */
function listDirectoryStatuses(docs: DocStatus[], searchCountByDirectory: Map<string, number>): DirectoryStatus[] {
  const directories = new Map<string, DirectoryStatus>();
  const getOrCreateRow = (path: string) => getOrAdd(directories, path, createEmptyRow);
  const createEmptyRow = (path: string): DirectoryStatus => {
    if (path !== '') getOrCreateRow(getParentDirectory(path));
    return { path, ...EMPTY_READ_COUNTS, docs: 0, untouched: 0, searches: searchCountByDirectory.get(path) ?? 0 };
  };
  for (const doc of docs)
    addCounts(getOrCreateRow(getParentDirectory(doc.path)), doc, 1, Number(doc.state === 'untouched'));
  const rows = [...directories.values()];
  for (const row of rows.slice(1).reverse())
    addCounts(getOrCreateRow(getParentDirectory(row.path)), row, row.docs, row.untouched);
  return rows;
}

function addCounts(directory: DirectoryStatus, counts: ReadCounts, docCount: number, untouchedCount: number): void {
  directory.docs += docCount;
  directory.untouched += untouchedCount;
  if (counts.lastRead === null) return;
  directory.reads += counts.reads;
  directory.heat += counts.heat;
  directory.reads7d += counts.reads7d;
  directory.reads30d += counts.reads30d;
  directory.reads90d += counts.reads90d;
  if (counts.lastRead > (directory.lastRead ?? '')) {
    directory.lastRead = counts.lastRead;
    directory.lastReadBy = counts.lastReadBy;
  }
}
