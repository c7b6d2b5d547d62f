import { assertIgnoreRulesKnown } from '../docs/ignored-files';
import { readText, writeFileAtomically } from '../fs/files';
import { normalizePath, resolvePath } from '../fs/paths';
import { linkHistory } from '../identity/link';
import type { KnownProject } from '../ingestion/known-projects';
import { isGraphFresh, selectProjectsToIndex, type ProjectIndexingMode } from '../project-graph/freshness';
import { ProjectIndexer, type ProjectIndexingReport } from '../project-graph/indexer';
import { mergeIntoMemoryFile } from '../project-graph/memory-server-export';
import type { ProjectRow } from '../project-graph/node';
import { resolveProject } from '../projects/project';
import type { SourceName } from '../search/entries/entry';
import { memoizeWeak } from '../util/collections';
import type { Engine } from './engine';
import { INDEXING_TASK } from './services/engine-context';
import { searchMemory } from './search';
import { getProjectGraph } from './services/project-graph';

export type { ProjectIndexingMode, ProjectIndexingReport, ProjectRow };

/**
 * The memory sources from which project themes are derived: those that users and agents write deliberately.
 * Conversations are excluded because they contain prompts.
 */
const THEME_SOURCES: SourceName[] = ['observations', 'dossier', 'auto-memory', 'codex', 'notes'];
const MAX_MEMORY_ENTRY_COUNT = 5000;
const MAX_MEMORY_ENTRY_COUNT_PER_PROJECT = 30;

const getProjectIndexer = memoizeWeak<Engine, ProjectIndexer>(() => new ProjectIndexer());

export interface ProjectGraphState {
  /** The number of projects that agents worked in. `unindexedCount` of them are missing from the graph. */
  projectCount: number;
  unindexedCount: number;
  /** The earliest `indexedAt` timestamp of the projects' graph nodes, or `null` if there are none. */
  indexedAt: number | null;
  isFresh: boolean;
}

export function getProjectGraphState(engine: Engine): ProjectGraphState {
  engine.catalog.invalidate();
  const projects = engine.listKnownProjects();
  const nodes = getProjectGraph(engine).readNodes();
  const indexTimestamps = projects.flatMap(({ project }) => nodes.get(project.id)?.indexedAt ?? []);
  return {
    projectCount: projects.length,
    unindexedCount: projects.length - indexTimestamps.length,
    indexedAt: indexTimestamps.length > 0 ? Math.min(...indexTimestamps) : null,
    isFresh: isGraphFresh(projects, nodes, engine.now()),
  };
}

/**
 * Updates the project graph and emits `progress` events. With `scopeDirectory`, indexes only the project that contains
 * it.
 */
export async function indexProjects(
  engine: Engine,
  indexingMode: ProjectIndexingMode,
  scopeDirectory?: string,
): Promise<ProjectIndexingReport> {
  const graph = getProjectGraph(engine);
  const projects = selectProjectsToIndex(
    listProjectsInScope(engine, scopeDirectory),
    graph.readNodes(),
    indexingMode,
    engine.now(),
  );
  const report = await getProjectIndexer(engine).run({
    graph,
    projects,
    loadMemorySummaries: () => loadRecentMemorySummaries(engine),
    onProgress: (done) => engine.emit({ kind: 'progress', task: INDEXING_TASK, done, total: projects.length }),
  });
  if (report.indexed > 0) engine.emit({ kind: 'memory' });
  return { ...report, skipped: [...report.skipped, ...(scopeDirectory ? [] : engine.catalog.listSkippedInputs())] };
}

export function cancelIndexing(engine: Engine): void {
  getProjectIndexer(engine).cancel();
}

/**
 * Lists the projects in the stored graph, without reindexing. With `scopeDirectory`, lists only the project that
 * contains it.
 */
export function listProjects(engine: Engine, scopeDirectory?: string): ProjectRow[] {
  const graph = getProjectGraph(engine);
  const nodes = graph.readNodes();
  return graph.toRows(
    listProjectsInScope(engine, scopeDirectory).flatMap(({ project }) => nodes.get(project.id) ?? []),
  );
}

/**
 * Reindexes the projects whose graph node is missing or stale, then lists those whose path contains `pathText`,
 * ignoring case.
 */
export async function findProjects(engine: Engine, pathText: string, scopeDirectory?: string): Promise<ProjectRow[]> {
  await indexProjects(engine, 'due', scopeDirectory);
  return listProjects(engine, scopeDirectory).filter(({ path }) => path.toLowerCase().includes(pathText.toLowerCase()));
}

/** Merges the project graph into `file`, the store of an MCP memory server. Returns the number of exported projects. */
export function exportProjects(engine: Engine, file: string): number {
  const projects = listProjects(engine);
  for (const { path } of projects) assertIgnoreRulesKnown(resolveProject(path, engine.appPaths));
  writeFileAtomically(file, mergeIntoMemoryFile(readText(file) ?? '', file, projects));
  return projects.length;
}

/**
 * Merges the history and logs of `oldPath`, a repository's previous location, into the project that contains
 * `directory`.
 */
export async function linkProject(
  engine: Engine,
  directory: string,
  oldPath: string,
): Promise<{ name: string; oldPath: string }> {
  const projectState = engine.openProject(directory);
  const { project } = projectState;
  projectState.assertNotExcluded();
  const resolvedOldPath = resolvePath(normalizePath(directory), oldPath);
  linkHistory(engine.appPaths, project, resolvedOldPath, engine.catalog.listLogs(), Math.max(engine.now(), Date.now()));
  engine.invalidate();
  await projectState.syncEvents();
  return { name: project.name, oldPath: resolvedOldPath };
}

function listProjectsInScope(engine: Engine, scopeDirectory: string | undefined): KnownProject[] {
  if (scopeDirectory === undefined) return engine.listKnownProjects();
  const projectState = engine.openProject(scopeDirectory);
  projectState.assertNotExcluded();
  const knownProject = engine.listKnownProjects().find(({ project }) => project.id === projectState.project.id);
  return [knownProject ?? { project: projectState.project, exists: true, logs: [] }];
}

async function loadRecentMemorySummaries(engine: Engine): Promise<(knownProject: KnownProject) => string[]> {
  const { results } = await searchMemory(engine, `source:${THEME_SOURCES.join(',')}`, {
    sort: 'date',
    limit: MAX_MEMORY_ENTRY_COUNT,
  });
  const hitsByOwner = Map.groupBy(results, ({ projectRoot, project }) => projectRoot ?? project);
  const projectsByName = Map.groupBy(engine.listKnownProjects(), ({ project }) => project.name);
  return ({ project: { mainRoot, name } }) => {
    const nameOnlyHits = projectsByName.get(name)?.length === 1 ? hitsByOwner.get(name) : undefined;
    const entries = [...(hitsByOwner.get(mainRoot) ?? []), ...(nameOnlyHits ?? [])];
    return entries.slice(0, MAX_MEMORY_ENTRY_COUNT_PER_PROJECT).map(({ summary }) => summary);
  };
}
