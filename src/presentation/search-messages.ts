import type { ObservationLocation } from '../core/engine/observations';
import type { SearchResult } from '../core/search/query/results';
import type { CitedLine, SearchSummary } from '../core/search/query/summary';

/** With more results than this, a summary is quicker to read than the rows. */
const MAX_FEW_RESULT_COUNT = 5;

export const formatObservationLabel = ({ label, number }: Pick<ObservationLocation, 'label' | 'number'>): string =>
  number === null ? `a problem of ${label}` : `${label} #${number}`;

export const formatMissingFiles = (paths: string[]): string => `Gone from the project: ${paths.join(', ')}`;

/** Returns `undefined` if every term matched. */
export function formatUnmatchedTerms({ unmatchedTerms }: Pick<SearchResult, 'unmatchedTerms'>): string | undefined {
  return unmatchedTerms.length > 0 ? `No match for: ${unmatchedTerms.join(', ')}` : undefined;
}

/** If there are few results, omits the summary's lines that cite one of them. Returns `null` if nothing remains. */
export function omitRepeatedSummaryLines({
  summary,
  total,
  results,
}: Pick<SearchResult, 'summary' | 'total' | 'results'>): SearchSummary | null {
  if (!summary || total > MAX_FEW_RESULT_COUNT || results.length === 0) return summary;
  const isNew = ({ source }: CitedLine) =>
    !results.some(({ fullPath, line }) => fullPath === source?.fullPath && line === source.line);
  // A row does not show that its project is dormant or deleted.
  const projects = summary.projects.flatMap((project) =>
    isNew(project)
      ? project
      : !project.exists || project.status === 'dormant'
        ? { ...project, text: '', source: null }
        : [],
  );
  const [guidance, ledger] = [summary.guidance.filter(isNew), summary.ledger.filter(isNew)];
  const nextStep = summary.nextStep && isNew(summary.nextStep) ? summary.nextStep : null;
  // The overview of "which projects use…" is the answer itself.
  const hasContent =
    projects.length + guidance.length + ledger.length > 0 || nextStep || results[0]!.source === 'graph';
  return hasContent ? { overview: summary.overview, projects, guidance, ledger, nextStep } : null;
}
