import { dirname, sep } from 'node:path';
import { watch, type FSWatcher } from 'chokidar';
import { tryStat } from './files';

export interface DirectoryListener {
  /** A file in a watched directory was created, modified or deleted. */
  onFileChange(file: string): void;
  /**
   * A directory was created or deleted, or a new watch started. The listener must rescan and update the watched paths.
   */
  onDirectoryChange(): void;
  onError(error: unknown): void;
}

/**
 * Watches a changing list of files and directories, non-recursively. For a path that does not exist yet, it watches the
 * nearest existing ancestor.
 */
export class DirectoryWatcher {
  private readonly watchers = new Map<string, FSWatcher>();

  constructor(private readonly listener: DirectoryListener) {}

  setWatchedPaths(paths: string[]): void {
    const desiredTargets = new Map(paths.map(resolveWatchTarget).map((target) => [target.key, target]));
    for (const [key, watcher] of this.watchers) {
      if (desiredTargets.has(key)) continue;
      this.watchers.delete(key);
      void watcher.close();
    }
    for (const { key, directory, pendingPath } of desiredTargets.values()) {
      if (this.watchers.has(key)) continue;
      // When watching an ancestor such as the home directory, ignore every path except `pendingPath` and its ancestors.
      const isIgnored = (path: string) =>
        pendingPath !== undefined && !(pendingPath + sep).startsWith(path.replaceAll('/', sep) + sep);
      const watcher = watch(directory, { depth: 0, ignoreInitial: true, atomic: false, ignored: isIgnored })
        .on('all', (event, path) =>
          event.endsWith('Dir') ? this.listener.onDirectoryChange() : this.listener.onFileChange(path),
        )
        .on('ready', () => this.listener.onDirectoryChange())
        .on('error', (error) => this.listener.onError(error));
      this.watchers.set(key, watcher);
    }
  }

  async close(): Promise<void> {
    await Promise.all([...this.watchers.values()].map((watcher) => watcher.close()));
    this.watchers.clear();
  }
}

/**
 * Returns the nearest existing ancestor-or-self of `requestedPath`, and its missing child (`pendingPath`), if any.
 * `key` changes when the directory is replaced by another with the same name.
 */
function resolveWatchTarget(requestedPath: string) {
  let directory = requestedPath;
  let pendingPath: string | undefined;
  while (!tryStat(directory) && directory !== dirname(directory))
    [directory, pendingPath] = [dirname(directory), directory];
  const { ino, birthtimeMs } = tryStat(directory) ?? {};
  return { key: `${pendingPath ?? directory} ${ino} ${birthtimeMs}`, directory, pendingPath };
}
