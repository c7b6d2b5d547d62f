import { statSync } from 'node:fs';
import { basename, dirname, join, relative, sep } from 'node:path';
import { assertIgnoreRulesKnown } from '../../docs/ignored-files';
import { recordAccesses, type AccessKind } from '../../fs/access-recorder';
import { getFileVersion } from '../../fs/files';
import { isToolDirectory } from '../../fs/paths';
import { TreeWatcher } from '../../fs/tree-watcher';
import { listGitConfigFiles } from '../../git/config-files';
import { findIgnoredPaths } from '../../git/git';
import { listGitStateFiles } from '../../git/git-state';
import type { Project } from '../../model/project';
import { TRIGGER_TREE_DIRECTORY } from '../../storage/trigger-tree-files';
import { memoizeWeak } from '../../util/collections';
import { getMonotonicTime } from '../../util/time';
import type { ProjectContext, ProjectState } from './project-state';

const WATCH_RETRY_DELAY_MS = 60_000;

/** The versions of paths that no watch covers, from before they were read. */
type PathVersions = Map<string, { kind: AccessKind; version: string }>;

/**
 * Lets a server reuse a project's docs between requests, without ever serving stale ones. The project's directories are
 * watched, and the other paths that reading the docs accessed are compared on each request. Where that is impossible,
 * the docs are read again each time.
 */
class ProjectFileMonitor {
  private tree: { watcher: TreeWatcher; key: string; gitVersions: PathVersions } | undefined;
  /** Set while the project's cached docs are those that were recorded. */
  private docVersions: PathVersions | undefined;
  private nextWatchAttemptTime = 0;

  constructor(
    private readonly engine: ProjectContext,
    private readonly projectState: ProjectState,
  ) {
    projectState.hasFileMonitor = true;
    engine.changes.on('projectFiles', () => (this.docVersions = undefined));
    engine.onClose(() => Promise.resolve(this.tree?.watcher.close()));
  }

  /** Discards the project's cached docs and settings, unless none of their inputs has changed. */
  async discardStaleDocs(): Promise<void> {
    const changedPaths = await this.tree?.watcher.takeChanges();
    const isTreeValid =
      this.tree?.key === this.computeKey() &&
      changedPaths?.every((path) => !/^\.git(ignore)?$/.test(basename(path))) &&
      areVersionsCurrent(this.tree.gitVersions);
    if (!isTreeValid) this.tree = void this.tree?.watcher.close();
    if (!isTreeValid || changedPaths?.length || !this.docVersions || !areVersionsCurrent(this.docVersions))
      this.engine.changes.emit('projectFiles', this.projectState.project.root);
  }

  /** Reads the docs if they were discarded. Throws unless git can tell which files are ignored. */
  async prepareDocs(): Promise<void> {
    if (this.docVersions) return;
    const { projectState } = this;
    const watcher = (this.tree ??= this.watchProject(projectState.project))?.watcher;
    assertIgnoreRulesKnown(projectState.project);
    if (!watcher) return;
    const versions: PathVersions = new Map();
    const recordPath = (path: string, kind: AccessKind) => {
      const isCache = path.startsWith(this.engine.appPaths.cacheDirectory + sep);
      if (!isCache && (kind === 'hardLink' || !watcher.isWatched(path))) recordVersion(versions, path, kind);
    };
    try {
      const { docSet } = await recordAccesses(recordPath, () => projectState.getDirectives());
      // Git also lists the tracked files of an ignored directory.
      for (const path of docSet.files) recordPath(`${docSet.root}/${path}`, 'metadata');
      this.docVersions = versions;
    } catch {
      // A request that needs the docs reports the error.
    }
  }

  private computeKey(): string {
    return JSON.stringify([this.projectState.project, this.engine.settings]);
  }

  private watchProject({ root, gitDirectory }: Project): ProjectFileMonitor['tree'] {
    if (getMonotonicTime() < this.nextWatchAttemptTime) return undefined;
    const gitVersions: PathVersions = new Map();
    recordVersion(gitVersions, root, 'metadata');
    const stateFiles = gitDirectory ? listGitStateFiles(root) : [];
    if (!stateFiles) return undefined;
    // The hooks determine which commands a commit implies.
    const gitFiles = gitDirectory ? [join(gitDirectory, 'hooks'), ...listGitConfigFiles(root, gitDirectory)] : [];
    for (const file of [...stateFiles, ...gitFiles]) recordVersion(gitVersions, file, 'entries');
    const watcher = TreeWatcher.start(root, {
      selectSkippedDirectories(directories) {
        if (!gitDirectory) return new Set(directories.filter((directory) => isToolDirectory(basename(directory))));
        const paths = directories.map((directory) => relative(root, directory));
        const ignoredPaths = findIgnoredPaths(root, paths, { includeTracked: true }) ?? [];
        return new Set(Array.from(ignoredPaths, (path) => join(root, path)));
      },
      isIgnoredWrite: (file) => dirname(file) === join(root, TRIGGER_TREE_DIRECTORY) && file.endsWith('.jsonl'),
    });
    if (!watcher) this.nextWatchAttemptTime = getMonotonicTime() + WATCH_RETRY_DELAY_MS;
    return watcher && { watcher, key: this.computeKey(), gitVersions };
  }
}

const getMonitorFactory = memoizeWeak((engine: ProjectContext) =>
  memoizeWeak((projectState: ProjectState) => new ProjectFileMonitor(engine, projectState)),
);

/** Returns the monitor of the project that contains `directory`. `engine.invalidate()` then retains its docs. */
export const getProjectFileMonitor = (engine: ProjectContext, directory: string): ProjectFileMonitor =>
  getMonitorFactory(engine)(engine.openProject(directory));

/** The time of a directory changes with its entries, so it matters only if those were read. */
function readVersion(path: string, kind: AccessKind): string {
  try {
    const stats = statSync(path, { throwIfNoEntry: false });
    if (!stats) return 'missing';
    return `${stats.ino}:${stats.isDirectory() && kind !== 'entries' ? stats.birthtimeMs : getFileVersion(stats)}`;
  } catch {
    return 'inaccessible';
  }
}

function recordVersion(versions: PathVersions, path: string, kind: AccessKind): void {
  const previous = versions.get(path);
  if (!previous || (kind === 'entries' && previous.kind !== kind))
    versions.set(path, { kind, version: readVersion(path, kind) });
}

const areVersionsCurrent = (versions: PathVersions) =>
  versions.entries().every(([path, { kind, version }]) => readVersion(path, kind) === version);
