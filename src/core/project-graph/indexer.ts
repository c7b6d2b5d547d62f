import { setImmediate } from 'node:timers/promises';
import type { KnownProject } from '../ingestion/known-projects';
import { ErasureGuard } from '../storage/erasure';
import { formatErrorMessage, UserError, type SkippedInput } from '../util/errors';
import type { ProjectGraph } from './graph';

export interface ProjectIndexingReport {
  indexed: number;
  cancelled: boolean;
  skipped: SkippedInput[];
}

interface IndexingJob {
  graph: ProjectGraph;
  projects: KnownProject[];
  /** Resolves to a function that returns the summaries of a project's recent memory entries. */
  loadMemorySummaries: () => Promise<(knownProject: KnownProject) => string[]>;
  onProgress: (completedCount: number) => void;
}

/** Indexes one project at a time and stores each node immediately, so that cancelling loses no completed work. */
export class ProjectIndexer {
  private cancellationCount = 0;

  async run({ graph, projects, loadMemorySummaries, onProgress }: IndexingJob): Promise<ProjectIndexingReport> {
    const report: ProjectIndexingReport = { indexed: 0, cancelled: false, skipped: [] };
    if (projects.length === 0) return report;
    const { cancellationCount } = this;
    const { host } = graph;
    const erasureGuards = projects.map(({ project }) => new ErasureGuard(host.appPaths, project.id));
    const previousNodes = graph.readNodes();
    const [{ buildProjectNode }, getMemorySummaries] = await Promise.all([
      import('./build-node'),
      loadMemorySummaries(),
    ]);

    for (const [index, knownProject] of projects.entries()) {
      // Yield to the event loop between projects; another call may cancel the run.
      await setImmediate();
      if (cancellationCount !== this.cancellationCount) return { ...report, cancelled: true };
      const { project } = knownProject;
      try {
        const { node, skipped } = await buildProjectNode(
          host,
          knownProject,
          getMemorySummaries(knownProject),
          previousNodes.get(project.id),
        );
        if (erasureGuards[index]!.wasErased()) continue;
        graph.writeNode(project, node);
        if (erasureGuards[index]!.purgeIfErased()) continue;
        report.skipped.push(...skipped);
        report.indexed++;
      } catch (error) {
        if (!(error instanceof UserError)) throw error;
        report.skipped.push({ file: project.mainRoot, line: null, reason: formatErrorMessage(error) });
      } finally {
        onProgress(index + 1);
      }
    }
    return report;
  }

  cancel(): void {
    this.cancellationCount++;
  }

  close(): void {
    this.cancel();
  }
}
