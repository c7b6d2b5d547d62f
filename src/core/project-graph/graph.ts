import { join } from 'node:path';
import { getProjectStorageDirectory, getStorageRoot, type AppPaths } from '../config/app-paths';
import { isExcluded, type UserSettings } from '../config/user-settings';
import { getFileVersion, listDirectory, tryStat } from '../fs/files';
import type { KnownProject } from '../ingestion/known-projects';
import type { Project } from '../model/project';
import { computeProjectId } from '../projects/project';
import { readStoredJson, writeStoredJson } from '../storage/formats';
import { createProjectLabeler } from '../storage/project-labels';
import { ensureStoredProject } from '../storage/project-registry';
import type { SkippedInput } from '../util/errors';
import {
  getActivityRank,
  getLastActivityTime,
  readProjectActivity,
  toProjectRow,
  type Library,
  type ProjectNode,
  type ProjectRow,
} from './node';
import { readCurrentStack } from './stack-cache';

/**
 * Score weights of active, dormant and deleted projects. They differ little, so that an exact match in an old project
 * outranks an incidental one in an active project.
 */
const WEIGHT_BY_ACTIVITY_RANK = [1, 0.8, 0.7];

/** The part of the engine that the graph depends on. */
export interface ProjectGraphHost {
  appPaths: AppPaths;
  settings: UserSettings;
  now: () => number;
  listKnownProjects(): KnownProject[];
}

export interface ProjectStack {
  name: string;
  path: string;
  /** The checkout whose manifests were read. */
  checkoutRoot: string;
  libraries: Library[];
  skipped: SkippedInput[];
  /** Absent when the project is not indexed. */
  node?: ProjectNode;
}

/**
 * The stored project graph: one file in each project's storage directory, so that erasing a project removes its node.
 */
export class ProjectGraph {
  private nodeCache = new Map<string, { fileVersion: string; node: ProjectNode }>();

  constructor(readonly host: ProjectGraphHost) {}

  /** Returns the nodes by project id. Reads no log or project file, and parses only the node files that changed. */
  readNodes(): Map<string, ProjectNode> {
    const { appPaths, settings } = this.host;
    const previousCache = this.nodeCache;
    this.nodeCache = new Map();
    for (const { name: id } of listDirectory(getStorageRoot(appPaths))) {
      const file = this.getNodeFile(id);
      const stats = tryStat(file);
      if (!stats) continue;
      try {
        const fileVersion = getFileVersion(stats);
        const node =
          previousCache.get(id)?.fileVersion === fileVersion
            ? previousCache.get(id)?.node
            : readStoredJson<ProjectNode>(file);
        // Linking a project also moves the node of its previous path, which is no longer valid.
        if (node && computeProjectId(node.path) === id) this.nodeCache.set(id, { fileVersion, node });
      } catch {
        // Treat the project as not indexed. The next indexing run reports the error.
      }
    }
    return new Map(
      [...this.nodeCache].flatMap(([id, { node }]) => (isExcluded(settings, node.path) ? [] : [[id, node]])),
    );
  }

  /** Orders active projects first, then dormant, then deleted ones; each group by most recent activity. */
  toRows(nodes: ProjectNode[]): ProjectRow[] {
    const getLabel = createProjectLabeler(this.host.appPaths, []);
    return nodes
      .toSorted((a, b) => getLastActivityTime(b) - getLastActivityTime(a))
      .map((node) => toProjectRow(node, getLabel({ name: node.name, root: node.path }), this.host.now()))
      .sort((a, b) => getActivityRank(a) - getActivityRank(b));
  }

  /** Returns the score weight of search results by project root. An unindexed project is absent and has weight 1. */
  getProjectWeights(): Map<string, number> {
    const getWeight = (node: ProjectNode) =>
      WEIGHT_BY_ACTIVITY_RANK[getActivityRank(readProjectActivity(node, this.host.now()))]!;
    return new Map(Array.from(this.readNodes().values(), (node) => [node.path, getWeight(node)]));
  }

  /** Returns the libraries that the manifests of `projects` name now; for a deleted project, those of its node. */
  async getStacks(projects: Project[]): Promise<ProjectStack[]> {
    const nodes = this.readNodes();
    const stacks: ProjectStack[] = [];
    for (const project of projects) {
      const node = nodes.get(project.id);
      const { libraries, skipped } = tryStat(project.root)
        ? await readCurrentStack(this.host, project)
        : { libraries: node?.libraries ?? [], skipped: [] };
      stacks.push({ name: project.name, path: project.mainRoot, checkoutRoot: project.root, libraries, skipped, node });
    }
    return stacks;
  }

  /** Throws instead of overwriting a node file that does not parse. */
  writeNode(project: Project, node: ProjectNode): void {
    readStoredJson(this.getNodeFile(project.id));
    ensureStoredProject(this.host.appPaths, project);
    writeStoredJson(this.getNodeFile(project.id), node);
  }

  private getNodeFile(id: string): string {
    return join(getProjectStorageDirectory(this.host.appPaths, id), 'graph.json');
  }
}
