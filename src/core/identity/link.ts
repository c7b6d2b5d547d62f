import type { AppPaths } from '../config/app-paths';
import { tryRealPath } from '../fs/files';
import { normalizePath } from '../fs/paths';
import { mergeHistories } from '../ingestion/merge-histories';
import type { SessionLog } from '../ingestion/session-log';
import type { Project } from '../model/project';
import { computeProjectId } from '../projects/project';
import { readErasureCutoff } from '../storage/erasure';
import { findOwnAlias, listFormerLocations, type FormerLocation } from '../storage/former-locations';
import {
  ensureStoredProject,
  listStoredProjects,
  readStoredProject,
  writeStoredProject,
} from '../storage/project-registry';
import { listArchives } from './archive';
import { isNestedIn, mergeNestedHistory } from './nested-history';

/**
 * Merges the history of `oldPath` into `project`. If a project was replaced at `oldPath`, its history is merged, and not
 * that of its successor.
 */
export function linkHistory(
  appPaths: AppPaths,
  project: Project,
  oldPath: string,
  logs: SessionLog[],
  now: number,
): void {
  const realPath = tryRealPath(oldPath) ?? oldPath;
  const oldProject = listArchives(appPaths, realPath)[0] ?? readStoredProject(appPaths, computeProjectId(realPath));
  if (oldProject && isNestedIn(appPaths, oldProject, project)) return mergeNestedHistory(appPaths, project, oldProject);
  mergeHistories(appPaths, project, oldProject?.replacedRoot ? normalizePath(oldProject.mainRoot) : oldPath, logs, now);
  const storedProject = ensureStoredProject(appPaths, project);
  const ownAlias = findOwnAlias(storedProject);
  if (!ownAlias) return;
  // The project has returned to a former location, or has regained the history of its path.
  const aliases = storedProject.aliases.filter((alias) => alias !== ownAlias);
  const isRestored = oldProject?.replacedRoot === ownAlias.path;
  if (!isRestored && ownAlias.since !== undefined) aliases.push({ path: ownAlias.path, since: ownAlias.since });
  writeStoredProject(appPaths, { ...storedProject, keptSince: storedProject.keptSince + 1, aliases });
  excludePredecessorEvents(appPaths, project, listFormerLocations(listStoredProjects(appPaths)));
}

/**
 * Records until when the path of `project` belonged to another project, so that earlier logs are not imported. Returns
 * whether that changed the stored project.
 */
export function excludePredecessorEvents(appPaths: AppPaths, project: Project, locations: FormerLocation[]): boolean {
  const path = normalizePath(project.mainRoot);
  const since = locations.findLast(
    (location) => location.path === path && location.ownerRoot !== project.mainRoot,
  )?.until;
  if (since === undefined || since <= readErasureCutoff(appPaths, project.id)) return false;
  const storedProject = ensureStoredProject(appPaths, project);
  if (since <= (findOwnAlias(storedProject)?.since ?? -Infinity)) return false;
  const aliases = [...storedProject.aliases.filter((alias) => alias.path !== path), { path, since }];
  writeStoredProject(appPaths, { ...storedProject, keptSince: storedProject.keptSince + 1, aliases });
  return true;
}
