import type { DirectiveReporter } from '../../directives/project-directives';
import type { AnalysisContext } from '../../findings/analysis/analysis-context';
import { computeCoverageByDoc } from '../../findings/analysis/doc-coverage';
import type { StatusContext } from '../../insights/status';
import type { Project } from '../../model/project';
import type { TimelineNote } from '../../storage/timeline-notes';
import { filterRowsByClient } from '../../usage/classified-rows';
import { collectRangedReads } from '../../usage/ranged-reads';
import { TableUsageSummary } from '../../usage/table-summary';
import type { SkippedInput } from '../../util/errors';

/** The up-to-date inputs of a project's status. */
export interface StatusSnapshot extends StatusContext {
  project: Project;
  skipped: SkippedInput[];
}

/** The up-to-date inputs of every query about a project. */
export interface ProjectSnapshot extends AnalysisContext {
  project: Project;
  usageSummary: TableUsageSummary;
  getDirectiveReport: DirectiveReporter;
  /** Sorted by ascending timestamp. */
  notes: TimelineNote[];
  skipped: SkippedInput[];
}

/** Returns `snapshot` with the usage of `client` only. */
export function filterSnapshotByClient(snapshot: ProjectSnapshot, client: string): ProjectSnapshot {
  const {
    docSet,
    usageSummary: { classifiedRows },
    getContentTimestamps,
  } = snapshot;
  return {
    ...snapshot,
    getDirectiveReport: (session?: string) => snapshot.getDirectiveReport(session, client),
    usageSummary: new TableUsageSummary(filterRowsByClient(classifiedRows, client)),
    getCoverage: (docPaths) =>
      computeCoverageByDoc(collectRangedReads(classifiedRows, docPaths, client), docSet, getContentTimestamps),
  };
}
