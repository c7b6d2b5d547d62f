import { hash } from 'node:crypto';
import { join } from 'node:path';
import type { AppPaths } from '../config/app-paths';
import { matchesExclusion } from '../config/exclusion-patterns';
import { createCacheFile, type CacheFile } from '../fs/cache-file';
import { mayContainText } from '../fs/file-search';
import { getBaseName, getRelativePath, listAncestorDirectories, normalizePath } from '../fs/paths';
import { createSymlinkResolver } from '../fs/symlinks';
import type { FileTree } from '../model/file-tree';
import { resolveProject } from '../projects/project';
import { memoize } from '../util/collections';
import type { ProgressReporter } from '../util/progress-reporter';
import { DAY_MS } from '../util/time';
import type { SessionLog } from './session-log';

/** Parsing a smaller log takes little longer than searching it. */
const MIN_SEARCHED_LOG_BYTES = 256 * 1024;
/** A log is searched for at most this many names. After that it is parsed, once for all projects. */
const MAX_SEARCHED_NAME_COUNT = 4;

/** What is known of one log at `changeToken`. Paths and names are hashed. */
type IndexEntry = { changeToken: string } & (
  | {
      /** The directories outside the log's `cwd` that contain a path that the session accessed. */
      directories: Set<string>;
      /** Retained only while the log is likely to grow. */
      cursor?: unknown;
    }
  /** The log is not parsed yet, and does not contain these directory names. */
  | { absentNames: string[] }
);

const hashText = (text: string) => hash('sha1', text, 'base64').slice(0, 12);
/** Ignores case, as Windows does. A false match only causes a log to be read. */
const hashPath = (path: string) => hashText(path.toLowerCase());

/** Finds the sessions that accessed a directory other than the one in which they started. */
export class AccessedDirectoryIndex {
  private state:
    { key: string; cache: CacheFile<Map<string, IndexEntry>>; entries: Map<string, IndexEntry> } | undefined;
  private isDirty = false;

  /** `isErased` tests whether the project of a working directory was erased, so that no cursor may contain its path. */
  constructor(
    private readonly appPaths: AppPaths,
    private readonly parserVersions: string,
    private readonly isErased: (cwd: string) => boolean,
  ) {}

  /** Returns those of `logs` that accessed a path under one of the normalised `roots`. */
  async findLogs(
    logs: SessionLog[],
    roots: string[],
    excludedDirectories: string[],
    reporter?: ProgressReporter,
  ): Promise<Set<SessionLog>> {
    const matchingLogs = new Set<SessionLog>();
    if (logs.length === 0) return matchingLogs;
    const entries = this.loadEntries(excludedDirectories);
    const isNested = (root: string) => roots.some((other) => getRelativePath(other, root));
    const names = [...new Set(roots.filter((root) => !isNested(root)).map(getBaseName))];
    const nameHashes = names.map(hashText);
    const rootHashes = roots.map(hashPath);
    const resolveSymlinks = createSymlinkResolver();
    // A worktree of an excluded project can be outside the excluded directory.
    const isInExcludedProject = memoize((cwd: string) =>
      matchesExclusion(excludedDirectories, normalizePath(resolveProject(cwd, this.appPaths).mainRoot)),
    );
    for (const [index, log] of logs.entries()) {
      const key = hashText(log.id);
      const cachedEntry = entries.get(key);
      let entry = cachedEntry?.changeToken === log.changeToken ? cachedEntry : undefined;
      if (!entry || 'absentNames' in entry) {
        const knownNames = entry?.absentNames ?? [];
        if (nameHashes.every((name) => knownNames.includes(name))) continue;
        await reporter?.report('Searching the logs of other projects', index, logs.length);
        const absentNames = [...new Set([...knownNames, ...nameHashes])];
        const canSearch = (entry || !cachedEntry) && absentNames.length <= MAX_SEARCHED_NAME_COUNT;
        entry =
          canSearch && !mayMentionNames(log, names)
            ? { changeToken: log.changeToken, absentNames }
            : await this.parseLog(log, cachedEntry, excludedDirectories, resolveSymlinks);
        entries.set(key, entry);
        this.isDirty = true;
      }
      const directories = 'directories' in entry ? entry.directories : undefined;
      if (rootHashes.some((root) => directories?.has(root)) && !isInExcludedProject(log.origin.cwd))
        matchingLogs.add(log);
    }
    return matchingLogs;
  }

  /** Saves the entries of the logs that `listLogs` returns, and discards the others. */
  save(listLogs: () => SessionLog[]): void {
    if (!this.state || !this.isDirty) return;
    const { cache, entries } = this.state;
    const retainedEntries = new Map<string, IndexEntry>();
    for (const log of listLogs()) {
      const entry = entries.get(hashText(log.id));
      if (!entry) continue;
      if ('cursor' in entry && (Date.now() - log.changedAt > DAY_MS || this.isErased(log.origin.cwd)))
        delete entry.cursor;
      retainedEntries.set(hashText(log.id), entry);
    }
    cache.save(retainedEntries);
    this.isDirty = false;
  }

  reset(): void {
    this.state = undefined;
  }

  private loadEntries(excludedDirectories: string[]): Map<string, IndexEntry> {
    const key = `${this.parserVersions} ${hashText(excludedDirectories.join('\0'))}`;
    if (this.state?.key === key) return this.state.entries;
    const cache = createCacheFile<Map<string, IndexEntry>>(
      join(this.appPaths.cacheDirectory, 'accessed-directories'),
      key,
    );
    this.state = { key, cache, entries: cache.load() ?? new Map<string, IndexEntry>() };
    return this.state.entries;
  }

  private async parseLog(
    log: SessionLog,
    previousEntry: IndexEntry | undefined,
    excludedDirectories: string[],
    resolveSymlinks: (path: string) => string,
  ): Promise<IndexEntry> {
    const previous = previousEntry && 'directories' in previousEntry ? previousEntry : undefined;
    const paths = new Set<string>();
    const { cursor, hasFailed } = await log.adapter.readSession(log, {
      cursor: previous?.cursor,
      steps: {
        fileTree: createRecordingFileTree(paths),
        home: normalizePath(this.appPaths.home),
        emit({ events }) {
          for (const event of events) if ('path' in event) paths.add(event.path);
        },
      },
    });
    const isExcluded = (path: string) => matchesExclusion(excludedDirectories, path);
    const allPaths = [...paths].flatMap((path) => (isExcluded(path) ? path : [path, resolveSymlinks(path)]));
    const directories = new Set<string>();
    for (const path of allPaths) {
      if (isExcluded(path) || getRelativePath(log.origin.cwd, path) !== undefined) continue;
      for (const directory of [path, ...listAncestorDirectories(path)]) directories.add(directory);
    }
    return {
      changeToken: hasFailed ? '' : log.changeToken,
      directories: new Set([...(previous?.directories ?? []), ...directories.values().map(hashPath)]),
      ...(!allPaths.some(isExcluded) && { cursor }),
    };
  }
}

/** Searches a plain text log, which is many times faster than parsing it. A name that JSON may escape is not searched. */
function mayMentionNames({ file }: SessionLog, names: string[]): boolean {
  const isSearchable = file.endsWith('.jsonl') && names.every((name) => /^[\w.-]+$/.test(name));
  return !isSearchable || mayContainText(file, names, MIN_SEARCHED_LOG_BYTES);
}

/** Creates an empty tree that adds each path that a parser looks up to `paths`. No file is read. */
function createRecordingFileTree(paths: Set<string>): FileTree {
  const recordPath = (path: string) => void paths.add(path);
  return {
    isInProject: () => false,
    getEntry: recordPath,
    readLines: recordPath,
    listNames: (directory) => recordPath(directory) ?? [],
  };
}
