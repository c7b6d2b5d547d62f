import { posix } from 'node:path';
import type { AppPaths } from '../config/app-paths';
import { isProjectExcluded, type UserSettings } from '../config/user-settings';
import { tryStat } from '../fs/files';
import { normalizePath } from '../fs/paths';
import type { Project } from '../model/project';
import { computeProjectId, containsHomeDirectory, createPlainProject, findMainProject } from '../projects/project';
import { getTombstoneModifiedTime } from '../storage/erasure';
import { findFormerOwner, listFormerLocations } from '../storage/former-locations';
import { listStoredProjects } from '../storage/project-registry';
import { getOrAdd } from '../util/collections';
import { omitErasedDirectoryLogs } from './erased-logs';
import { findRemovedWorktrees } from './removed-worktrees';
import type { SessionLog } from './session-log';

export interface KnownProject {
  /** If the project's directory was deleted, a non-git project at its former path. */
  project: Project;
  exists: boolean;
  /** The logs of the sessions that started in the project. */
  logs: SessionLog[];
}

/** Lists every project that has a log or stored data. Worktrees and subdirectories are merged into their project. */
export function listKnownProjects(appPaths: AppPaths, settings: UserSettings, logs: SessionLog[]): KnownProject[] {
  const projectsById = new Map<string, KnownProject>();
  /** Maps each project root, alias and checkout to its project. Used to find the project of a deleted directory. */
  const projectsByDirectory = new Map<string, Project>();
  const isExistingDirectory = (directory: string) =>
    !directory.startsWith('//') && tryStat(directory)?.isDirectory() === true;
  const addProject = (project: Project) =>
    getOrAdd(projectsById, project.id, () => ({ project, exists: isExistingDirectory(project.root), logs: [] }));

  const storedProjects = listStoredProjects(appPaths);
  for (const { mainRoot, aliases } of storedProjects) {
    const { project } = addProject(
      isExistingDirectory(mainRoot) ? findMainProject(mainRoot, appPaths) : createPlainProject(mainRoot),
    );
    for (const path of [mainRoot, ...aliases.map(({ path }) => path)])
      projectsByDirectory.set(normalizePath(path), project);
  }
  const logsByDirectory = [...Map.groupBy(logs, ({ origin }) => origin.cwd)].sort(([a], [b]) => a.length - b.length);
  const deletedDirectoryLogs = logsByDirectory.filter(([cwd]) => !isExistingDirectory(cwd));
  const assignLogs = (project: Project, candidateLogs: SessionLog[]) => {
    const erasureTimestamp = getTombstoneModifiedTime(appPaths, project.id);
    const retainedLogs = omitErasedDirectoryLogs(appPaths, project, candidateLogs).filter(
      (log) => log.modifiedAt > erasureTimestamp,
    );
    if (retainedLogs.length > 0) addProject(project).logs.push(...retainedLogs);
  };
  const formerLocations = listFormerLocations(storedProjects);
  for (const [cwd, directoryLogs] of logsByDirectory.filter(([cwd]) => isExistingDirectory(cwd))) {
    const logsByFormerOwner = Map.groupBy(directoryLogs, (log) => findFormerOwner(formerLocations, cwd, log.startedAt));
    for (const [ownerRoot, ownerLogs] of logsByFormerOwner) {
      const owner = ownerRoot ? projectsByDirectory.get(normalizePath(ownerRoot)) : findMainProject(cwd, appPaths);
      if (owner) assignLogs(owner, ownerLogs);
    }
  }

  const deletedOrigins = deletedDirectoryLogs.flatMap(([, directoryLogs]) => directoryLogs.map(({ origin }) => origin));
  for (const { project } of projectsById.values()) {
    for (const path of [...project.checkouts, ...findRemovedWorktrees(project, deletedOrigins)])
      projectsByDirectory.set(normalizePath(path), project);
  }
  const findOwningProject = (directory: string): Project | undefined => {
    if (isExistingDirectory(directory)) {
      const project = findMainProject(directory, appPaths);
      return project.gitDirectory && !containsHomeDirectory(project, appPaths) ? project : undefined;
    }
    if (getTombstoneModifiedTime(appPaths, computeProjectId(directory)) > 0)
      return projectsByDirectory.get(directory) ?? createPlainProject(directory);
    return (
      projectsByDirectory.get(directory) ??
      (posix.dirname(directory).length > 1 ? findOwningProject(posix.dirname(directory)) : undefined)
    );
  };
  for (const [cwd, directoryLogs] of deletedDirectoryLogs) {
    const owner = getOrAdd(projectsByDirectory, cwd, () => findOwningProject(cwd) ?? createPlainProject(cwd));
    assignLogs(owner, directoryLogs);
  }

  return [...projectsById.values()].filter(({ project }) => !isProjectExcluded(settings, project));
}
