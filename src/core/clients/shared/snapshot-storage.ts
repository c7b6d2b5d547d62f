import { MalformedLogError } from '../../log-formats/json-snapshot';
import { formatErrorMessage, getErrorCode } from '../../util/errors';
import type { LogOrigin, ReadRequest, ReadResult, SessionStorage } from './session-storage';

/** Describes a client that stores each session in its own file, which it may rewrite and not only append to. */
export interface SnapshotFormat {
  /** Returns undefined if the session's directory is unknown. May throw if `file` cannot be read. */
  readOrigin(file: string): LogOrigin | undefined;
  /** Whether the model has responded in the session. May throw if `file` cannot be read. */
  hasActivity(file: string): boolean;
  loadParser(): Promise<{ readSession(file: string, request: ReadRequest): ReadResult }>;
}

export type SessionReader = Pick<SessionStorage, 'listSessions' | 'readSession' | 'isIdle'>;

export function createSnapshotStorage(format: SnapshotFormat): SessionReader {
  let parserPromise: ReturnType<SnapshotFormat['loadParser']> | undefined;
  return {
    listSessions(file) {
      try {
        const origin = format.readOrigin(file);
        return { sessions: origin ? [{ key: '', origin }] : [] };
      } catch (error) {
        return { sessions: [], problem: describeReadError(error) };
      }
    },

    async readSession({ file }, request) {
      const parser = await (parserPromise ??= format.loadParser());
      try {
        return parser.readSession(file, request);
      } catch (error) {
        const isMalformed = error instanceof MalformedLogError;
        // Any other error is from a callback of `request`, such as a failure to store a step.
        if (!isMalformed && (error as NodeJS.ErrnoException).path !== file && getErrorCode(error) !== 'EISDIR')
          throw error;
        const reason = describeReadError(error);
        return { cursor: request.cursor, skipped: reason ? [{ line: null, reason }] : [], hasFailed: !isMalformed };
      }
    },

    isIdle(file) {
      try {
        return !format.hasActivity(file);
      } catch {
        return false;
      }
    },
  };
}

/** Returns undefined for a log that was just moved or deleted, which is not reported. */
function describeReadError(error: unknown): string | undefined {
  if (error instanceof MalformedLogError) return error.message;
  return getErrorCode(error) === 'ENOENT' ? undefined : `cannot be read: ${formatErrorMessage(error)}`;
}

/** Combines the readers of a client that has several formats. */
export const selectReaderByFile = (selectReader: (file: string) => SessionReader): SessionReader => ({
  listSessions: (file) => selectReader(file).listSessions(file),
  readSession: (session, request) => selectReader(session.file).readSession(session, request),
  isIdle: (file, key) => selectReader(file).isIdle(file, key),
});
