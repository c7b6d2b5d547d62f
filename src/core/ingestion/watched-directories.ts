import { dirname, sep } from 'node:path';
import { tryStat } from '../fs/files';
import { DAY_MS } from '../util/time';
import type { LogCatalog } from './log-catalog';
import type { SessionLog } from './session-log';

const MAX_WATCHED_DIRECTORY_COUNT = 300;

/**
 * Selects the directories to watch for new writes to the logs of the projects at `checkouts`: the most recently active
 * ones and their ancestors, up to approximately `MAX_WATCHED_DIRECTORY_COUNT`.
 */
export function selectWatchedLogDirectories(
  catalog: LogCatalog,
  projectLogs: SessionLog[],
  checkouts: string[],
): string[] {
  const projectLogFiles = new Set(projectLogs.map(({ file }) => file));
  const roots = catalog.listDirectories().filter(({ depth }) => depth === 0);
  /**
   * Returns the name of the per-project directory that contains `path`; undefined if the client does not group its logs
   * by project.
   */
  const getProjectDirectoryName = (path: string) => {
    const root = roots.find((root) => root.adapter.matchesProjectDirectory && path.startsWith(root.path + sep));
    return root ? path.slice(root.path.length + 1).split(sep)[0] : undefined;
  };
  const logsByProjectDirectory = Map.groupBy(catalog.listLogs(), ({ file }) => getProjectDirectoryName(file));
  const lastWriteTimeByDirectory = new Map(
    projectLogs.toSorted((a, b) => a.modifiedAt - b.modifiedAt).map((log) => [dirname(log.file), log.modifiedAt]),
  );

  const candidates = catalog.listDirectories().flatMap(({ adapter, path, depth }) => {
    const projectDirectoryName = getProjectDirectoryName(path);
    const logs = projectDirectoryName === undefined ? undefined : logsByProjectDirectory.get(projectDirectoryName);
    // Two working directories can map to the same directory name, so a directory that contains only other projects'
    // logs is still watched if its name matches one of `checkouts`.
    const matchesCheckout = (root: string) => adapter.matchesProjectDirectory?.(projectDirectoryName ?? '', root);
    if (logs && !checkouts.some(matchesCheckout) && !logs.some(({ file }) => projectLogFiles.has(file))) return [];
    const lastActivityTimestamp = Math.max(tryStat(path)?.mtimeMs ?? 0, lastWriteTimeByDirectory.get(path) ?? 0);
    const isRecent = Date.now() - lastActivityTimestamp < 2 * DAY_MS;
    // A new session's log may be created in an inactive directory, so per-project directories (depth 1) and year and
    // month directories (depth 1 and 2) are candidates regardless of recent activity.
    const isUpperLevel = depth <= (projectDirectoryName === undefined ? 2 : 1);
    return isRecent ||
      lastWriteTimeByDirectory.has(path) ||
      (adapter.shouldWatchInactiveDirectory?.(path, depth, checkouts) ?? isUpperLevel)
      ? { path, depth, lastActivityTimestamp }
      : [];
  });

  const directories = new Set(roots.map(({ path }) => path));
  for (const { path, depth } of candidates.sort((a, b) => b.lastActivityTimestamp - a.lastActivityTimestamp)) {
    if (directories.size >= MAX_WATCHED_DIRECTORY_COUNT) break;
    for (
      let directory = path, remainingDepth = depth;
      remainingDepth > 0;
      directory = dirname(directory), remainingDepth--
    )
      directories.add(directory);
  }
  return [...directories];
}
