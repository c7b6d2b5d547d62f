import { tryStat } from '../fs/files';
import type { ProjectStatus } from '../model/project';
import { DAY_MS, formatIsoTime } from '../util/time';
import { computeTechStack } from './libraries';

const DORMANT_AFTER_MS = 30 * DAY_MS;
const NODE_TTL_MS = 7 * DAY_MS;

/** A language, platform or direct dependency. */
export interface Library {
  /** As written in the manifest. */
  name: string;
  kind: 'language' | 'runtime' | 'development';
  /** The project-relative file that declares it. */
  file: string;
}

/** A rule file that agents follow in the project. `file` is project-relative, or absolute for a user-level rule. */
export interface AppliedRule {
  name: string;
  file: string;
}

/** The stored graph data of one project. It contains no transcript text. */
export interface ProjectNode {
  name: string;
  /** The root of the main worktree. */
  path: string;
  indexedAt: number;
  /** Changes with every session and commit. */
  activityStamp: string;
  lastSession: number | null;
  lastCommit: number | null;
  agents: string[];
  libraries: Library[];
  themes: string[];
  errorClasses: { name: string; count: number }[];
  rules: AppliedRule[];
}

/** A project as returned to front ends. Timestamps are ISO 8601. */
export interface ProjectRow extends Pick<
  ProjectNode,
  'name' | 'path' | 'agents' | 'themes' | 'errorClasses' | 'rules'
> {
  /** The name, plus enough of the path to distinguish projects with the same name. */
  label: string;
  status: ProjectStatus;
  /** `false` if the project directory no longer exists. */
  exists: boolean;
  techStack: string[];
  libraries: string[];
  lastSession: string | null;
  lastCommit: string | null;
  indexedAt: string;
}

export const getLastActivityTime = (node: ProjectNode): number => Math.max(node.lastSession ?? 0, node.lastCommit ?? 0);

export function getNodeStatus(node: ProjectNode, now: number): ProjectStatus {
  return now - getLastActivityTime(node) < DORMANT_AFTER_MS ? 'active' : 'dormant';
}

export const isNodeFresh = (node: ProjectNode, now: number): boolean => Math.abs(now - node.indexedAt) < NODE_TTL_MS;

/** Returns the project's status and whether its directory exists. */
export function readProjectActivity(node: ProjectNode, now: number): { status: ProjectStatus; exists: boolean } {
  return { status: getNodeStatus(node, now), exists: tryStat(node.path) !== undefined };
}

/** Returns a sort key: 0 for an active project, 1 for a dormant one, 2 for a deleted one. */
export function getActivityRank({ status, exists }: { status: ProjectStatus | null; exists: boolean }): number {
  return exists ? +(status === 'dormant') : 2;
}

export function toProjectRow(node: ProjectNode, label: string, now: number): ProjectRow {
  const { name, path, agents, themes, errorClasses, rules, lastSession, lastCommit } = node;
  return {
    name,
    label,
    path,
    ...readProjectActivity(node, now),
    techStack: computeTechStack(node.libraries),
    themes,
    errorClasses,
    rules,
    libraries: node.libraries.filter(({ kind }) => kind !== 'language').map((library) => library.name),
    agents,
    lastSession: lastSession === null ? null : formatIsoTime(lastSession),
    lastCommit: lastCommit === null ? null : formatIsoTime(lastCommit),
    indexedAt: formatIsoTime(node.indexedAt),
  };
}
