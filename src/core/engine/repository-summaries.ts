import { toRelativePath } from '../fs/paths';
import type { UsageTotals } from '../usage/usage-summary';
import { UserError } from '../util/errors';
import type { Engine } from './engine';
import { listNestedRepositories } from './workspace';

const MAX_SUMMARIZED_COUNT = 10;

export interface RepositorySummary {
  /** Relative to the directory that contains the repository. */
  path: string;
  /** Null beyond the `MAX_SUMMARIZED_COUNT` most recently used repositories, or if reading it failed. */
  totals: (UsageTotals & { docs: number }) | null;
  error?: string;
}

/** Summarises the repositories of `listNestedRepositories`, in its order. */
export async function summarizeNestedRepositories(engine: Engine, directory: string): Promise<RepositorySummary[]> {
  const summaries: RepositorySummary[] = [];
  for (const [index, root] of listNestedRepositories(engine, directory).entries()) {
    const summary: RepositorySummary = {
      path: toRelativePath(engine.openProject(directory).project.root, root)!,
      totals: null,
    };
    summaries.push(summary);
    if (index >= MAX_SUMMARIZED_COUNT) continue;
    try {
      const { docSet, usageSummary } = await engine.openProject(root).getStatusSnapshot();
      summary.totals = { ...usageSummary.totals, docs: docSet.docs.size };
    } catch (error) {
      if (!(error instanceof UserError)) throw error;
      summary.error = error.message;
    }
  }
  return summaries;
}
