import { mkdirSync, readdirSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { getProjectStorageDirectory, type AppPaths } from '../config/app-paths';
import { tryRealPath, tryStat } from '../fs/files';
import { areOverlappingPaths, getRelativePath, normalizePath } from '../fs/paths';
import { renameWithRetries } from '../fs/replace-file';
import type { Project } from '../model/project';
import { computeProjectId } from '../projects/project';
import { readErasureCutoff, removeStoredData } from '../storage/erasure';
import { findOwnAlias } from '../storage/former-locations';
import { ensureStoredProject, readStoredProject, writeStoredProject } from '../storage/project-registry';
import { readNotes, storeNotes } from '../storage/timeline-notes';
import { UserError, wrapFileError } from '../util/errors';
import type { SessionLog } from './session-log';

/**
 * Makes `oldPath` an alias of `project` and moves the data stored for that path to the project. Idempotent, so it can
 * be repeated after a crash.
 */
export function mergeHistories(
  appPaths: AppPaths,
  project: Project,
  oldPath: string,
  logs: SessionLog[],
  now: number,
): void {
  // The last path segment is not resolved, because a symbolic link left at the old location points to the project
  // itself.
  const parent = oldPath.startsWith('/') ? tryRealPath(dirname(oldPath)) : undefined;
  const oldRoot = parent ? normalizePath(join(parent, basename(oldPath))) : oldPath;
  const oldId = computeProjectId(oldRoot);
  if (oldId === project.id)
    throw new UserError(`${oldRoot} is the current location of ${project.name}. Specify its previous directory.`);
  if (tryStat(oldRoot) && areOverlappingPaths(oldRoot, normalizePath(project.mainRoot))) {
    throw new UserError(
      `${oldRoot} is an ancestor or a subdirectory of ${project.name}; specify its previous directory.`,
    );
  }
  const oldStoredProject = readStoredProject(appPaths, oldId);
  const oldLogs = logs.filter(({ origin }) => getRelativePath(oldRoot, origin.cwd) !== undefined);
  const isLinked = readStoredProject(appPaths, project.id)?.aliases.some(({ path }) => path === oldRoot);
  if (!oldStoredProject && !isLinked && oldLogs.length === 0) {
    throw new UserError(
      `No logs or stored history found for ${oldRoot}. "dogear projects" lists the known directories.`,
    );
  }

  const storedProject = ensureStoredProject(appPaths, project);
  const predecessorCutoff = (oldStoredProject && findOwnAlias(oldStoredProject)?.since) ?? -Infinity;
  const since = Math.max(readErasureCutoff(appPaths, oldId), predecessorCutoff);
  const alias = { path: oldRoot, until: now, since: since === -Infinity ? undefined : since };
  const aliases = new Map(
    [...(oldStoredProject?.aliases ?? []), ...storedProject.aliases, alias].map((entry) => [entry.path, entry]),
  );
  storeNotes(appPaths, project, readNotes(appPaths, oldId));
  if (oldStoredProject) moveStoredFiles(appPaths, oldId, project.id);
  // Changing `keptSince` makes every process read the logs again, with the new alias.
  writeStoredProject(appPaths, {
    ...storedProject,
    keptSince: storedProject.keptSince + 1,
    aliases: [...aliases.values()],
    directoriesBySlug: { ...oldStoredProject?.directoriesBySlug, ...storedProject.directoriesBySlug },
  });
  removeStoredData(appPaths, oldId);
}

/**
 * Moves the files that project `targetId` does not have. Segment names are unique, so all segments move; on a name
 * conflict the target's file is retained.
 */
export function moveStoredFiles(appPaths: AppPaths, sourceId: string, targetId: string): void {
  const sourceDirectory = getProjectStorageDirectory(appPaths, sourceId);
  const targetDirectory = getProjectStorageDirectory(appPaths, targetId);
  wrapFileError(`move ${sourceDirectory}`, () => {
    for (const path of readdirSync(sourceDirectory, { recursive: true, encoding: 'utf8' })) {
      if (!tryStat(join(sourceDirectory, path))?.isFile() || tryStat(join(targetDirectory, path))) continue;
      mkdirSync(dirname(join(targetDirectory, path)), { recursive: true, mode: 0o700 });
      renameWithRetries(join(sourceDirectory, path), join(targetDirectory, path));
    }
  });
}
