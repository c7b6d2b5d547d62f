import { dirname, join } from 'node:path';
import type { ClientAdapter } from '../clients/shared/client-adapter';
import { listDirectory } from '../fs/files';
import { createProjectStepRequest, type ProjectReaderContext } from '../ingestion/project-step-reader';
import {
  continueReading,
  createSessionLog,
  hasUnreadData,
  readStoreState,
  type ReadProgress,
  type SessionLog,
} from '../ingestion/session-log';
import {
  BIRTH_TIME_TOLERANCE_MS,
  hasPrecedence,
  toStepOccurrence,
  type StepOccurrence,
} from '../model/step-precedence';
import type { StoredStep } from '../storage/step-store';

/** The reads of one session, and the progress in each of its logs. Contains ids and paths, never text. */
export interface SessionReadState {
  cursors: Map<string, ReadProgress>;
  /** The project-relative paths that each step read. */
  reads: Map<string, string[]>;
  /**
   * The steps of the other logs with the same lineage (logs related by forking), by id. Undefined until a read is found
   * whose timestamp precedes the creation of its log.
   */
  lineageSteps?: Map<string, StepOccurrence>;
}

export interface StatusLineSession {
  id: string;
  transcriptPath: string;
  /** The working directory in which the session started. */
  cwd: string;
}

interface SessionReadOptions extends Omit<ProjectReaderContext, 'storeStep'> {
  adapter: ClientAdapter;
}

/**
 * Reads the new records in a session's transcript and its subagent logs into `state`. Returns whether any log changed.
 */
export async function updateSessionReads(
  session: StatusLineSession,
  state: SessionReadState,
  options: SessionReadOptions,
  erasureCutoff: number,
): Promise<boolean> {
  const { adapter } = options;
  const { transcriptPath } = session;
  const changedLogs = [transcriptPath, ...(adapter.listSubagentStores?.(transcriptPath, session.id) ?? [])]
    .flatMap((file) => openLog(adapter, file, session) ?? [])
    .filter((log) => hasUnreadData(log, state.cursors.get(log.id)));
  const steps: StoredStep[] = [];
  const storeStep = (step: StoredStep) => {
    if (step.session === session.id && !step.copied && step.at > erasureCutoff) steps.push(step);
  };
  for (const log of changedLogs) {
    const request = createProjectStepRequest(log, false, { ...options, storeStep });
    state.cursors.set(log.id, await continueReading(log, state.cursors.get(log.id), request));
  }

  for (const step of steps) {
    const paths = step.events.flatMap((event) => (event.kind === 'read' ? event.path : []));
    if (paths.length === 0) continue;
    // Older client versions do not mark the records that a fork copied, but preserve their timestamps.
    if (step.at < step.bornAt - BIRTH_TIME_TOLERANCE_MS)
      state.lineageSteps ??= await readLineageSteps(session, options);
    const existingOccurrence = state.lineageSteps?.get(step.id);
    if (!existingOccurrence || !hasPrecedence(existingOccurrence, toStepOccurrence(step, step.bornAt)))
      state.reads.set(step.id, paths);
  }
  return changedLogs.length > 0;
}

/** Returns the `SessionLog` for `file`. The origin comes from `session`, so that an unchanged file need not be read. */
function openLog(adapter: ClientAdapter, file: string, { id, cwd }: StatusLineSession): SessionLog | undefined {
  const store = adapter.getStorePath(file) === file ? readStoreState(adapter, file) : undefined;
  return store && createSessionLog(adapter, file, store, { key: '', origin: { cwd, session: id } });
}

/** Returns the occurrence with the highest precedence of each step in the logs that share the session's lineage. */
async function readLineageSteps(
  session: StatusLineSession,
  options: SessionReadOptions,
): Promise<Map<string, StepOccurrence>> {
  const { adapter } = options;
  const readLineage = (file: string) => adapter.listSessions(file).sessions[0]?.origin.lineage;
  const lineage = readLineage(session.transcriptPath);
  const occurrences = new Map<string, StepOccurrence>();
  if (lineage === undefined) return occurrences;
  const storeStep = (step: StoredStep) => {
    const [occurrence, existingOccurrence] = [toStepOccurrence(step, step.bornAt), occurrences.get(step.id)];
    if (!existingOccurrence || hasPrecedence(occurrence, existingOccurrence)) occurrences.set(step.id, occurrence);
  };
  const directory = dirname(session.transcriptPath);
  for (const { name } of listDirectory(directory)) {
    const log = openLog(adapter, join(directory, name), session);
    if (log && log.file !== session.transcriptPath && readLineage(log.file) === lineage)
      await adapter.readSession(log, createProjectStepRequest(log, false, { ...options, storeStep }));
  }
  return occurrences;
}
