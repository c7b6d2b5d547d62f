import { join } from 'node:path';
import { getProjectStorageDirectory, type AppPaths } from '../config/app-paths';
import { tryStat } from '../fs/files';
import { normalizePath, toRelativePath } from '../fs/paths';
import { moveStoredFiles } from '../ingestion/merge-histories';
import type { Project } from '../model/project';
import { computeProjectId } from '../projects/project';
import { removeStoredData } from '../storage/erasure';
import { findOwnAlias, getArchiveRoot } from '../storage/former-locations';
import {
  listStoredProjects,
  readStoredProject,
  writeStoredProject,
  type StoredProject,
} from '../storage/project-registry';
import type { SkippedInput } from '../util/errors';

/**
 * Turns `storedProject` into a deleted project, because the unrelated `successor` is now at its path. Idempotent, so it
 * can be repeated after a crash.
 */
export function archiveProject(appPaths: AppPaths, storedProject: StoredProject, successor: Project): StoredProject {
  const mainRoot = getArchiveRoot(storedProject);
  const id = computeProjectId(mainRoot);
  const ownAlias = findOwnAlias(storedProject);
  const replacedRoot = normalizePath(storedProject.mainRoot);
  const until = estimateReplacementTime(appPaths, storedProject, successor);
  const aliases = [
    ...storedProject.aliases.filter((alias) => alias !== ownAlias),
    { ...ownAlias, path: replacedRoot, until },
  ];
  const archive = readStoredProject(appPaths, id) ?? { ...storedProject, id, mainRoot, replacedRoot, aliases };
  writeStoredProject(appPaths, archive);
  moveStoredFiles(appPaths, storedProject.id, id);
  removeStoredData(appPaths, storedProject.id);
  return archive;
}

/** Lists the projects that were replaced at `directory`, latest first. */
export function listArchives(appPaths: AppPaths, directory: string): StoredProject[] {
  return listStoredProjects(appPaths)
    .filter(({ replacedRoot }) => replacedRoot === normalizePath(directory))
    .sort((a, b) => b.keptSince - a.keptSince);
}

/** Returns a notice for each project that `project` replaced. */
export function listArchiveNotices(appPaths: AppPaths, project: Project): SkippedInput[] {
  const storedProject = readStoredProject(appPaths, project.id);
  if (!storedProject || !findOwnAlias(storedProject)) return [];
  return listArchives(appPaths, project.mainRoot).map(({ mainRoot }) => {
    const path = toRelativePath(project.root, mainRoot) ?? mainRoot;
    const reason =
      'the history of a different repository that was in this directory is stored separately. ' +
      `If it is this project's, run: dogear projects link "${path}". To erase it, run: dogear forget --project "${path}"`;
    return { file: path, line: null, reason };
  });
}

/**
 * A `successor` that is older than the last activity of `storedProject` was moved here, which set the `ctime` of its
 * root.
 */
function estimateReplacementTime(appPaths: AppPaths, { id, fingerprint }: StoredProject, successor: Project): number {
  const lastSyncTime = tryStat(join(getProjectStorageDirectory(appPaths, id), 'events'))?.mtimeMs ?? 0;
  const lastActivityTime = Math.max(lastSyncTime, fingerprint?.recordedAt ?? 0);
  const [rootStats, gitStats] = [successor.mainRoot, successor.gitDirectory ?? successor.mainRoot].map(tryStat);
  const creationTime = [rootStats?.birthtimeMs, gitStats?.birthtimeMs].find((time = 0) => time > lastActivityTime);
  return Math.ceil(creationTime ?? rootStats?.ctimeMs ?? Date.now());
}
