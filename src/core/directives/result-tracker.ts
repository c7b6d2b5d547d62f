import { hash } from 'node:crypto';
import type { AppPaths } from '../config/app-paths';
import type { DocSet } from '../docs/doc-set';
import { normalizePath } from '../fs/paths';
import { createDiskFileTree } from '../ingestion/disk-file-tree';
import type { LogObserver } from '../ingestion/log-importer';
import type { SyncResult } from '../ingestion/project-history';
import type { ReadProgress, SessionLog } from '../ingestion/session-log';
import type { Step } from '../model/events';
import type { Project } from '../model/project';
import type { ProjectPathResolver } from '../projects/project-path-resolver';
import { getTombstoneModifiedTime } from '../storage/erasure';
import { RecordStore } from '../storage/record-store';
import type { SkippedInput } from '../util/errors';
import { DAY_MS } from '../util/time';
import { SessionEvaluator, type SessionResult } from './evaluation/session-result';
import { StepTracer } from './evaluation/step-tracer';
import type { TraceEntry, TraceStep } from './evaluation/trace';
import type { DirectiveSet } from './sources/directive-set';

/** Increment it when verdicts change, so that the logs that still exist are evaluated again. */
const EVALUATOR_VERSION = 3;

/** The matched steps of a log, up to the content that `changeToken` identifies. */
interface LogTrace {
  changeToken: string;
  steps: Map<string, TraceStep>;
}

export interface DirectiveResults {
  sessions: SessionResult[];
  timedOutPatterns: Set<string>;
  skipped: SkippedInput[];
}

/**
 * Keeps the stored verdicts of a project's sessions up to date. It observes the import, so that a log is normally read
 * once, and itself reads the logs that the import does not: after a directive changed, or in a new process.
 */
export class ResultTracker implements LogObserver {
  private readonly tracer: StepTracer;
  private readonly traces = new Map<string, LogTrace>();
  private evaluator: SessionEvaluator | undefined;
  private storeState: { store: RecordStore<SessionResult>; erasureCutoff: number } | undefined;

  constructor(
    private readonly appPaths: AppPaths,
    private readonly project: Project,
    { directives, packageScripts }: DirectiveSet,
  ) {
    this.tracer = new StepTracer(directives, packageScripts);
  }

  observeLog(log: SessionLog, previous: ReadProgress | undefined, pathResolver: ProjectPathResolver) {
    const trace = this.traces.get(log.id);
    if (previous && (!trace || trace.changeToken !== previous.changeToken)) return undefined;
    const steps = previous && trace ? trace.steps : new Map<string, TraceStep>();
    this.traces.set(log.id, { changeToken: log.changeToken, steps });
    return (step: Step) => void steps.set(step.id, this.tracer.traceStep(step, pathResolver));
  }

  /** Evaluates and stores the sessions that changed, or that lack the verdict on a directive. */
  async updateResults(
    directiveSet: DirectiveSet,
    docSet: DocSet,
    sync: SyncResult,
    now: number,
  ): Promise<DirectiveResults> {
    const store = this.openStore(sync.erasureCutoff);
    const records = store.readRecords();
    const erasedAt = getTombstoneModifiedTime(this.appPaths, this.project.id);
    const logsBySession = Map.groupBy(
      sync.logs.filter(({ changedAt }) => changedAt >= erasedAt),
      ({ origin }) => origin.session,
    );
    const outdatedSessions = [...logsBySession].filter(([session, logs]) => {
      const record = records.get(session);
      if (!record) return true;
      // With a log missing, the rest could show an act without the step that permitted it.
      if (logs.length < record.logCount) return false;
      return (
        record.logVersion !== computeLogVersion(logs) || directiveSet.keys.some((key) => !(key in record.verdicts))
      );
    });
    const failedLogs = await this.readUntracedLogs(
      outdatedSessions.flatMap(([, logs]) => logs),
      sync.pathResolver,
    );
    this.tracer.patterns.flush();

    const sessions = outdatedSessions
      .filter(([, logs]) => !logs.some((log) => failedLogs.has(log)))
      .map(([session, logs]) => ({ session, logs, entries: this.listEntries(session, logs, sync) }));
    if (sessions.length > 0) {
      const evaluator = this.getEvaluator(directiveSet, docSet);
      const listEditedPaths = (entries: TraceEntry[]) =>
        entries.flatMap((entry) => (entry.kind === 'edit' ? entry.path : []));
      evaluator.checkIgnoredPaths(new Set(sessions.flatMap(({ entries }) => listEditedPaths(entries))));
      store.addRecords(
        sessions.map(({ session, logs, entries }): SessionResult => {
          const [{ adapter, origin }] = logs as [SessionLog];
          const directory = sync.pathResolver.resolvePath(origin.cwd)?.path;
          const verdicts = evaluator.evaluateSession({ client: adapter.id, directory }, entries);
          const previous = records.get(session);
          const logVersion = computeLogVersion(logs);
          return {
            id: session,
            at: Math.max(now, (previous?.at ?? 0) + 1),
            client: adapter.id,
            startedAt: entries.find(({ isInherited }) => !isInherited)?.step.at ?? 0,
            lastStepAt: entries.findLast(({ isInherited }) => !isInherited)?.step.at ?? 0,
            logVersion,
            logCount: logs.length,
            // An earlier verdict is retained, because it was made with the hooks and instruction files of its time.
            verdicts: previous?.logVersion === logVersion ? { ...verdicts, ...previous.verdicts } : verdicts,
          };
        }),
      );
    }
    for (const { id, modifiedAt } of sync.logs) if (now - modifiedAt > DAY_MS) this.traces.delete(id);
    return {
      sessions: [...records.values()].filter(({ startedAt }) => startedAt > Math.max(0, sync.erasureCutoff)),
      timedOutPatterns: this.tracer.patterns.timedOutPatterns,
      skipped: store.listSkippedInputs(),
    };
  }

  private openStore(erasureCutoff: number): RecordStore<SessionResult> {
    if (this.storeState?.erasureCutoff !== erasureCutoff)
      this.storeState = {
        erasureCutoff,
        store: new RecordStore(this.appPaths, this.project, 'directives', erasureCutoff),
      };
    return this.storeState.store;
  }

  private getEvaluator(directiveSet: DirectiveSet, docSet: DocSet): SessionEvaluator {
    if (this.evaluator?.docSet !== docSet || this.evaluator.directiveSet !== directiveSet)
      this.evaluator = new SessionEvaluator(this.project, docSet, directiveSet);
    return this.evaluator;
  }

  /** Returns the logs that could not be read. */
  private async readUntracedLogs(logs: SessionLog[], pathResolver: ProjectPathResolver): Promise<Set<SessionLog>> {
    const fileTree = createDiskFileTree(pathResolver, this.project.root);
    const home = normalizePath(this.appPaths.home);
    const failedLogs = new Set<SessionLog>();
    for (const log of logs) {
      if (this.traces.get(log.id)?.changeToken === log.changeToken) continue;
      const steps = new Map<string, TraceStep>();
      const emit = (step: Step) => void steps.set(step.id, this.tracer.traceStep(step, pathResolver));
      const { hasFailed } = await log.adapter.readSession(log, {
        steps: { fileTree, home, emit, includesOperations: true },
      });
      if (hasFailed) failedLogs.add(log);
      else this.traces.set(log.id, { changeToken: log.changeToken, steps });
    }
    return failedLogs;
  }

  private listEntries(session: string, logs: SessionLog[], sync: SyncResult): TraceEntry[] {
    const steps = new Map(logs.flatMap(({ id }) => [...(this.traces.get(id)?.steps ?? [])]));
    const entries: TraceEntry[] = [];
    for (const step of [...steps.values()].sort((a, b) => a.at - b.at)) {
      if (step.items.length === 0) continue;
      const owner = sync.findStepSession(step.id);
      const isInherited = step.at <= sync.erasureCutoff || (owner === undefined ? step.isCopied : owner !== session);
      for (const item of step.items) entries.push(Object.assign(item, { step, isInherited }));
    }
    return entries;
  }
}

function computeLogVersion(logs: SessionLog[]): string {
  const tokens = logs.map(({ adapter, changeToken }) => `${adapter.parserVersion} ${changeToken}`).sort();
  return hash('sha1', `${EVALUATOR_VERSION} ${tokens.join()}`).slice(0, 12);
}
