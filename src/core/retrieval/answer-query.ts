import type { Project } from '../model/project';
import type { ProjectGraph } from '../project-graph/graph';
import { findProjectsUsingLibraries, type LibraryUsage } from '../project-graph/library-usage';
import { summarizeLibraryUsage, summarizeSearch } from '../project-graph/search-summary';
import { computeEntryId, computeFileId } from '../search/entries/entry-id';
import type { SearchCorpus } from '../search/query/corpus';
import type { ParsedQuery } from '../search/query/parse';
import type { SearchHit, SearchOptions, SearchResult } from '../search/query/results';
import { createProjectLabeler } from '../storage/project-labels';
import { createProjectFinder } from '../storage/project-registry';
import { DEFAULT_RESULT_LIMIT, runQuery } from './run-query';

/** Combines the results of the search index with data from the project graph. */
export async function answerQuery(
  corpus: SearchCorpus,
  graph: ProjectGraph,
  query: ParsedQuery,
  options: SearchOptions,
): Promise<Omit<SearchResult, 'query'>> {
  const libraryFilters = query.filters.filter(({ name }) => name === 'uses');
  const stacks = libraryFilters.length > 0 ? await graph.getStacks(listSearchedProjects(corpus, graph)) : [];
  const listRootsUsingLibrary = (library: string) =>
    findProjectsUsingLibraries(stacks, [[library]], graph.host.now()).map(({ root }) => root);
  const { topEntries, ...queryResult } = runQuery(corpus, query, options, {
    listRootsUsingLibrary,
    weights: graph.getProjectWeights(),
  });
  queryResult.skipped = [...queryResult.skipped, ...stacks.flatMap(({ skipped }) => skipped)];

  const text = [...query.phrases, ...query.text].join(' ');
  if (
    text ||
    libraryFilters.length === 0 ||
    query.filters.some(({ name, isNegated }) => name !== 'uses' || isNegated)
  ) {
    // The graph cannot apply filters, so for a filtered query the summary is limited to the projects that have matches.
    const matchedRoots = new Set(queryResult.projects.map(({ root }) => root));
    const isFiltered = query.filters.length + query.excluded.length > 0;
    const includesProject = ({ name, path }: { name: string; path: string }) =>
      corpus.isVisible({ name, root: path }) && (!isFiltered || matchedRoots.has(path));
    return {
      ...queryResult,
      summary: summarizeSearch(graph, { text, hits: topEntries, getLabel: corpus.getProjectLabel, includesProject }),
    };
  }

  const requirements = libraryFilters.map(({ values }) => values);
  const libraryUsages = findProjectsUsingLibraries(stacks, requirements, graph.host.now());
  const getLabel = createProjectLabeler(
    graph.host.appPaths,
    stacks.map(({ name, path }) => ({ name, root: path })),
  );
  return {
    ...queryResult,
    total: libraryUsages.length,
    projects: libraryUsages.map(({ name, root }) => ({ name, label: getLabel({ name, root }), root, matches: 1 })),
    results: libraryUsages.slice(0, options.limit ?? DEFAULT_RESULT_LIMIT).map(toLibraryHit),
    summary: summarizeLibraryUsage(requirements, libraryUsages, corpus.scopedProject !== undefined, getLabel),
  };
}

/** Includes projects without logs: the open project, and those that have only memory entries. */
function listSearchedProjects(corpus: SearchCorpus, { host }: ProjectGraph): Project[] {
  if (corpus.scopedProject) return [corpus.scopedProject];
  const projects = [...host.listKnownProjects().map(({ project }) => project), corpus.openProject ?? []].flat();
  const projectsByRoot = new Map(projects.map((project) => [project.mainRoot, project]));
  const findProject = createProjectFinder(host.appPaths);
  for (const { root } of corpus.listVisibleProjects())
    if (root !== null && !projectsByRoot.has(root)) projectsByRoot.set(root, findProject(root));
  return [...projectsByRoot.values()];
}

function toLibraryHit({ name, root, status, libraries }: LibraryUsage): SearchHit {
  const names = libraries.map((library) => library.name);
  const summary = `Uses ${names.join(' and ')}`;
  const fullPath = libraries[0]?.fullPath ?? root;
  const files = libraries.map(({ file }) => file);
  return {
    id: computeEntryId(computeFileId(fullPath), summary, 1),
    project: name,
    projectRoot: root,
    source: 'graph',
    type: 'library',
    date: null,
    summary,
    status,
    file: fullPath,
    fullPath,
    line: 1,
    number: null,
    context: null,
    files,
    details: '',
    score: 0,
    snippet: '',
    matched: [],
  };
}
