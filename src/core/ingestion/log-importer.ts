import { normalizePath, resolvePath } from '../fs/paths';
import type { AgentEvent, Step } from '../model/events';
import type { FileTree } from '../model/file-tree';
import type { ProjectPathResolver } from '../projects/project-path-resolver';
import type { PromptHasher } from '../storage/prompt-key';
import type { StoredStep } from '../storage/step-store';
import type { EventTable } from '../usage/event-table';
import { getOrAdd } from '../util/collections';
import { FileLookups, type FileDependencies } from './file-lookups';
import { createProjectStepRequest } from './project-step-reader';
import { continueReading, type ReadProgress, type SessionLog } from './session-log';
import { correctStep, omitEvents, type WeakReadingTest } from './step-correction';

const MAX_STEPS_PER_SEGMENT = 5000;

export interface LogProgress extends ReadProgress {
  dependencies: FileDependencies | undefined;
}

/** Receives the steps of a log with their operations, while the log is being imported. */
export interface LogObserver {
  /**
   * Returns the callback for the steps of `log`, or undefined if none are needed. The steps follow the content that
   * `previous` describes, or are all steps of the log if it is undefined.
   */
  observeLog(
    log: SessionLog,
    previous: ReadProgress | undefined,
    pathResolver: ProjectPathResolver,
  ): ((step: Step) => void) | undefined;
}

interface ImportContext {
  observer: LogObserver | undefined;
  root: string;
  home: string;
  table: EventTable;
  pathResolver: ProjectPathResolver;
  files: FileTree;
  hasher: PromptHasher;
  shouldStorePromptHashes: boolean;
  erasureCutoff: number;
  writeSteps(steps: StoredStep[]): void;
}

/** A log that was read from its start, and what that reading contained. */
interface CompleteReading {
  log: SessionLog;
  subagents: Set<string | undefined>;
  contentPaths: Set<string>;
}

/** Reads logs during one sync. It adds their steps to the table and the store, and corrects steps that are there. */
export class LogImporter {
  /** The timestamps of the steps that were not in the table. */
  readonly addedTimestamps: number[] = [];
  /** Whether a newer parser has replaced a stored reading. */
  hasUpgradedSteps = false;
  private readonly pendingSteps: StoredStep[] = [];
  private readonly readingsBySession = new Map<string, CompleteReading[]>();

  constructor(private readonly context: ImportContext) {}

  async importLog(log: SessionLog, hasForks: boolean, progress: LogProgress | undefined): Promise<LogProgress> {
    const { table, hasher, erasureCutoff } = this.context;
    const lookups = new FileLookups(this.context.files, progress?.dependencies);
    const reading: CompleteReading = { log, subagents: new Set(), contentPaths: new Set() };
    const storeStep = (loggedStep: StoredStep) => {
      if (loggedStep.at <= erasureCutoff) return;
      const step = hasher.applyKey(loggedStep);
      step.parser = log.adapter.parserVersion;
      reading.subagents.add(step.subagent);
      const stored = table.findLogStep(step.id);
      if (!stored) this.addedTimestamps.push(step.at);
      if (stored?.session !== step.session) this.addStep(step);
      else this.applyCorrection(stored, step, this.createWeakReadingTest(stored, lookups));
    };
    const onStepEnd = () => {
      for (const path of lookups.contentPaths) reading.contentPaths.add(path);
      lookups.startStep();
    };
    const home = normalizePath(this.context.home);
    const request = createProjectStepRequest(log, hasForks, {
      ...this.context,
      home,
      files: lookups,
      storeStep,
      onStepEnd,
      observeStep: this.context.observer?.observeLog(log, progress, this.context.pathResolver),
    });
    const newProgress = await continueReading(log, progress, request);
    onStepEnd();
    if (!progress && newProgress.changeToken !== undefined)
      getOrAdd(this.readingsBySession, log.origin.session, () => []).push(reading);
    return { ...newProgress, dependencies: lookups.dependencies.size > 0 ? lookups.dependencies : undefined };
  }

  /**
   * Removes the events of steps that only an older parser produced, if their record is still in the log. A step whose
   * record has vanished is retained. `visitStoredSteps` reads the store, because the table does not contain step ids.
   */
  retractFalseSteps(visitStoredSteps: (visit: (step: StoredStep) => void) => void): void {
    const { table } = this.context;
    const getParserVersion = (session: string) =>
      this.readingsBySession.get(session)?.[0]?.log.adapter.parserVersion ?? 0;
    const sessions = this.readingsBySession.size > 0 && table.findSessionsWithOlderParser(getParserVersion);
    if (!sessions || sessions.size === 0) return;
    const stepsBySession = new Map<string, Map<string, StoredStep>>();
    visitStoredSteps(({ id, session }) => {
      const step = sessions.has(session) ? table.findLogStep(id) : undefined;
      if (step?.session === session)
        getOrAdd(stepsBySession, session, () => new Map<string, StoredStep>()).set(id, step);
    });
    for (const [session, steps] of stepsBySession) {
      const parser = getParserVersion(session);
      const { older = [], current = [] } = Object.groupBy(steps.values(), (step) =>
        (step.parser ?? 0) < parser ? 'older' : 'current',
      );
      const currentStepsByTime = Map.groupBy(current, ({ at }) => at);
      for (const { log, subagents, contentPaths } of this.readingsBySession.get(session)!) {
        const timestamps = log.adapter.listRecordTimestamps?.(log);
        for (const step of older) {
          const isSameAgent = subagents.has(step.subagent) || (subagents.size === 0 && !step.subagent);
          if (!isSameAgent || step.client !== log.adapter.id || !timestamps?.has(step.at)) continue;
          // If the newer parser gave the step another id, retaining its events would count them twice.
          const movedEvents: AgentEvent[] = currentStepsByTime.get(step.at)?.flatMap(({ events }) => events) ?? [];
          const isWeak = this.createWeakReadingTest(step, { hasLookups: true, contentPaths });
          this.applyCorrection(omitEvents(step, movedEvents), { ...step, parser, events: [] }, isWeak);
        }
      }
    }
  }

  flushSteps(): void {
    if (this.pendingSteps.length > 0) this.context.writeSteps(this.pendingSteps.splice(0));
  }

  private applyCorrection(stored: StoredStep, reading: StoredStep, isWeak: WeakReadingTest): void {
    const correction = correctStep(stored, reading, isWeak);
    if (!correction) return;
    this.hasUpgradedSteps ||= correction.parser !== stored.parser;
    this.addStep(correction);
  }

  private addStep(step: StoredStep): void {
    if (this.context.table.addLogStep(step) && this.pendingSteps.push(step) >= MAX_STEPS_PER_SEGMENT) this.flushSteps();
  }

  /** A reading is weak for a path that is now excluded, or that it needed and that is missing or was modified since. */
  private createWeakReadingTest(
    step: StoredStep,
    { hasLookups, contentPaths }: Pick<FileLookups, 'hasLookups' | 'contentPaths'>,
  ): WeakReadingTest {
    const { root, files, pathResolver } = this.context;
    return (path) => {
      const absolutePath = resolvePath(root, path);
      if (!files.isInProject(absolutePath)) return true;
      if (!hasLookups) return false;
      // The step may have run in another checkout, whose copy of the file is the one that was requested.
      const requestedPath = contentPaths.values().find((file) => pathResolver.resolvePath(file)?.path === path);
      const entry = files.getEntry(requestedPath ?? absolutePath);
      return !entry || (requestedPath !== undefined && entry.modifiedAt > step.at);
    };
  }
}
