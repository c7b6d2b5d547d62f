import type { AppPaths } from '../config/app-paths';
import type { Project } from '../model/project';
import { getTombstoneModifiedTime } from '../storage/erasure';
import { ensureStoredProject } from '../storage/project-registry';
import { removePromptHashes, type PromptHasher } from '../storage/prompt-key';
import { openStepStore, type StoredStep } from '../storage/step-store';
import { storeNotes, type TimelineNote } from '../storage/timeline-notes';
import type { EventTableData } from '../usage/table-schema';
import { isReadOnlyError, type SkippedInput } from '../util/errors';
import type { ProgressReporter } from '../util/progress-reporter';
import { createDiskFileTree } from './disk-file-tree';
import { getCheckoutVersion, hasChangedDependency } from './file-lookups';
import { openIngestedStepStore } from './ingested-steps';
import { LogImporter, type LogObserver, type LogProgress } from './log-importer';
import { orderNewestSessionsFirst, type ProjectLogs } from './project-logs';
import { hasUnreadData } from './session-log';
import { StoredSteps } from './stored-steps';
import { createEmptyTableState, createSyncState, type SyncState } from './sync-state';
import { remapCursorsAfterRotation } from './trigger-tree/history-files';
import { readLatestTriggerTreeEvents, readTriggerTreeFiles } from './trigger-tree/history-reader';

/** One sync: brings `state` and the project's stored steps up to date. */
export class SyncRun {
  hasChangedState = false;
  /** Set if the data directory is read-only. `state` then contains steps that are not stored. */
  readOnlyError: unknown;
  private readHistoryPreview: (() => EventTableData) | undefined;

  constructor(
    private readonly appPaths: AppPaths,
    private readonly project: Project,
    private readonly state: SyncState,
    private readonly hasher: PromptHasher,
    private readonly shouldStorePromptHashes: boolean,
    private readonly reporter: ProgressReporter,
    private readonly observer?: LogObserver,
  ) {}

  /** Returns the problems of the stored segments. */
  async run(projectLogs: ProjectLogs, triggerTreeFiles: string[]): Promise<SkippedInput[]> {
    const { state } = this;
    // Reading all logs again restores the steps that a damaged or deleted segment contained.
    if (!this.loadSegments()) this.resetState(createSyncState(state));
    const remappedCursors = remapCursorsAfterRotation(state.triggerTree.cursors, triggerTreeFiles);
    if (remappedCursors) state.triggerTree.cursors = remappedCursors;
    else this.resetState(createEmptyTableState());

    const importer = await this.importLogs(projectLogs);
    const ingestedTimestamps = await this.importTriggerTreeFiles(triggerTreeFiles, projectLogs);
    const [logSteps, ingestedSteps] = [this.openLogSteps(), this.openIngestedSteps()];
    const skipped = [...logSteps.listSkippedInputs(), ...ingestedSteps.listSkippedInputs()];
    const isCurrent = ({ id, session, parser = 0 }: StoredStep) => {
      const currentStep = state.table.findLogStep(id);
      return currentStep?.session !== session || parser >= (currentStep.parser ?? 0);
    };
    // Any event creates the stored project here. Creating it later, with the doc history, would invalidate `state`.
    if (state.table.header.rowCount + state.logSegments.size + state.ingestedSegments.size === 0) return skipped;
    this.write(() => {
      logSteps.completeRepairs(importer.addedTimestamps);
      ingestedSteps.completeRepairs(ingestedTimestamps);
      if (logSteps.rewriteSegments(importer.hasUpgradedSteps ? isCurrent : undefined)) this.hasChangedState = true;
      if (ingestedSteps.rewriteSegments()) this.hasChangedState = true;
    });
    return skipped;
  }

  /** Returns a subset of the project's events while `run` is pending, with the latest ones where possible. */
  getPartialTable(): EventTableData {
    return this.readHistoryPreview?.() ?? this.state.table.data;
  }

  /** Runs `operation`, which writes stored data of the project, unless the data directory is read-only. */
  write(operation: () => void): void {
    if (this.readOnlyError) return;
    try {
      ensureStoredProject(this.appPaths, this.project);
      operation();
    } catch (error) {
      if (!isReadOnlyError(error)) throw error;
      this.readOnlyError = error;
    }
  }

  private openLogSteps(): StoredSteps {
    const store = openStepStore(this.appPaths, this.project.id, this.hasher);
    return new StoredSteps(store, this.state.logSegments, this.shouldStorePromptHashes);
  }

  private openIngestedSteps(): StoredSteps {
    const store = openIngestedStepStore(this.appPaths, this.project.id);
    return new StoredSteps(store, this.state.ingestedSegments, this.shouldStorePromptHashes);
  }

  private resetState(emptyState: Partial<SyncState>): void {
    Object.assign(this.state, emptyState);
    this.hasChangedState = true;
    this.loadSegments();
  }

  /** Returns whether the table is consistent with the stored segments. */
  private loadSegments(): boolean {
    const { table, erasureCutoff } = this.state;
    const createVisitor = (addStep: (step: StoredStep) => void) => (step: StoredStep) => {
      this.hasChangedState = true;
      if (step.at > erasureCutoff) addStep(step);
    };
    return [
      this.openLogSteps().loadNewSegments(createVisitor((step) => table.addLogStep(step))),
      this.openIngestedSteps().loadNewSegments(createVisitor((step) => table.addTriggerTreeStep(step))),
    ].every(Boolean);
  }

  private async importLogs(projectLogs: ProjectLogs): Promise<LogImporter> {
    const { pathResolver } = projectLogs;
    const { appPaths, project, state } = this;
    const storedSteps = this.openLogSteps();
    const files = createDiskFileTree(pathResolver, project.root);
    const importer = new LogImporter({
      observer: this.observer,
      root: project.root,
      home: appPaths.home,
      table: state.table,
      pathResolver,
      files,
      hasher: this.hasher,
      shouldStorePromptHashes: this.shouldStorePromptHashes,
      erasureCutoff: state.erasureCutoff,
      writeSteps: (steps) => this.write(() => storedSteps.addSegment(steps)),
    });
    const checkoutVersion = getCheckoutVersion(project);
    const hasCheckoutChanged = checkoutVersion !== state.checkoutVersion;
    // Skip a log that has not changed since the erasure, regardless of the timestamps in it.
    const erasureTimestamp = getTombstoneModifiedTime(appPaths, project.id);
    const progressById = new Map<string, LogProgress | undefined>();
    const importSelectedLogs = async () => {
      const unreadLogs = projectLogs.logs.filter(({ log }) => {
        if (log.changedAt < erasureTimestamp || progressById.has(log.id)) return false;
        let progress = state.logCursors.get(log.id);
        if (progress?.dependencies && hasChangedDependency(progress.dependencies, files, hasCheckoutChanged))
          progress = undefined;
        progressById.set(log.id, progress);
        return hasUnreadData(log, progress);
      });
      for (const [index, { log, hasForks }] of orderNewestSessionsFirst(unreadLogs).entries()) {
        await this.reporter.report('Importing logs', index, unreadLogs.length);
        this.hasChangedState = true;
        progressById.set(log.id, await importer.importLog(log, hasForks, progressById.get(log.id)));
      }
    };
    await importSelectedLogs();
    await projectLogs.addExternalSessions(this.reporter);
    await importSelectedLogs();
    const logCursors = new Map<string, LogProgress>();
    for (const { log } of projectLogs.logs) {
      const progress = progressById.get(log.id);
      if (progress) logCursors.set(log.id, progress);
    }
    importer.flushSteps();
    importer.retractFalseSteps((visit) => storedSteps.visitSteps(visit));
    importer.flushSteps();
    this.hasChangedState ||= hasCheckoutChanged && logCursors.size > 0;
    Object.assign(state, { logCursors, checkoutVersion });
    for (const directory of pathResolver.nestedRepositories) state.nestedRepositories.add(directory);
    return importer;
  }

  /** Returns the timestamps of the ingested steps that were not stored yet. */
  private async importTriggerTreeFiles(files: string[], { pathResolver }: ProjectLogs): Promise<number[]> {
    const { table, triggerTree, erasureCutoff } = this.state;
    const notes: TimelineNote[] = [];
    const ingestedSteps: StoredStep[] = [];
    // The history must be read in order, so its latest events reach `table` last.
    if (table.header.rowCount === 0)
      this.readHistoryPreview = () => readLatestTriggerTreeEvents(files, pathResolver, erasureCutoff);
    const hasChanged = await readTriggerTreeFiles(files, triggerTree, pathResolver, this.reporter, {
      onNote: (note) => void (note.at > erasureCutoff && notes.push(note)),
      onStep: (plainStep, isIngested) => {
        if (plainStep.at <= erasureCutoff) return;
        const step = this.hasher.applyKey(this.shouldStorePromptHashes ? plainStep : removePromptHashes(plainStep));
        if (table.addTriggerTreeStep(step) && isIngested) ingestedSteps.push({ ...step, bornAt: 0 });
      },
    });
    this.hasChangedState ||= hasChanged;
    if (notes.length > 0) this.write(() => storeNotes(this.appPaths, this.project, notes));
    if (ingestedSteps.length > 0) this.write(() => this.openIngestedSteps().addSegment(ingestedSteps));
    return ingestedSteps.map(({ at }) => at);
  }
}
