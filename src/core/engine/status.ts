import { listDocStatuses, type DocStatus } from '../insights/status';
import type { UsageOverview } from '../usage/usage-summary';
import type { Engine } from './engine';
import { createStatusReport, type StatusReport } from './services/status-report';

export type { StatusReport };

const ROW_TTL_MS = 60_000;
/** A summary belongs to one version of the events and the docs. */
const rowsBySummary = new WeakMap<UsageOverview, { now: number; rows: DocStatus[] }>();

/** Coverage needs the text of each doc that was read. Without `includesCoverage`, it is null in every row. */
export async function getStatus(
  engine: Engine,
  directory: string,
  { includesCoverage = true } = {},
): Promise<StatusReport> {
  const snapshot = await engine.openProject(directory).getStatusSnapshot();
  return createStatusReport(
    includesCoverage ? snapshot : { ...snapshot, getCoverage: () => new Map() },
    engine.settings,
  );
}

/** Like `getStatus`, but reuses the doc rows for a minute while only the time changes. They must not be modified. */
export async function getRecentStatus(engine: Engine, directory: string): Promise<StatusReport> {
  const snapshot = await engine.openProject(directory).getStatusSnapshot();
  const { usageSummary, now } = snapshot;
  let cached = rowsBySummary.get(usageSummary);
  if (!cached || Math.abs(now - cached.now) >= ROW_TTL_MS)
    rowsBySummary.set(usageSummary, (cached = { now, rows: listDocStatuses(snapshot) }));
  return createStatusReport(snapshot, engine.settings, cached.rows);
}
