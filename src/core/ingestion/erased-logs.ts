import type { AppPaths } from '../config/app-paths';
import { tryStat } from '../fs/files';
import { toRelativePath } from '../fs/paths';
import type { Project } from '../model/project';
import { findTombstoneModifiedTime, getTombstoneDirectory, getTombstoneModifiedTime } from '../storage/erasure';
import { memoize } from '../util/collections';
import type { SessionLog } from './session-log';

/** Omits the logs of directories that were erased before they became part of the repository `project`. */
export function omitErasedDirectoryLogs(appPaths: AppPaths, project: Project, logs: SessionLog[]): SessionLog[] {
  const canHaveErasedDirectories =
    project.gitDirectory &&
    tryStat(getTombstoneDirectory(appPaths)) &&
    getTombstoneModifiedTime(appPaths, project.id) < 0;
  if (!canHaveErasedDirectories) return logs;
  const getErasureTime = memoize((cwd: string) =>
    project.checkouts.some((checkout) => toRelativePath(checkout, cwd) !== undefined)
      ? findTombstoneModifiedTime(appPaths, cwd)
      : -Infinity,
  );
  return logs.filter(({ origin, changedAt }) => changedAt > getErasureTime(origin.cwd));
}
