import { join } from 'node:path';
import type { AppPaths } from '../config/app-paths';
import { getProjectStorageDirectory, getStorageRoot } from '../config/app-paths';
import { listDirectory, tryStat } from '../fs/files';
import { toRelativePath } from '../fs/paths';
import type { Project, ProjectAlias, ProjectFingerprint } from '../model/project';
import { readBasicFingerprint } from '../projects/fingerprint';
import { resolveProject } from '../projects/project';
import { ProjectPathResolver } from '../projects/project-path-resolver';
import { isArchiveRoot } from './former-locations';
import { readStoredJson, upgradeStoredJson, writeStoredJson } from './formats';

export interface StoredProject {
  id: string;
  name: string;
  mainRoot: string;
  /**
   * The creation timestamp of this record. It distinguishes this history from an earlier, removed history of the same
   * project.
   */
  keptSince: number;
  aliases: ProjectAlias[];
  /** Absent in a record that was written without access to the project's directory, or by version 0.1.0. */
  fingerprint?: ProjectFingerprint;
  /** For an archived project: its former root, where an unrelated project replaced it. */
  replacedRoot?: string;
  /** Maps the name of each of the project's auto-memory directories to the path that it encodes. */
  directoriesBySlug?: Record<string, string>;
}

const getProjectFile = (appPaths: AppPaths, id: string) =>
  join(getProjectStorageDirectory(appPaths, id), 'project.json');

export function readStoredProject(appPaths: AppPaths, id: string): StoredProject | undefined {
  return readStoredJson<StoredProject>(getProjectFile(appPaths, id));
}

export function writeStoredProject(appPaths: AppPaths, project: StoredProject): void {
  writeStoredJson(getProjectFile(appPaths, project.id), project);
}

/** Returns the project's stored record, creating it or upgrading its format. Call it before any write. */
export function ensureStoredProject(appPaths: AppPaths, project: Project): StoredProject {
  const { id, name, mainRoot } = project;
  let storedProject = readStoredProject(appPaths, id);
  if (storedProject) {
    upgradeStoredJson(getProjectFile(appPaths, id));
    return storedProject;
  }
  const fingerprint = tryStat(mainRoot) && readBasicFingerprint(project);
  writeStoredProject(
    appPaths,
    (storedProject = { id, name, mainRoot, keptSince: Date.now(), aliases: [], fingerprint }),
  );
  return storedProject;
}

/** Lists every project that has stored data, including those whose directory was deleted. */
export function listStoredProjects(appPaths: AppPaths): StoredProject[] {
  return listDirectory(getStorageRoot(appPaths)).flatMap((entry) => {
    try {
      return readStoredProject(appPaths, entry.name) ?? [];
    } catch {
      // The error is reported when that project is synced, and must not affect other projects.
      return [];
    }
  });
}

/**
 * Returns a function like `resolveProject` that also maps a deleted directory to the stored project that has it as an
 * alias.
 */
export function createProjectFinder(appPaths: AppPaths): (directory: string) => Project {
  let storedProjects: StoredProject[] | undefined;
  return (directory) => {
    // An archived project's root is below the root of its successor.
    if (tryStat(directory) || isArchiveRoot(directory)) return resolveProject(directory, appPaths);
    const hasMatchingAlias = ({ aliases }: StoredProject) =>
      aliases.some(({ path }) => toRelativePath(path, directory) !== undefined);
    const movedProject = (storedProjects ??= listStoredProjects(appPaths)).find(hasMatchingAlias);
    return resolveProject(movedProject?.mainRoot ?? directory, appPaths);
  };
}

/** Creates a resolver from the project's stored aliases. It rejects paths in the `excluded` directories. */
export function createProjectPathResolver(
  project: Project,
  appPaths: AppPaths,
  excluded: string[],
): ProjectPathResolver {
  return new ProjectPathResolver(project, readStoredProject(appPaths, project.id)?.aliases ?? [], excluded);
}
