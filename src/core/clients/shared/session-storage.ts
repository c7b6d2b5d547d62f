import type { UserSettings } from '../../config/user-settings';
import type { Message, Step } from '../../model/events';
import type { FileTree } from '../../model/file-tree';
import type { SkippedInput } from '../../util/errors';

/**
 * Access to a client's sessions, whatever their format. A store is one file: a log with one session, or a database
 * with many. No method throws for a missing, unreadable or malformed store.
 */
export interface SessionStorage {
  /**
   * Maps a file in a log directory, such as `sessions.db-wal`, to its store. Undefined for an unrelated file. Without
   * `settings`, a store to which the user gave another name is not recognized.
   */
  getStorePath(path: string, settings?: UserSettings): string | undefined;
  /** Returns the other files whose modification changes the store, such as a write-ahead log. They need not exist. */
  listCompanionFiles?(storePath: string): string[];
  /** Whether `directory`, `depth` levels below a log directory, can contain a store. By default, any directory can. */
  shouldScanDirectory?(directory: string, depth: number): boolean;
  /**
   * For a client that groups its stores in one subdirectory of a log directory per initial working directory: whether
   * `directoryName` is the name that it derives from `cwd`.
   */
  matchesProjectDirectory?(directoryName: string, cwd: string): boolean;
  /**
   * Whether to watch `directory`, which has no recent change and no log of the projects at `checkouts`, because one
   * may be created there. By default, the upper levels of a log directory are watched.
   */
  shouldWatchInactiveDirectory?(directory: string, depth: number, checkouts: string[]): boolean;
  /** For a client with a status line: lists the other stores that can contain the subagent steps of `session`. */
  listSubagentStores?(storePath: string, session: string): string[];
  /** Lists the sessions whose origin is known. It runs for every changed store, so it must not load the parser. */
  listSessions(storePath: string): SessionListing;
  /**
   * Emits the requested items that follow `request.cursor`. It may emit an item again, with the same id. Imports the
   * parser on first use.
   */
  readSession(session: SessionLocation, request: ReadRequest): Promise<ReadResult>;
  /**
   * Returns the timestamps of the session's records. They distinguish a step that a newer parser no longer emits from a
   * step whose record was removed. Without this method, both are retained.
   */
  listRecordTimestamps?(session: SessionLocation): Set<number>;
  /**
   * Whether the session, or the whole store if `key` is undefined, is known to contain no agent activity, as when it
   * was only opened.
   */
  isIdle(storePath: string, key?: string): boolean;
}

export interface SessionListing {
  sessions: SessionDescriptor[];
  /** The reason why a session's origin could not be read. */
  problem?: string;
}

/** `changeToken`, `modifiedAt` and `createdAt` default to those of the store, which suits a store with one session. */
export interface SessionDescriptor {
  /** Unique in the store. Empty if a store has only one session. */
  key: string;
  origin: LogOrigin;
  /** Changes whenever the session's content does. */
  changeToken?: string;
  modifiedAt?: number;
  createdAt?: number;
  /**
   * The timestamp of the first record. Unlike `createdAt`, it is preserved when the store is copied to another disk.
   */
  startedAt?: number;
}

export interface SessionLocation {
  /** The path of the store. */
  file: string;
  key: string;
}

/** The working directory and session in which a log started. */
export interface LogOrigin {
  /** Normalised absolute path. */
  cwd: string;
  /** As in `Step.session`: a subagent's log has the id of its parent session. */
  session: string;
  /** The git branch and commit, and the checkout from which a worktree was created, if the log records them. */
  branch?: string;
  commit?: string;
  mainCheckout?: string;
  /** An id shared by a log and all forks that copied it. */
  lineage?: string;
}

export interface ReadRequest {
  /** The `cursor` of an earlier `ReadResult` for the same session and the same item types. */
  cursor?: unknown;
  steps?: StepRequest;
  onMessage?: (message: Message) => void;
  onToolError?: (toolError: ToolError) => void;
  /** Reading may stop once it returns `true`. */
  isDone?: () => boolean;
  /** Permits omitting the middle of a long session. The result then has no cursor and lists no malformed records. */
  isSample?: boolean;
  /**
   * State that the caller derives from the items. A resumable cursor includes the result of `save` at its position, and
   * resuming passes that to `restore` before the first item. An adapter that always reads from the start ignores it.
   */
  callerState?: { save(): unknown; restore(state: unknown): void };
}

export interface StepRequest {
  fileTree: FileTree;
  home: string;
  /** Whether to set `Step.operations`. */
  includesOperations?: boolean;
  emit(step: Step): void;
}

export interface ToolError {
  /** The id of the failed call. */
  id: string;
  timestamp: number;
  output: string;
}

export interface ReadResult {
  /** Opaque and serialisable. It is cached, so it contains no prompt, command or output. */
  cursor: unknown;
  /** All diagnostics of the session, including those before `request.cursor`. A reason never quotes the log. */
  skipped: Omit<SkippedInput, 'file'>[];
  /** The store could not be read, so the caller must retry even if the change token is the same. */
  hasFailed: boolean;
  /** For a sample, the latest timestamp of any record. */
  lastTimestamp?: number;
}
