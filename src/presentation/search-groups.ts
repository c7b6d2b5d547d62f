import type { SearchHit, SearchResult } from '../core/search/query/results';
import type { CitedLine, SearchSummary } from '../core/search/query/summary';

/**
 * Limits a group's rows, so that one project's low-scoring matches do not move the next project's top match out of the
 * viewport.
 */
const COLLAPSED_GROUP_ROW_COUNT = 5;

export interface ProjectGroup {
  /** The project's label. */
  title: string;
  /** The total match count of the project. `hits` contains only the matches within the limit. */
  matches: number;
  hits: SearchHit[];
}

export const findHitProject = ({ projects }: Pick<SearchResult, 'projects'>, hit: SearchHit) =>
  projects.find(({ name, root }) => name === hit.project && root === hit.projectRoot)!;

/** Groups hits by project, in order of each project's first hit. */
export function groupByProject({ results, projects }: Pick<SearchResult, 'results' | 'projects'>): ProjectGroup[] {
  return [...Map.groupBy(results, (hit) => `${hit.project}\0${hit.projectRoot}`).values()].map((hits) => {
    const { label, matches } = findHitProject({ projects }, hits[0]!);
    return { title: label, matches, hits };
  });
}

/**
 * Returns the groups of the search view. Each page of `pageSize` hits is grouped separately, so that loading another page
 * only appends rows. A long group of the first page is collapsed, unless it is the last one or `isExpanded`.
 */
export function layOutGroups(
  { results, projects }: Pick<SearchResult, 'results' | 'projects'>,
  pageSize: number,
  isExpanded: (title: string) => boolean,
): (ProjectGroup & { hiddenHits: SearchHit[] })[] {
  const groupPage = (start: number) => groupByProject({ results: results.slice(start, start + pageSize), projects });
  const groups = groupPage(0).map(({ hits, ...group }, index, { length }) => {
    const isCollapsed = index < length - 1 && hits.length > COLLAPSED_GROUP_ROW_COUNT + 1 && !isExpanded(group.title);
    const visibleCount = isCollapsed ? COLLAPSED_GROUP_ROW_COUNT : hits.length;
    return { ...group, hits: hits.slice(0, visibleCount), hiddenHits: hits.slice(visibleCount) };
  });
  for (let start = pageSize; start < results.length; start += pageSize) {
    const lastGroup = groups.at(-1)!;
    for (const group of groupPage(start)) {
      if (group.title === lastGroup.title) lastGroup.hits.push(...group.hits);
      else groups.push({ ...group, hiddenHits: [] });
    }
  }
  return groups;
}

/** Lists the non-empty sections of `summary` with their titles. */
export function listSummarySections(summary: SearchSummary): { title: string; lines: CitedLine[] }[] {
  const projects = summary.projects.map(({ label, status, exists, text, source }) => {
    const statusSuffix = !exists ? ' (deleted)' : status === 'dormant' ? ' (dormant)' : '';
    return { text: `${label}${statusSuffix}${text && ` — ${text}`}`, source };
  });
  return [
    { title: 'Projects with evidence', lines: projects },
    { title: 'Relevant rules and skills', lines: summary.guidance },
    { title: 'Ledger entries', lines: summary.ledger },
    { title: 'Suggested next step', lines: summary.nextStep ? [summary.nextStep] : [] },
  ].filter(({ lines }) => lines.length > 0);
}
