import type { EventEmitter } from 'node:events';
import type { AppPaths } from '../../config/app-paths';
import type { UserSettings } from '../../config/user-settings';
import type { IdentityReconciler } from '../../identity/reconciler';
import type { KnownProject } from '../../ingestion/known-projects';
import type { LogCatalog } from '../../ingestion/log-catalog';

/** A notification from the engine to a long-running front end. */
export type EngineEvent =
  /** The events, docs or settings of the project at `root` changed, so earlier results are stale. */
  | { kind: 'project'; root: string }
  /** A source of the search index changed. */
  | { kind: 'memory' }
  /** `root` is set if the task imports the events of that project. The last report has `done` equal to `total`. */
  | { kind: 'progress'; task: string; done: number; total: number; root?: string }
  /** A background operation failed. */
  | { kind: 'failure'; message: string };

/** The inputs that can change on disk. Code that detects or causes a change emits it, and the caches subscribe. */
export interface ChangeEvents {
  /** Any input may have changed, including the settings. */
  all: [];
  /** A project's stored data was erased. The engine follows it with `all`. */
  erasure: [];
  /** Any session log may have been created, appended to or deleted. */
  logs: [];
  /** A log or history file of the project at `root` changed. */
  projectEvents: [root: string];
  /** A file of the project at `root` was modified, created or deleted. */
  projectFiles: [root: string];
  /** A source of the search index changed. */
  memory: [];
}

/** The dependencies that all services share. A service receives other services as constructor parameters. */
export interface EngineContext {
  readonly appPaths: AppPaths;
  readonly settings: UserSettings;
  readonly catalog: LogCatalog;
  readonly identities: IdentityReconciler;
  readonly changes: EventEmitter<ChangeEvents>;
  readonly now: () => number;
  readonly emit: (event: EngineEvent) => void;
  listKnownProjects(): KnownProject[];
  /** Saves the caches of all services. */
  saveCaches(): void;
  onSaveCaches(listener: () => void): void;
  /** The engine awaits `listener` before it saves the caches for the last time. */
  onClose(listener: () => Promise<void>): void;
}

/** The `task` of the progress events that indexing projects emits. */
export const INDEXING_TASK = 'Indexing projects';
