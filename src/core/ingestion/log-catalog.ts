import { join, sep } from 'node:path';
import { CLIENT_ADAPTERS } from '../clients/registry';
import type { ClientAdapter } from '../clients/shared/client-adapter';
import type { SessionListing } from '../clients/shared/session-storage';
import type { AppPaths } from '../config/app-paths';
import { isExcluded, type UserSettings } from '../config/user-settings';
import { createCacheFile, type CacheFile } from '../fs/cache-file';
import { listDirectory, tryStat } from '../fs/files';
import { findTombstoneModifiedTime } from '../storage/erasure';
import { memoize } from '../util/collections';
import { formatErrorMessage, type SkippedInput } from '../util/errors';
import { AccessedDirectoryIndex } from './accessed-directory-index';
import { createSessionLog, readStoreState, type SessionLog } from './session-log';

const MAX_DIRECTORY_DEPTH = 6;
const IDLE_THRESHOLD_MS = 600_000;

export const PARSER_VERSIONS = CLIENT_ADAPTERS.map(({ id, parserVersion }) => `${id}${parserVersion}`).join();

export interface LogDirectory {
  adapter: ClientAdapter;
  path: string;
  /** 0 for one of the client's root log directories. */
  depth: number;
}

/** The sessions of a store (a log file or database), valid while its file version equals `version`. */
interface LogMetadataCacheEntry extends SessionListing {
  version: string;
  changedAt: number;
}

/**
 * Lists all clients' logs on this machine, with the origin of each session. The origin is read from the log, never
 * inferred from a directory name.
 */
export class LogCatalog {
  readonly directoryIndex: AccessedDirectoryIndex;
  private readonly cache: CacheFile<Map<string, LogMetadataCacheEntry>>;
  private metadataByFile = new Map<string, LogMetadataCacheEntry>();
  /** The logs whose metadata was added, changed or removed since the cache was saved. */
  private readonly dirtyFiles = new Set<string>();
  private logsByFile: Map<string, SessionLog[]> | undefined;
  private scannedDirectories: LogDirectory[] = [];
  private unreadableDirectories: SkippedInput[] = [];

  constructor(
    private readonly appPaths: AppPaths,
    private readonly getSettings: () => UserSettings,
    private readonly adapters = CLIENT_ADAPTERS,
  ) {
    this.cache = createCacheFile(join(appPaths.cacheDirectory, 'logs'), PARSER_VERSIONS);
    const isErased = (cwd: string) => findTombstoneModifiedTime(appPaths, cwd) > 0;
    this.directoryIndex = new AccessedDirectoryIndex(appPaths, PARSER_VERSIONS, isErased);
  }

  /** Omits the logs of sessions that started in an excluded directory. */
  listLogs(): SessionLog[] {
    return [...(this.logsByFile ?? this.scanLogs()).values()].flat();
  }

  /** Returns the directories that were scanned. */
  listDirectories(): LogDirectory[] {
    if (!this.logsByFile) this.scanLogs();
    return this.scannedDirectories;
  }

  /** Returns the logs and directories whose project could not be determined because of a read or parse error. */
  listSkippedInputs(): SkippedInput[] {
    if (!this.logsByFile) this.scanLogs();
    const unreadableLogs = [...this.metadataByFile].flatMap(([file, { problem }]) =>
      problem ? { file, line: null, reason: `its project is unknown (${problem})` } : [],
    );
    return [...this.unreadableDirectories, ...unreadableLogs];
  }

  /**
   * Re-reads the store that a watcher's `changedPath` belongs to and returns its sessions. Returns an empty array if
   * the path belongs to no store.
   */
  refreshFile(changedPath: string): SessionLog[] {
    const logsByFile = this.logsByFile ?? this.scanLogs();
    for (const adapter of this.adapters) {
      const file = adapter.getStorePath(changedPath, this.getSettings());
      if (!file || !adapter.getLogDirectories(this.getSettings()).some((root) => file.startsWith(root + sep))) continue;
      this.inspectFile(file, adapter, this.metadataByFile.get(file));
      return logsByFile.get(file) ?? [];
    }
    return [];
  }

  invalidate(): void {
    this.logsByFile = undefined;
  }

  /** Like `invalidate`, but also clears the in-memory metadata. Call it after the cache file was deleted. */
  reset(): void {
    this.directoryIndex.reset();
    this.invalidate();
    this.metadataByFile = new Map();
    this.dirtyFiles.clear();
  }

  saveCaches(): void {
    this.directoryIndex.save(() => this.listLogs());
    const getErasureTime = memoize((cwd: string) => findTombstoneModifiedTime(this.appPaths, cwd));
    // The cache must not contain the path of an erased project.
    const isErased = (metadata?: LogMetadataCacheEntry) =>
      metadata?.sessions.some(({ origin }) => metadata.changedAt <= getErasureTime(origin.cwd));
    if ([...this.dirtyFiles].some((file) => !isErased(this.metadataByFile.get(file)))) {
      this.cache.save(new Map([...this.metadataByFile].filter(([, metadata]) => !isErased(metadata))));
    }
    this.dirtyFiles.clear();
  }

  private scanLogs(): Map<string, SessionLog[]> {
    const cachedMetadataByFile =
      this.metadataByFile.size > 0 ? this.metadataByFile : (this.cache.load() ?? this.metadataByFile);
    const settings = this.getSettings();
    const roots = this.adapters.flatMap((adapter) =>
      adapter.getLogDirectories(settings).map((path) => ({ adapter, path })),
    );
    this.metadataByFile = new Map();
    this.logsByFile = new Map();
    this.scannedDirectories = [];
    this.unreadableDirectories = [];
    const scanDirectory = (adapter: ClientAdapter, directory: string, depth: number) => {
      this.scannedDirectories.push({ adapter, path: directory, depth });
      for (const entry of this.tryListDirectory(directory)) {
        const path = directory + sep + entry.name;
        if (adapter.getStorePath(path, settings) === path)
          this.inspectFile(path, adapter, cachedMetadataByFile.get(path));
        else if (depth < MAX_DIRECTORY_DEPTH && (entry.isSymbolicLink() ? tryStat(path) : entry)?.isDirectory()) {
          if (adapter.shouldScanDirectory?.(path, depth + 1) ?? true) scanDirectory(adapter, path, depth + 1);
        }
      }
    };
    for (const { adapter, path } of roots) scanDirectory(adapter, path, 0);
    for (const file of cachedMetadataByFile.keys()) if (!this.metadataByFile.has(file)) this.dirtyFiles.add(file);
    return this.logsByFile;
  }

  private tryListDirectory(directory: string) {
    try {
      return listDirectory(directory);
    } catch (error) {
      this.unreadableDirectories.push({ file: directory, line: null, reason: formatErrorMessage(error) });
      return [];
    }
  }

  private inspectFile(file: string, adapter: ClientAdapter, cachedMetadata: LogMetadataCacheEntry | undefined): void {
    const storeState = readStoreState(adapter, file);
    this.logsByFile?.delete(file);
    this.metadataByFile.delete(file);
    if (!storeState) return;
    const { version, changedAt } = storeState;
    const metadata =
      cachedMetadata?.version === version && !cachedMetadata.problem
        ? cachedMetadata
        : { version, changedAt, ...adapter.listSessions(file) };
    const sessions = metadata.sessions.filter(({ origin }) => !isExcluded(this.getSettings(), origin.cwd));
    this.logsByFile?.set(
      file,
      sessions.map((session) => createSessionLog(adapter, file, storeState, session)),
    );
    // The cache must not contain the path of an excluded directory.
    if (sessions.length < metadata.sessions.length) return;
    this.metadataByFile.set(file, metadata);
    // Re-reading the start of a log that is still growing is cheaper than saving the whole cache.
    if (!cachedMetadata || (metadata !== cachedMetadata && Date.now() - changedAt > IDLE_THRESHOLD_MS))
      this.dirtyFiles.add(file);
  }
}
