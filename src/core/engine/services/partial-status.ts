import type { DocState } from '../../insights/heat';
import { listDocStatuses } from '../../insights/status';
import { classifyTable } from '../../usage/classified-rows';
import { EventPathResolver } from '../../usage/event-path-resolver';
import { TableUsageSummary } from '../../usage/table-summary';
import type { EngineContext } from './engine-context';
import type { ProjectState } from './project-state';
import { createStatusReport, type StatusReport } from './status-report';

/** These states assert that reads are absent, which only the complete history can show. */
const UNREAD_STATES = new Set<DocState>(['untouched', 'mentioned', 'cold']);

/**
 * Computes the status of the events that a running import has read so far; undefined if none is running. It omits
 * renames and coverage, which need git, and stores nothing.
 */
export async function computePartialStatus(
  engine: EngineContext,
  projectState: ProjectState,
): Promise<StatusReport | undefined> {
  const docSet = await projectState.getDocs();
  const table = projectState.getPartialTable();
  if (!table) return undefined;
  const { project, settings } = projectState;
  const pathResolver = new EventPathResolver(project.root, docSet, settings, [], () => false);
  const snapshot = {
    project,
    docSet,
    usageSummary: new TableUsageSummary(classifyTable(table, pathResolver)),
    getCoverage: () => new Map(),
    skipped: [],
    now: engine.now(),
  };
  const rows = listDocStatuses(snapshot);
  for (const row of rows) if (UNREAD_STATES.has(row.state)) row.state = 'unknown';
  return { ...createStatusReport(snapshot, engine.settings, rows), isPartial: true };
}
