import { join } from 'node:path';
import { tryStat } from '../fs/files';
import type { KnownProject } from '../ingestion/known-projects';
import { getNodeStatus, isNodeFresh, type ProjectNode } from './node';

/**
 * `due`: all projects if any is unindexed or has a node older than `NODE_TTL_MS`, otherwise only dormant projects with
 * new activity. `new`: only the projects that are not in the graph.
 */
export type ProjectIndexingMode = 'all' | 'due' | 'new';

/** Returns a token that changes with every session and commit. It spawns no process and reads no file content. */
export function computeActivityVersion({ project: { gitDirectory }, logs }: KnownProject): string {
  const refModifiedTimes = gitDirectory
    ? ['logs/HEAD', 'refs/heads'].map((path) => tryStat(join(gitDirectory, path))?.mtimeMs)
    : [];
  return [
    logs.reduce((maxModifiedAt, { modifiedAt }) => Math.max(maxModifiedAt, modifiedAt), 0),
    ...refModifiedTimes,
  ].join();
}

export function selectProjectsToIndex(
  knownProjects: KnownProject[],
  nodes: Map<string, ProjectNode>,
  mode: ProjectIndexingMode,
  now: number,
): KnownProject[] {
  if (mode === 'new') return knownProjects.filter(({ project }) => !nodes.has(project.id));
  if (mode === 'all' || !isGraphFresh(knownProjects, nodes, now)) return knownProjects;
  // Even in a fresh graph, a dormant project with new activity must be reindexed so that its status is correct.
  return knownProjects.filter((knownProject) => {
    const node = nodes.get(knownProject.project.id)!;
    return getNodeStatus(node, now) === 'dormant' && node.activityStamp !== computeActivityVersion(knownProject);
  });
}

export function isGraphFresh(knownProjects: KnownProject[], nodes: Map<string, ProjectNode>, now: number): boolean {
  return knownProjects.map(({ project }) => nodes.get(project.id)).every((node) => node && isNodeFresh(node, now));
}
