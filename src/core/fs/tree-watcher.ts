import { lstatSync, statfsSync, watch, type FSWatcher } from 'node:fs';
import { dirname, sep } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import { listDirectory } from './files';

/** The user's editor needs inotify watches too. */
const MAX_WATCH_COUNT = 8000;
/** Below the length of the kernel's event queue, whose overflow Node does not report. */
const MAX_EVENT_COUNT = 4096;
/** The `statfs` types of ext4, XFS, Btrfs, tmpfs, overlayfs, ZFS and F2FS, which only this kernel writes. */
const LOCAL_FILE_SYSTEM_TYPES = [0xef53, 0x58465342, 0x9123683e, 0x01021994, 0x794c7630, 0x2fc12fc1, 0xf2f52010];

export interface TreeWatcherOptions {
  /** Returns those of the absolute `directories` that need no watch. */
  selectSkippedDirectories(directories: string[]): Set<string>;
  /** Whether a write to the existing `file` is not a change. */
  isIgnoredWrite(file: string): boolean;
}

/**
 * Tells whether a directory tree has changed up to the moment of the question. Only inotify can answer that, because it
 * queues an event before the write returns. chokidar, and the notifications of other systems, deliver events later.
 */
export class TreeWatcher {
  private readonly watchers = new Map<string, FSWatcher>();
  /** The symbolic links and skipped directories in the watched directories. */
  private readonly unwatchedEntries = new Set<string>();
  private readonly changedPaths = new Set<string>();
  private eventCount = 0;

  /** Returns undefined if the tree cannot be watched completely, for example because the watches are exhausted. */
  static start(root: string, options: TreeWatcherOptions): TreeWatcher | undefined {
    if (process.platform !== 'linux') return undefined;
    const treeWatcher = new TreeWatcher(options);
    try {
      treeWatcher.watchTree(root);
      return treeWatcher;
    } catch {
      return void treeWatcher.close();
    }
  }

  private constructor(private readonly options: TreeWatcherOptions) {}

  /** Whether every change of the absolute `path` is reported. */
  isWatched(path: string): boolean {
    return this.watchers.has(path) || (this.watchers.has(dirname(path)) && !this.unwatchedEntries.has(path));
  }

  /** Returns the paths that changed since the last call; undefined if the watches may no longer cover the tree. */
  async takeChanges(): Promise<string[] | undefined> {
    // The event loop polls inotify between two immediates.
    await setImmediate();
    await setImmediate();
    const [paths, eventCount] = [[...this.changedPaths], this.eventCount];
    this.changedPaths.clear();
    this.eventCount = 0;
    return eventCount > MAX_EVENT_COUNT || paths.some((path) => this.affectsWatches(path)) ? undefined : paths;
  }

  close(): void {
    for (const watcher of this.watchers.values()) watcher.close();
    this.watchers.clear();
  }

  private affectsWatches(path: string): boolean {
    try {
      return this.watchers.has(path) || lstatSync(path, { throwIfNoEntry: false })?.isFile() === false;
    } catch {
      return true;
    }
  }

  /** Each directory is watched before it is listed, so that no new entry is missed. */
  private watchTree(root: string): void {
    for (let level = [root]; level.length > 0;) {
      const subdirectories = level.flatMap((directory) => {
        this.watchDirectory(directory);
        const entries = listDirectory(directory);
        const isNestedRepository = directory !== root && entries.some(({ name }) => name === '.git');
        return entries.flatMap((entry) => {
          if (entry.isFile()) return [];
          const path = directory + sep + entry.name;
          this.unwatchedEntries.add(path);
          return entry.isDirectory() && entry.name !== '.git' && !isNestedRepository ? path : [];
        });
      });
      const skippedDirectories = subdirectories.length > 0 && this.options.selectSkippedDirectories(subdirectories);
      level = skippedDirectories ? subdirectories.filter((directory) => !skippedDirectories.has(directory)) : [];
    }
  }

  private watchDirectory(directory: string): void {
    if (this.watchers.size === MAX_WATCH_COUNT) throw new Error(`The tree has over ${MAX_WATCH_COUNT} directories.`);
    if (!LOCAL_FILE_SYSTEM_TYPES.includes(statfsSync(directory).type))
      throw new Error(`${directory} is not on a local file system.`);
    const watcher = watch(directory, { persistent: false }, (eventType, name) => {
      const path = name === null ? directory : directory + sep + name;
      const isRecorded = ++this.eventCount <= MAX_EVENT_COUNT;
      if (isRecorded && (eventType === 'rename' || !this.options.isIgnoredWrite(path))) this.changedPaths.add(path);
    });
    this.watchers.set(
      directory,
      watcher.on('error', () => (this.eventCount = Infinity)),
    );
  }
}
