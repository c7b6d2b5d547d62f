import { randomUUID } from 'node:crypto';
import { utimesSync, writeFileSync } from 'node:fs';
import { createMarkerFile, type CacheFile } from '../fs/cache-file';
import { formatErrorMessage, wrapFileError } from '../util/errors';
import {
  CONVERSATIONS_MARKER,
  createMarker,
  formatProjectMarker,
  isConversationErasurePending,
  listPendingProjectErasures,
  removeMarker,
  type ProjectErasure,
} from './pending-erasures';
import { eraseDogearRecords } from './project-file-erasure';
import { listTriggerTreeFiles } from './trigger-tree-files';
import { dirname, join } from 'node:path';
import { getProjectStorageDirectory, getStorageRoot, type AppPaths } from '../config/app-paths';
import { listDirectory, removeDirectory, tryStat } from '../fs/files';
import { computeProjectId, findGitDirectory } from '../projects/project';
import { readStoredJson, writeStoredJson } from './formats';
import { listStoredProjects, readStoredProject } from './project-registry';

export const getTombstoneDirectory = (appPaths: AppPaths): string => join(appPaths.dataDirectory, 'forgotten');

const getTombstoneFile = (appPaths: AppPaths, id: string) => join(getTombstoneDirectory(appPaths), `${id}.json`);

/** Returns the timestamp up to which no data of the project may be read or stored; -Infinity if it was never erased. */
export function readErasureCutoff(appPaths: AppPaths, id: string): number {
  const file = getTombstoneFile(appPaths, id);
  const stats = tryStat(file);
  return stats?.size === 0 ? stats.mtimeMs : (readStoredJson<{ until: number }>(file)?.until ?? -Infinity);
}

/**
 * Returns the time of the last erasure by the file system's clock, for comparison with file times; -Infinity if there
 * was none.
 */
export function getTombstoneModifiedTime(appPaths: AppPaths, id: string): number {
  return tryStat(getTombstoneFile(appPaths, id))?.mtimeMs ?? -Infinity;
}

/** Returns `getTombstoneModifiedTime` for the project that contains `directory`, which may have been deleted. */
export function findTombstoneModifiedTime(appPaths: AppPaths, directory: string): number {
  const tombstoneModifiedTime = getTombstoneModifiedTime(appPaths, computeProjectId(directory));
  const isSearchBoundary =
    tombstoneModifiedTime > 0 ||
    dirname(directory) === directory ||
    directory.startsWith('//') ||
    findGitDirectory(directory) !== undefined;
  return isSearchBoundary ? tombstoneModifiedTime : findTombstoneModifiedTime(appPaths, dirname(directory));
}

/**
 * Detects that a project is erased during an operation. An erasure writes its tombstone before it deletes, and a writer
 * calls `purgeIfErased` after it writes, so whichever finishes last removes the data.
 */
export class ErasureGuard {
  constructor(
    private readonly appPaths: AppPaths,
    private readonly projectId: string,
    /** The erasure cutoff at the start of the operation. */
    readonly cutoff = readErasureCutoff(appPaths, projectId),
  ) {}

  wasErased(): boolean {
    return this.cutoff !== readErasureCutoff(this.appPaths, this.projectId);
  }

  /** If the project was erased, deletes what the operation wrote and returns `true`. */
  purgeIfErased(): boolean {
    if (!this.wasErased()) return false;
    removeStoredData(this.appPaths, this.projectId);
    return true;
  }
}

/**
 * Erases the projects `ids` up to `cutoff`, and the lines that Dogear wrote into the trigger-tree history of
 * `checkouts`. Returns a message for each history file that could not be changed.
 */
export function eraseProjects(appPaths: AppPaths, ids: string[], cutoff: number, checkouts: string[]): string[] {
  const erasures = ids.map((id) => ({ id, cutoff }));
  for (const erasure of erasures) createMarker(appPaths, formatProjectMarker(erasure));
  const failures = eraseTriggerTreeRecords(checkouts);
  for (const erasure of erasures) finishProjectErasure(appPaths, erasure);
  return failures;
}

/** Turns the `conversations` setting off and erases all conversations. */
export async function disableConversations(appPaths: AppPaths): Promise<void> {
  createMarker(appPaths, CONVERSATIONS_MARKER);
  getWithdrawalMarker(appPaths).save(randomUUID());
  // Erasing first frees the disk space that writing the setting needs. Until then the marker disables conversations.
  eraseConversations(appPaths);
  // Imported lazily, because every command loads this module.
  const { writeUserSetting } = await import('../config/settings-writer');
  // Another call may have finished this erasure, and conversations may have been enabled since.
  if (!isConversationErasurePending(appPaths)) return;
  writeUserSetting(appPaths, 'conversations', false);
  removeMarker(appPaths, CONVERSATIONS_MARKER);
}

/** Completes the erasures that were interrupted. All data is deleted before the promise is returned. */
export async function finishPendingErasures(appPaths: AppPaths): Promise<void> {
  for (const erasure of listPendingProjectErasures(appPaths)) {
    const storedProject = listStoredProjects(appPaths).find(({ id }) => id === erasure.id);
    if (storedProject) {
      const { mainRoot, aliases } = storedProject;
      eraseTriggerTreeRecords([mainRoot, ...aliases.flatMap(({ path, until }) => (until === undefined ? path : []))]);
    }
    finishProjectErasure(appPaths, erasure);
  }
  if (isConversationErasurePending(appPaths)) await disableConversations(appPaths);
}

function eraseTriggerTreeRecords(checkouts: string[]): string[] {
  return listTriggerTreeFiles(checkouts).files.flatMap((file) => {
    try {
      eraseDogearRecords(file);
      return [];
    } catch (error) {
      return formatErrorMessage(error);
    }
  });
}

function finishProjectErasure(appPaths: AppPaths, erasure: ProjectErasure): void {
  const { id, cutoff } = erasure;
  const file = getTombstoneFile(appPaths, id);
  const writeTombstone = () => {
    if (readErasureCutoff(appPaths, id) < cutoff) writeStoredJson(file, { until: cutoff });
  };
  try {
    writeTombstone();
  } catch {
    // The disk may be full. Deleting frees space, unless another program is filling it.
    removeStoredData(appPaths, id);
    try {
      writeTombstone();
    } catch {
      // An empty tombstone needs no space. Its modification time is the cutoff.
      wrapFileError(`write ${file}`, () => {
        writeFileSync(file, '', { mode: 0o600 });
        utimesSync(file, new Date(), new Date(Math.max(Date.now(), cutoff) + 1));
      });
    }
  }
  removeStoredData(appPaths, id);
  removeMarker(appPaths, formatProjectMarker(erasure));
}

/**
 * Returns the marker file whose value changes on each `conversations off`. A disabled setting alone does not prove that
 * consent was withdrawn: the settings file may have been edited manually, or read while partially written.
 */
export const getWithdrawalMarker = (appPaths: AppPaths): CacheFile<string> =>
  createMarkerFile<string>(join(appPaths.cacheDirectory, 'last-off'));

/**
 * Removes the storage directory of project `id` and the whole cache directory, because cross-project indexes contain
 * data of this project.
 */
export function removeStoredData(appPaths: AppPaths, id: string): void {
  for (const directory of [getProjectStorageDirectory(appPaths, id), appPaths.cacheDirectory])
    removeDirectory(directory);
}

export const getConversationsDirectory = (appPaths: AppPaths, projectId: string): string =>
  join(getProjectStorageDirectory(appPaths, projectId), 'conversations');

/** The directory that contains the log cursors and the search index. */
export const getConversationsCacheDirectory = (appPaths: AppPaths): string =>
  join(appPaths.cacheDirectory, 'conversations');

/** Removes the conversations of every project and all data derived from them. */
export function eraseConversations(appPaths: AppPaths): void {
  for (const { name: id } of listDirectory(getStorageRoot(appPaths))) {
    const names = listDirectory(getProjectStorageDirectory(appPaths, id)).map(({ name }) => name);
    if (!names.includes('conversations')) continue;
    const hasOnlyConversations = names.every((name) => name === 'conversations' || name === 'project.json');
    const getAliasCount = () => readStoredProject(appPaths, id)?.aliases.length;
    removeDirectory(getConversationsDirectory(appPaths, id));
    if (hasOnlyConversations && !getAliasCount()) removeDirectory(getProjectStorageDirectory(appPaths, id));
  }
  removeDirectory(getConversationsCacheDirectory(appPaths));
}
