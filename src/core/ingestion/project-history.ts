import { hash } from 'node:crypto';
import { join } from 'node:path';
import { getProjectCacheDirectory, type AppPaths } from '../config/app-paths';
import type { ProjectSettings } from '../config/project-settings';
import { toRelativePath } from '../fs/paths';
import { listSkippedLines } from '../log-formats/json-lines';
import type { Project } from '../model/project';
import type { ProjectPathResolver } from '../projects/project-path-resolver';
import { ErasureGuard } from '../storage/erasure';
import { readStoredProject, writeStoredProject } from '../storage/project-registry';
import { PromptHasher } from '../storage/prompt-key';
import { listTriggerTreeFiles } from '../storage/trigger-tree-files';
import type { EventTableData, EventTableHeader } from '../usage/table-schema';
import { formatErrorMessage, type SkippedInput } from '../util/errors';
import { ProgressReporter, type ImportProgress } from '../util/progress-reporter';
import { createSerialQueue } from '../util/serial-queue';
import type { AccessedDirectoryIndex } from './accessed-directory-index';
import { listMissingDependencies } from './file-lookups';
import { PARSER_VERSIONS } from './log-catalog';
import type { LogObserver } from './log-importer';
import { ProjectLogs } from './project-logs';
import type { SessionLog } from './session-log';
import { SyncRun } from './sync-run';
import { createSyncState, matchesKey, type SyncState, type SyncStateKey } from './sync-state';
import { SyncStateCache } from './sync-state-cache';

export interface SyncResult {
  /** Its first use loads the cached rows, and can throw a `StaleRowsError`. */
  readonly table: EventTableData;
  tableHeader: EventTableHeader;
  /** Events at or before this timestamp were erased and are not in `table`. */
  erasureCutoff: number;
  logs: SessionLog[];
  pathResolver: ProjectPathResolver;
  /** Returns the session to which the step `id` is attributed. A fork contains copies of another session's steps. */
  findStepSession: (id: string) => string | undefined;
  /** The working directories of sessions that do not belong to this project. */
  unrelatedDirectories: Set<string>;
  /** Other repositories, nested or not, that its sessions accessed. */
  nestedRepositories: Set<string>;
  skipped: SkippedInput[];
  /** Whether a log could not be read, so that the next sync retries it. */
  hasFailedLogs: boolean;
  /** Lists the missing files whose creation makes the next sync read a log again. */
  listAwaitedPaths: () => string[];
  /** Set if the data directory is read-only. `table` is complete, but its new events are not stored. */
  storageFailure: string | undefined;
}

/**
 * Ingests one project's events: reads its logs incrementally, stores their steps, and merges them and the trigger-tree
 * history into an event table.
 */
export class ProjectHistory {
  private readonly cache: SyncStateCache;
  private syncState: SyncState | undefined;
  private isDirty = false;
  private runningSync: SyncRun | undefined;
  private readonly enqueue = createSerialQueue();

  constructor(
    private readonly appPaths: AppPaths,
    private readonly projectId: string,
    private readonly directoryIndex?: AccessedDirectoryIndex,
    private readonly observer?: LogObserver,
    private readonly onProgress?: (progress: ImportProgress) => void,
  ) {
    this.cache = new SyncStateCache(join(getProjectCacheDirectory(appPaths, projectId), 'events'), PARSER_VERSIONS);
  }

  /** Concurrent calls run in sequence, because they share the sync state. */
  sync(project: Project, settings: ProjectSettings, allLogs: SessionLog[]): Promise<SyncResult> {
    return this.enqueue(() => this.runSync(project, settings, allLogs));
  }

  /** Discards the state after a `StaleRowsError`. No later result throws one. */
  stopDeferringRows(): void {
    if (this.cache.stopDeferringRows()) this.syncState = undefined;
  }

  /** Returns the events that a running sync has read so far, or undefined if none is running. */
  getPartialTable(): EventTableData | undefined {
    return this.runningSync?.getPartialTable();
  }

  private async runSync(project: Project, settings: ProjectSettings, allLogs: SessionLog[]): Promise<SyncResult> {
    for (;;) {
      const storedProject = readStoredProject(this.appPaths, this.projectId);
      const erasureGuard = new ErasureGuard(this.appPaths, this.projectId);
      const syncState = this.loadSyncState({
        storedSince: storedProject?.keptSince,
        erasureCutoff: erasureGuard.cutoff,
        settingsHash: hash('sha1', JSON.stringify([settings.excludedDirectories, settings.prompts.mode === 'off'])),
      });
      // After a failure the table may contain steps that were not stored, so the state must not be reused.
      this.syncState = undefined;
      try {
        const projectLogs = new ProjectLogs(
          project,
          storedProject?.aliases ?? [],
          allLogs,
          settings.excludedDirectories,
          this.directoryIndex,
        );
        const syncResult = await this.ingestNewData(syncState, project, settings, projectLogs);
        if (erasureGuard.purgeIfErased()) continue;
        this.cache.assertRowsAvailable();
        if (!syncResult.storageFailure) this.syncState = syncState;
        return syncResult;
      } catch (error) {
        // A concurrent erasure deletes the directories during a write.
        if (!erasureGuard.purgeIfErased()) throw error;
      }
    }
  }

  /**
   * Saves the sync state. Steps are already on disk at this point, so a cached cursor is never ahead of the stored
   * data.
   */
  saveCache(): void {
    const { syncState } = this;
    if (!syncState || !this.isDirty) return;
    const erasureGuard = new ErasureGuard(this.appPaths, this.projectId, syncState.erasureCutoff);
    if (erasureGuard.wasErased()) return;
    this.cache.save(syncState);
    this.isDirty = false;
    erasureGuard.purgeIfErased();
  }

  private async ingestNewData(
    syncState: SyncState,
    project: Project,
    settings: ProjectSettings,
    projectLogs: ProjectLogs,
  ): Promise<SyncResult> {
    const { appPaths } = this;
    const triggerTreeHistory = listTriggerTreeFiles(project.checkouts);
    const reporter = new ProgressReporter(this.onProgress);
    const syncRun = new SyncRun(
      appPaths,
      project,
      syncState,
      new PromptHasher(appPaths),
      settings.prompts.mode !== 'off',
      reporter,
      this.observer,
    );
    this.runningSync = syncRun;
    const segmentProblems = await syncRun.run(projectLogs, triggerTreeHistory.files).finally(() => {
      this.runningSync = undefined;
      reporter.finish();
    });
    this.isDirty ||= syncRun.hasChangedState;

    const currentStoredProject = readStoredProject(appPaths, this.projectId);
    if (currentStoredProject && projectLogs.aliases.length > currentStoredProject.aliases.length) {
      syncRun.write(() => writeStoredProject(appPaths, { ...currentStoredProject, aliases: projectLogs.aliases }));
    }
    syncState.storedSince = currentStoredProject?.keptSince;

    const toDisplayPath = (file: string) => toRelativePath(project.root, file) ?? file;
    const logProgresses = [...syncState.logCursors.values()];
    const skipped = [
      ...[...syncState.triggerTree.cursors].flatMap(([file, cursor]) => listSkippedLines(file, cursor)),
      ...logProgresses.flatMap((progress) => progress.skipped),
    ].map((skip) => ({ ...skip, file: toDisplayPath(skip.file) }));
    const { table } = syncState;
    return {
      get table() {
        return table.data;
      },
      tableHeader: table.header,
      erasureCutoff: syncState.erasureCutoff,
      unrelatedDirectories: projectLogs.unrelatedDirectories,
      nestedRepositories: syncState.nestedRepositories,
      pathResolver: projectLogs.pathResolver,
      findStepSession: (id) => syncState.table.findLogStep(id)?.session,
      logs: projectLogs.logs.map(({ log }) => log),
      skipped: [...triggerTreeHistory.skipped, ...skipped, ...segmentProblems],
      hasFailedLogs: logProgresses.some(({ changeToken }) => changeToken === undefined),
      listAwaitedPaths: () =>
        logProgresses.flatMap(({ dependencies }) =>
          listMissingDependencies(dependencies, projectLogs.pathResolver, project.root),
        ),
      storageFailure: syncRun.readOnlyError ? formatErrorMessage(syncRun.readOnlyError) : undefined,
    };
  }

  private loadSyncState(key: SyncStateKey): SyncState {
    if (this.syncState && matchesKey(this.syncState, key)) return this.syncState;
    const cachedState = this.cache.load();
    if (cachedState && matchesKey(cachedState, key)) return cachedState;
    // The cached state may contain prompt hashes or paths that the settings no longer permit, so it must be replaced.
    this.isDirty ||= cachedState !== undefined;
    return createSyncState(key);
  }
}
