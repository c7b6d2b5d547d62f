import { listDocStatuses, type DocStatus } from '../../insights/status';
import type { UsageSummary } from '../../usage/usage-summary';
import { memoizeWeak } from '../../util/collections';
import type { EngineContext } from './engine-context';
import type { ProjectSnapshot } from './project-snapshot';
import type { ProjectState } from './project-state';
import { getStatusCache, type StatusCache } from './status-cache';
import { applyPatch, computePatch, type StatusPatch, type VersionedStatus } from './status-patch';
import { createStatusReport } from './status-report';

/** How long a row without new events is reused. Heat decays by only 0.05% in this time. */
const ROW_TTL_MS = 30 * 60_000;

/** A copy of the status that the front end has, with the usage summary that it was computed from. */
interface SentStatus extends VersionedStatus {
  usageSummary: UsageSummary;
  /** The timestamp at which all rows were last computed. */
  refreshedAt: number;
}

/**
 * Keeps a front end's copy of each project's status current. After an append to a log, only the rows of docs with new
 * events are computed and sent.
 */
export class StatusTracker {
  private readonly sentByRoot = new Map<string, SentStatus>();
  private latestVersion = 0;

  constructor(
    private readonly engine: EngineContext,
    private readonly cache: Pick<StatusCache, 'recordStatus'>,
  ) {}

  /** Returns the status as a patch against `baseVersion`. For an unknown version, the patch contains every row. */
  async getPatch(projectState: ProjectState, baseVersion: number | undefined): Promise<StatusPatch> {
    const { root } = projectState.project;
    const lastSent = this.sentByRoot.get(root);
    const base = lastSent?.version === baseVersion ? lastSent : undefined;
    const snapshot = await projectState.getSnapshot();
    const updatedRows = base && updateChangedRows(snapshot, base);
    const status = createStatusReport(snapshot, this.engine.settings, updatedRows);
    const patch = computePatch(base, { version: ++this.latestVersion, status });
    const refreshedAt = updatedRows ? base.refreshedAt : snapshot.now;
    this.sentByRoot.set(root, { ...applyPatch(base, patch), usageSummary: snapshot.usageSummary, refreshedAt });
    await this.cache.recordStatus(projectState, status);
    return patch;
  }
}

export const getStatusTracker = memoizeWeak(
  (engine: EngineContext) => new StatusTracker(engine, getStatusCache(engine)),
);

function updateChangedRows(
  snapshot: ProjectSnapshot,
  { status, usageSummary, refreshedAt }: SentStatus,
): DocStatus[] | undefined {
  // The project's first read changes the state of all other docs to `untouched`, so no row can be reused.
  const canReuseRows = Math.abs(snapshot.now - refreshedAt) < ROW_TTL_MS && usageSummary.totals.reads > 0;
  const changedPaths = canReuseRows ? snapshot.usageSummary.getChangedPathsSince(usageSummary) : undefined;
  const refreshedRows = changedPaths && new Map(listDocStatuses(snapshot, changedPaths).map((row) => [row.path, row]));
  return refreshedRows && status.docs.map((row) => refreshedRows.get(row.path) ?? row);
}
