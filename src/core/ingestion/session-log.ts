import type { ClientAdapter } from '../clients/shared/client-adapter';
import type { LogOrigin, ReadRequest, SessionDescriptor, SessionLocation } from '../clients/shared/session-storage';
import { getFileVersion, tryStat } from '../fs/files';
import type { SkippedInput } from '../util/errors';

/** One session in a client's store (a log file or database). */
export interface SessionLog extends SessionLocation {
  /** Unique among all clients and stores. */
  id: string;
  adapter: ClientAdapter;
  origin: LogOrigin;
  changeToken: string;
  modifiedAt: number;
  /**
   * The store's `ctime`: when it was last written, moved or copied. Unlike `modifiedAt`, it cannot be set by a program.
   */
  changedAt: number;
  /** 0 if the file system does not record creation times. */
  createdAt: number;
  /** The timestamp of the first record, else `createdAt`. */
  startedAt: number;
}

/** The file metadata of a store, combined with that of its companion files. */
export interface StoreState extends Pick<SessionLog, 'modifiedAt' | 'changedAt' | 'createdAt'> {
  version: string;
}

/** The read position in a session, and the inputs skipped up to that position. */
export interface ReadProgress {
  /** Undefined after a failed read. */
  changeToken: string | undefined;
  cursor: unknown;
  skipped: SkippedInput[];
}

/** Returns undefined unless `file` is a regular file. */
export function readStoreState(adapter: ClientAdapter, file: string): StoreState | undefined {
  const stats = tryStat(file);
  if (!stats?.isFile()) return undefined;
  const { mtimeMs: modifiedAt, ctimeMs: changedAt, birthtimeMs: createdAt } = stats;
  const state = { version: getFileVersion(stats), modifiedAt, changedAt, createdAt };
  for (const companionFile of adapter.listCompanionFiles?.(file) ?? []) {
    const companionStats = tryStat(companionFile);
    if (!companionStats) continue;
    state.version += ` ${getFileVersion(companionStats)}`;
    state.modifiedAt = Math.max(state.modifiedAt, companionStats.mtimeMs);
    state.changedAt = Math.max(state.changedAt, companionStats.ctimeMs);
  }
  return state;
}

export function createSessionLog(
  adapter: ClientAdapter,
  file: string,
  storeState: StoreState,
  descriptor: SessionDescriptor,
): SessionLog {
  const { key, origin, changeToken = storeState.version, modifiedAt = storeState.modifiedAt } = descriptor;
  const { createdAt = storeState.createdAt, startedAt = createdAt } = descriptor;
  const id = key === '' ? file : `${file}#${key}`;
  return {
    id,
    file,
    key,
    adapter,
    origin,
    changeToken,
    modifiedAt,
    changedAt: storeState.changedAt,
    createdAt,
    startedAt,
  };
}

export const hasUnreadData = (log: SessionLog, progress: ReadProgress | undefined): boolean =>
  progress?.changeToken !== log.changeToken;

/**
 * Reads `log` from the cursor in `progress`, passes the new items to the callbacks of `request`, and returns the new
 * progress.
 */
export async function continueReading(
  log: SessionLog,
  progress: ReadProgress | undefined,
  request: ReadRequest,
): Promise<ReadProgress> {
  const { cursor, skipped, hasFailed } = await log.adapter.readSession(log, { ...request, cursor: progress?.cursor });
  return {
    changeToken: hasFailed ? undefined : log.changeToken,
    cursor,
    skipped: skipped.map((skip) => ({ file: log.file, ...skip })),
  };
}
