import { getProjectCacheDirectory } from '../../config/app-paths';
import { readProjectSettings, type ProjectSettings } from '../../config/project-settings';
import { isProjectExcluded } from '../../config/user-settings';
import { ProjectDirectives, type DirectiveReporter, type LoadedDirectives } from '../../directives/project-directives';
import { DocReader, type DocSet } from '../../docs/doc-set';
import { buildSharedFileInventory } from '../../docs/inventory';
import type { UnsavedTexts } from '../../docs/page-store';
import { listArchiveNotices } from '../../identity/archive';
import { omitErasedDirectoryLogs } from '../../ingestion/erased-logs';
import { removeUndoneFixNotes } from '../../ingestion/fix-notes';
import { ProjectHistory, type SyncResult } from '../../ingestion/project-history';
import type { SessionLog } from '../../ingestion/session-log';
import { StaleRowsError } from '../../ingestion/sync-state-cache';
import type { Project } from '../../model/project';
import { readNotes } from '../../storage/timeline-notes';
import type { EventTableData } from '../../usage/table-schema';
import { UserError, type SkippedInput } from '../../util/errors';
import type { EngineContext } from './engine-context';
import type { ProjectSnapshot, StatusSnapshot } from './project-snapshot';
import { ProjectUsage } from './project-usage';

const SNAPSHOT_TTL_MS = 60_000;

/** The context of a service that opens projects. */
export interface ProjectContext extends EngineContext {
  openProject(directory: string): ProjectState;
}

/** The cached state of one project. Each stage is recomputed only if one of its inputs changed. */
export class ProjectState {
  /** If true, only a `projectFiles` event discards the docs and the settings. */
  hasFileMonitor = false;
  private readonly cacheDirectory: string;
  private readonly docReader: DocReader;
  private readonly history: ProjectHistory;
  private readonly directives: ProjectDirectives;
  private cachedDirectives: { docSet: DocSet; promise: Promise<LoadedDirectives> } | undefined;
  private hasReportedStorageFailure = false;
  private cachedSettings: ProjectSettings | undefined;
  private cachedDocSet: Promise<DocSet> | undefined;
  /** `result` is set once `promise` has resolved. */
  private cachedSync: { promise: Promise<SyncResult>; result?: SyncResult } | undefined;
  private usage: ProjectUsage | undefined;
  private recentSnapshot: { sync: SyncResult; snapshot: ProjectSnapshot } | undefined;

  constructor(
    private readonly engine: EngineContext,
    public project: Project,
  ) {
    this.cacheDirectory = getProjectCacheDirectory(engine.appPaths, project.id);
    this.docReader = new DocReader(project.root, this.cacheDirectory, engine.appPaths);
    this.directives = new ProjectDirectives(engine.appPaths, project);
    this.history = new ProjectHistory(
      engine.appPaths,
      project.id,
      engine.catalog.directoryIndex,
      this.directives,
      (progress) => engine.emit({ kind: 'progress', ...progress, root: project.root }),
    );
  }

  get settings(): ProjectSettings {
    return (this.cachedSettings ??= readProjectSettings(this.project, this.engine.appPaths, this.engine.settings));
  }

  /** Returns the docs, without reading any log. */
  getDocs(): Promise<DocSet> {
    this.assertNotExcluded();
    return (this.cachedDocSet ??= this.docReader.read(this.project, this.settings));
  }

  /** Returns the docs that a fresh clone of the project would have, without git-ignored files. */
  getSharedDocs(): Promise<DocSet> {
    this.assertNotExcluded();
    return this.docReader.read(this.project, this.settings, buildSharedFileInventory(this.project));
  }

  /** Returns a snapshot in which the docs have their unsaved text. Usage still refers to the saved files. */
  async getUnsavedSnapshot(unsavedTexts: UnsavedTexts): Promise<ProjectSnapshot> {
    const snapshot = await this.getRecentSnapshot();
    if (!Object.keys(unsavedTexts).some((path) => snapshot.docSet.pages.has(path))) return snapshot;
    return { ...snapshot, docSet: await this.docReader.read(this.project, this.settings, undefined, unsavedTexts) };
  }

  /** Brings the event table up to date, without reading any doc. */
  syncEvents(): Promise<SyncResult> {
    return this.retryOnStaleRows(async () => {
      const sync = await this.syncWithoutRows();
      // Loads the rows, so that no later use of `sync` can fail.
      void sync.table;
      return sync;
    });
  }

  /** Like `syncEvents`, but loads the table's rows only if there are new events. */
  storeEvents(): Promise<Omit<SyncResult, 'table' | 'findStepSession'>> {
    return this.retryOnStaleRows(() => this.syncWithoutRows());
  }

  private async syncWithoutRows(): Promise<SyncResult> {
    this.assertNotExcluded();
    const sync = (this.cachedSync ??= {
      promise: this.history.sync(
        this.project,
        this.settings,
        omitErasedDirectoryLogs(this.engine.appPaths, this.project, this.engine.catalog.listLogs()),
      ),
    });
    try {
      sync.result = await sync.promise;
      this.engine.identities.refreshFingerprint(this.project);
      return sync.result;
    } catch (error) {
      if (this.cachedSync === sync) this.cachedSync = undefined;
      throw error;
    }
  }

  /** Returns the events that a running import has read so far, or undefined if none is running. */
  getPartialTable(): EventTableData | undefined {
    return this.history.getPartialTable();
  }

  /** Returns the directives, without reading any log. */
  async getDirectives(): Promise<LoadedDirectives> {
    const docSet = await this.getDocs();
    if (this.cachedDirectives?.docSet !== docSet)
      this.cachedDirectives = { docSet, promise: this.directives.loadDirectives(docSet, this.settings.teamConfig) };
    return this.cachedDirectives.promise;
  }

  /** Brings the event table and the stored verdicts up to date. */
  async evaluateDirectives(): Promise<DirectiveReporter> {
    const directives = await this.getDirectives();
    return this.retryOnStaleRows(async () =>
      this.directives.evaluateSessions(directives, await this.syncWithoutRows(), this.engine.now()),
    );
  }

  /** Like `getSnapshot`, but takes no time that depends on the number of events unless there are new ones. */
  async getStatusSnapshot(): Promise<StatusSnapshot> {
    await this.evaluateDirectives();
    const docSet = await this.getDocs();
    return this.retryOnStaleRows(async () => {
      const sync = await this.syncWithoutRows();
      const [usage, now] = [this.getUsage(docSet, sync), this.engine.now()];
      const statusUsage = usage.getStatusUsage(sync, now);
      return { project: this.project, docSet, now, ...statusUsage, skipped: this.listSkippedInputs(usage, sync) };
    });
  }

  /**
   * Like `getSnapshot`, but returns the previous result while only its `now` is outdated, by less than a minute. The
   * rules are evaluated once per snapshot.
   */
  async getRecentSnapshot(): Promise<ProjectSnapshot> {
    const sync = await this.evaluateDirectives().then(() => this.syncEvents());
    const snapshot = await this.getSnapshot();
    const previous = this.recentSnapshot;
    const isReusable =
      previous?.sync === sync &&
      previous.snapshot.docSet === snapshot.docSet &&
      previous.snapshot.usageSummary === snapshot.usageSummary &&
      Math.abs(snapshot.now - previous.snapshot.now) < SNAPSHOT_TTL_MS;
    return (isReusable ? previous : (this.recentSnapshot = { sync, snapshot })).snapshot;
  }

  async getSnapshot(): Promise<ProjectSnapshot> {
    const getDirectiveReport = await this.evaluateDirectives();
    const { directiveSet } = await this.getDirectives();
    const docSet = await this.getDocs();
    const { project, settings, engine } = this;
    const sync = await this.syncEvents();
    const usage = this.getUsage(docSet, sync);
    return {
      project,
      settings,
      docSet,
      getDirectiveReport,
      directives: directiveSet.directives,
      ...usage.getTableUsage(sync),
      notes: removeUndoneFixNotes(readNotes(engine.appPaths, project.id)).map(({ text, at }) => ({ text, at })),
      skipped: this.listSkippedInputs(usage, sync),
      now: engine.now(),
    };
  }

  assertNotExcluded(): void {
    const { settings, appPaths } = this.engine;
    if (isProjectExcluded(settings, this.project)) {
      throw new UserError(`${this.project.name} is excluded by "exclude" in ${appPaths.settingsFile}.`);
    }
  }

  /** Returns whether a change to `log` can affect this project. */
  isAffectedByLog(log: SessionLog): boolean {
    return !this.cachedSync?.result?.unrelatedDirectories.has(log.origin.cwd);
  }

  /**
   * Invalidates the cached stages on `engine.changes` events. The subscription retains this instance for the engine's
   * lifetime.
   */
  subscribeToChanges(): this {
    this.engine.changes
      .on('all', () => {
        this.cachedSync = undefined;
        if (!this.hasFileMonitor) this.cachedSettings = this.cachedDocSet = undefined;
      })
      .on('logs', () => (this.cachedSync = undefined))
      .on('projectEvents', (root) => {
        if (root === this.project.root) this.cachedSync = undefined;
      })
      .on('projectFiles', (root) => {
        if (root === this.project.root) this.cachedSettings = this.cachedDocSet = undefined;
      });
    return this;
  }

  saveCaches(): void {
    this.history.saveCache();
    this.usage?.saveDigest();
  }

  /** Runs `operation` again with a freshly loaded table if the deferred rows of the cached one are unavailable. */
  private async retryOnStaleRows<T>(operation: () => Promise<T>): Promise<T> {
    try {
      return await operation();
    } catch (error) {
      if (!(error instanceof StaleRowsError)) throw error;
      this.history.stopDeferringRows();
      this.cachedSync = undefined;
      return operation();
    }
  }

  private getUsage(docSet: DocSet, sync: SyncResult): ProjectUsage {
    if (!this.usage?.isValidFor(docSet, sync))
      this.usage = new ProjectUsage(this.engine.appPaths, this.project, this.settings, docSet, sync);
    return this.usage;
  }

  private listSkippedInputs(usage: ProjectUsage, { skipped, storageFailure }: SyncResult): SkippedInput[] {
    const { project, settings, engine } = this;
    if (storageFailure && !this.hasReportedStorageFailure) {
      this.hasReportedStorageFailure = true;
      engine.emit({ kind: 'failure', message: `New events are counted but not stored. ${storageFailure}` });
    }
    return [
      ...settings.skipped,
      ...usage.docSet.skipped,
      ...skipped,
      ...usage.listSkippedInputs(),
      ...listArchiveNotices(engine.appPaths, project),
      ...engine.catalog.listSkippedInputs(),
    ];
  }
}
