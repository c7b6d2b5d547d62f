import { dirname, join, sep } from 'node:path';
import { CONFIG_PATH } from '../../config/project-settings';
import { MANIFEST_PATH } from '../../directives/sources/trigger-tree-manifest';
import { listUserSettingsFiles } from '../../docs/client-settings';
import { DirectoryWatcher } from '../../fs/directory-watcher';
import { getFileVersion, tryStat } from '../../fs/files';
import type { SyncResult } from '../../ingestion/project-history';
import { selectWatchedLogDirectories } from '../../ingestion/watched-directories';
import type { Project } from '../../model/project';
import { findGitDirectory } from '../../projects/project';
import { getTombstoneDirectory } from '../../storage/erasure';
import { TRIGGER_TREE_DIRECTORY } from '../../storage/trigger-tree-files';
import { getOrAdd, memoizeWeak } from '../../util/collections';
import { formatErrorMessage } from '../../util/errors';
import { TaskScheduler } from '../../util/task-scheduler';
import { NewDocDetector } from './new-doc-detector';
import type { ProjectContext, ProjectState } from './project-state';

/** Long enough for a batch of new watches to become ready before a single rescan. */
const RESCAN_DELAY_MS = 40;
/** Coalesces writes to git's index, which a rebase rewrites many times. */
const GIT_INDEX_DELAY_MS = 1000;
const SAVE_DEBOUNCE_MS = 5000;

/** Keeps the events of the watched projects up to date, using file system notifications instead of polling. */
export class ProjectWatcher {
  private roots: string[] = [];
  private configVersion = '';
  private readonly changedProjects = new Set<ProjectState>();
  /** The result of `getEventsVersion` for each project at its last notification. */
  private readonly notifiedVersions = new Map<ProjectState, string | undefined>();
  private readonly newDocDetectors = new Map<ProjectState, NewDocDetector>();
  private readonly scheduler = new TaskScheduler((task) => void this.reportErrors(task));
  private readonly directoryWatcher = new DirectoryWatcher({
    onFileChange: (file) => void this.reportErrors(() => this.handleFileChange(file)),
    onDirectoryChange: () => this.scheduler.coalesce('rescan', RESCAN_DELAY_MS, () => this.rescan()),
    onError: (error) =>
      this.engine.emit({ kind: 'failure', message: `Cannot watch for changes: ${formatErrorMessage(error)}.` }),
  });

  constructor(private readonly engine: ProjectContext) {
    engine.onClose(() => this.close());
  }

  async watch(directories: string[]): Promise<void> {
    this.roots = directories;
    this.configVersion = this.getConfigVersion();
    await this.updateWatchedPaths();
  }

  private async close(): Promise<void> {
    this.roots = [];
    this.scheduler.dispose();
    await this.directoryWatcher.close();
  }

  private listWatchedProjects(): ProjectState[] {
    return this.roots.filter(tryStat).map((root) => this.engine.openProject(root));
  }

  private async updateWatchedPaths(): Promise<void> {
    const { roots } = this;
    const { appPaths, catalog } = this.engine;
    const projects = this.listWatchedProjects();
    const checkouts = projects.flatMap(({ project }) => project.checkouts).filter(tryStat);
    const statePaths = [
      ...[appPaths.dataDirectory, getTombstoneDirectory(appPaths), dirname(appPaths.userConfigFile)],
      ...listUserSettingsFiles(appPaths).filter(tryStat),
      ...projects.map(({ project }) => join(project.root, '.claude')),
      ...checkouts.map((root) => join(root, TRIGGER_TREE_DIRECTORY)),
      ...projects.flatMap(({ project }) => getGitIndexPath(project) ?? []),
    ];
    // Errors from invalid settings or an excluded project are reported by API calls. Watching continues, to detect when
    // they are corrected.
    const syncResults = await Promise.all(projects.map((project) => ignoreErrors(() => this.syncProject(project))));
    const logs = syncResults.flatMap((syncResult) => syncResult?.logs ?? []);
    const logDirectories = await ignoreErrors(() => selectWatchedLogDirectories(catalog, logs, checkouts));
    // `roots` was replaced, because `watch` or `close` was called during the sync.
    if (roots !== this.roots) return;
    this.directoryWatcher.setWatchedPaths(projects.length > 0 ? [...statePaths, ...(logDirectories ?? [])] : []);
  }

  /** Syncs the events, and invalidates the docs if an event refers to a new doc, whose reads would not be counted. */
  private async syncProject(projectState: ProjectState): Promise<SyncResult> {
    const syncResult = await projectState.syncEvents();
    const createDetector = () => new NewDocDetector(projectState, syncResult.table.rowCount);
    if (await getOrAdd(this.newDocDetectors, projectState, createDetector).hasNewDoc(syncResult.table)) {
      this.engine.changes.emit('projectFiles', projectState.project.root);
      this.engine.emit({ kind: 'project', root: projectState.project.root });
    }
    return syncResult;
  }

  /** Lists the paths that determine which inputs are read: the settings files and the tombstone directory. */
  private listConfigPaths(projects = this.listWatchedProjects()): string[] {
    const { appPaths } = this.engine;
    const projectConfigPaths = projects.flatMap(({ project }) =>
      [CONFIG_PATH, MANIFEST_PATH].map((path) => join(project.root, path)),
    );
    return [
      appPaths.settingsFile,
      appPaths.userConfigFile,
      getTombstoneDirectory(appPaths),
      ...listUserSettingsFiles(appPaths),
      ...projectConfigPaths,
    ];
  }

  private getConfigVersion(): string {
    return this.listConfigPaths()
      .map(tryStat)
      .map((stats) => stats && getFileVersion(stats))
      .join();
  }

  private async rescan(): Promise<void> {
    // Compare file versions, because a file created together with its directory exists before any watch on it does.
    const configVersion = this.getConfigVersion();
    if (configVersion !== this.configVersion) {
      this.configVersion = configVersion;
      this.engine.changes.emit('all');
      this.engine.emit({ kind: 'memory' });
    }
    this.engine.changes.emit('logs');
    for (const projectState of this.listWatchedProjects()) this.scheduleNotification(projectState);
    await this.updateWatchedPaths();
  }

  /** Reloads the docs after git's index changes: a moved doc is recognised as a rename only once it is staged. */
  private handleGitIndexChange(projectState: ProjectState): void {
    const { root } = projectState.project;
    this.scheduler.coalesce(`staged ${root}`, GIT_INDEX_DELAY_MS, async () => {
      this.engine.changes.emit('projectFiles', root);
      this.engine.emit({ kind: 'project', root });
      // Git replaces the index file, so the watch may still be attached to the old file.
      await this.updateWatchedPaths();
    });
  }

  private async handleFileChange(file: string): Promise<void> {
    const projects = this.listWatchedProjects();
    if (this.listConfigPaths(projects).some((path) => path === file || path === dirname(file))) return this.rescan();
    const stagedProject = projects.find(({ project }) => getGitIndexPath(project) === file);
    if (stagedProject) return this.handleGitIndexChange(stagedProject);
    const logs = this.engine.catalog.refreshFile(file);
    for (const projectState of projects) {
      const isInProject = projectState.project.checkouts.some((root) => file.startsWith(root + sep));
      if (logs.length > 0 ? !logs.some((log) => projectState.isAffectedByLog(log)) : !isInProject) continue;
      this.engine.changes.emit('projectEvents', projectState.project.root);
      this.scheduleNotification(projectState, { onlyIfCountsChanged: logs.length > 0 });
    }
  }

  /**
   * Schedules a `project` event. With `onlyIfCountsChanged`, emits it only if the number of events or skipped inputs
   * changed: most log lines contain no event, and refreshing the views for them would delay the refresh for lines that
   * contain one.
   */
  private scheduleNotification(projectState: ProjectState, { onlyIfCountsChanged = false } = {}): void {
    if (!onlyIfCountsChanged) this.notifiedVersions.delete(projectState);
    this.changedProjects.add(projectState);
    this.scheduler.coalesce('notify', 0, async () => {
      const changedProjects = [...this.changedProjects];
      this.changedProjects.clear();
      for (const changedProject of changedProjects) {
        const eventsVersion = await ignoreErrors(() => this.syncProject(changedProject).then(getEventsVersion));
        if (!eventsVersion || eventsVersion !== this.notifiedVersions.get(changedProject))
          this.engine.emit({ kind: 'project', root: changedProject.project.root });
        this.notifiedVersions.set(changedProject, eventsVersion);
      }
    });
    this.scheduler.debounce('save', SAVE_DEBOUNCE_MS, () => this.engine.saveCaches());
  }

  private async reportErrors(callback: () => unknown): Promise<void> {
    try {
      await callback();
    } catch (error) {
      this.engine.emit({ kind: 'failure', message: formatErrorMessage(error) });
    }
  }
}

export const getProjectWatcher = memoizeWeak((engine: ProjectContext) => new ProjectWatcher(engine));

/**
 * Returns the path of git's index. The whole git directory is not watched, because it may contain a socket, which
 * cannot be watched.
 */
function getGitIndexPath({ root }: Project): string | undefined {
  const gitDirectory = findGitDirectory(root);
  return gitDirectory && join(gitDirectory, 'index');
}

const getEventsVersion = ({ table, skipped }: SyncResult) => `${table.rowCount} ${skipped.length}`;

async function ignoreErrors<T>(callback: () => T | Promise<T>): Promise<T | undefined> {
  try {
    return await callback();
  } catch {
    return undefined;
  }
}
