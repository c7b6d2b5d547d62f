import { join } from 'node:path';
import { getProjectCacheDirectory, type AppPaths } from '../../config/app-paths';
import type { ProjectSettings } from '../../config/project-settings';
import type { DocSet } from '../../docs/doc-set';
import type { AnalysisContext } from '../../findings/analysis/analysis-context';
import { computeCoverageByDoc, type DocCoverage } from '../../findings/analysis/doc-coverage';
import { createCacheFile } from '../../fs/cache-file';
import { listDocRenames } from '../../git/renames';
import type { SyncResult } from '../../ingestion/project-history';
import type { Project } from '../../model/project';
import { computeProjectId } from '../../projects/project';
import { ErasureGuard } from '../../storage/erasure';
import { classifyTable } from '../../usage/classified-rows';
import { createContentTimestampResolver } from '../../usage/content-timestamps';
import { DocHistory } from '../../usage/doc-history';
import { getDayStart } from '../../usage/doc-usage';
import { EventPathResolver } from '../../usage/event-path-resolver';
import { collectRangedReads } from '../../usage/ranged-reads';
import type { EventTableHeader } from '../../usage/table-schema';
import { TableUsageSummary } from '../../usage/table-summary';
import type { SkippedInput } from '../../util/errors';
import {
  computeDigestKey,
  createUsageDigest,
  openUsageDigest,
  type StatusUsage,
  type UsageDigest,
  type UsageInputs,
} from './usage-digest';

type TableUsage = Pick<AnalysisContext, 'getContentTimestamps' | 'getCoverage'> & { usageSummary: TableUsageSummary };

/**
 * The usage of one version of a project's docs. It is updated incrementally while the event table is only appended to,
 * and a status is served from the cached digest, without the table's rows, while that is valid.
 */
export class ProjectUsage implements UsageInputs {
  readonly pathResolver: EventPathResolver;
  readonly getContentTimestamps: UsageInputs['getContentTimestamps'];
  private readonly header: EventTableHeader;
  private readonly oldestTimestamp: number;
  private readonly erasureGuard: ErasureGuard;
  private readonly docHistory: DocHistory;
  private readonly digestCache;
  private tableUsage: TableUsage | undefined;
  private digestUsage: { rowCount: number; dayStart: number; usage: StatusUsage } | undefined;
  /** Set if a status was computed from the rows, so that the next process needs a new digest. */
  private unsavedDigestDay: number | undefined;

  constructor(
    appPaths: AppPaths,
    project: Project,
    settings: ProjectSettings,
    readonly docSet: DocSet,
    { tableHeader, erasureCutoff }: SyncResult,
  ) {
    const { root, id, gitDirectory } = project;
    const { rowCount, oldestTimestamp, paths } = tableHeader;
    const cacheDirectory = getProjectCacheDirectory(appPaths, id);
    this.header = tableHeader;
    this.oldestTimestamp = oldestTimestamp;
    this.erasureGuard = new ErasureGuard(appPaths, id, erasureCutoff);
    this.digestCache = createCacheFile<UsageDigest>(join(cacheDirectory, `usage-${computeProjectId(root)}`));
    this.docHistory = new DocHistory(appPaths, project, erasureCutoff);
    const renames =
      gitDirectory && rowCount > 0 ? listDocRenames(root, docSet.docs.keys(), oldestTimestamp, cacheDirectory) : [];
    const allRenames = this.docHistory.mergeRenames([...renames, ...docSet.unstagedRenames], paths, docSet);
    this.pathResolver = new EventPathResolver(root, docSet, settings, allRenames, this.docHistory.wasCountedDoc);
    this.getContentTimestamps = this.docHistory.extendContentTimestamps(
      createContentTimestampResolver(project, cacheDirectory, oldestTimestamp),
    );
  }

  isValidFor(docSet: DocSet, { tableHeader }: SyncResult): boolean {
    return (
      this.docSet === docSet && this.header === tableHeader && this.oldestTimestamp === tableHeader.oldestTimestamp
    );
  }

  getTableUsage({ table }: SyncResult): TableUsage {
    const previous = this.tableUsage?.usageSummary;
    if (previous?.classifiedRows.rowCount === table.rowCount) return this.tableUsage!;
    const { docSet, pathResolver, getContentTimestamps } = this;
    const countedRows = classifyTable(table, pathResolver, previous?.classifiedRows);
    this.docHistory.recordCountedDocs(pathResolver.selectDocPaths(countedRows.subjects.strings));
    const computeCoverage = (docPaths?: ReadonlySet<string>) =>
      computeCoverageByDoc(collectRangedReads(countedRows, docPaths), docSet, getContentTimestamps);
    let cachedFullCoverage: Map<string, DocCoverage> | undefined;
    return (this.tableUsage = {
      usageSummary: new TableUsageSummary(countedRows, previous),
      getContentTimestamps,
      getCoverage: (docPaths) => (docPaths ? computeCoverage(docPaths) : (cachedFullCoverage ??= computeCoverage())),
    });
  }

  getStatusUsage(sync: SyncResult, now: number): StatusUsage {
    const dayStart = getDayStart(now);
    const digestUsage = this.tableUsage ? undefined : this.loadDigest(dayStart);
    if (digestUsage) return digestUsage;
    const usage = this.getTableUsage(sync);
    this.unsavedDigestDay = dayStart;
    return usage;
  }

  listSkippedInputs(): SkippedInput[] {
    return this.docHistory.listSkippedInputs();
  }

  saveDigest(): void {
    const [usageSummary, dayStart] = [this.tableUsage?.usageSummary, this.unsavedDigestDay];
    this.unsavedDigestDay = undefined;
    if (dayStart === undefined || !usageSummary?.timeRange || this.erasureGuard.wasErased()) return;
    if (usageSummary.classifiedRows.rowCount !== this.header.rowCount) return;
    this.digestCache.save(createUsageDigest(usageSummary, this, dayStart));
    this.erasureGuard.purgeIfErased();
  }

  private loadDigest(dayStart: number): StatusUsage | undefined {
    const { rowCount, paths } = this.header;
    if (this.digestUsage?.rowCount === rowCount && this.digestUsage.dayStart === dayStart)
      return this.digestUsage.usage;
    const digest = this.digestCache.load();
    if (digest?.sums.rowCount !== rowCount) return undefined;
    this.pathResolver.addPaths(paths);
    if (digest.key !== computeDigestKey(digest, this.header, this, dayStart)) return undefined;
    this.docHistory.recordCountedDocs(this.pathResolver.selectDocPaths(digest.sums.paths));
    this.digestUsage = { rowCount, dayStart, usage: openUsageDigest(digest, this.docSet) };
    return this.digestUsage.usage;
  }
}
