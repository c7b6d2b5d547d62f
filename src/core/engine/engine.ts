import { EventEmitter } from 'node:events';
import { resolveAppPaths, type AppPaths, type Environment } from '../config/app-paths';
import { readUserSettings, type UserSettings } from '../config/user-settings';
import { tryStat } from '../fs/files';
import { normalizePath } from '../fs/paths';
import { IdentityReconciler } from '../identity/reconciler';
import { listKnownProjects, type KnownProject } from '../ingestion/known-projects';
import { LogCatalog } from '../ingestion/log-catalog';
import type { Project } from '../model/project';
import { computeProjectId, findProject } from '../projects/project';
import { finishPendingErasures, readErasureCutoff } from '../storage/erasure';
import { formatErrorMessage } from '../util/errors';
import { getOrAdd } from '../util/collections';
import type { ChangeEvents, EngineContext, EngineEvent } from './services/engine-context';
import { ProjectState } from './services/project-state';

export type { EngineEvent };

export interface EngineOptions {
  env: Environment;
  now?: () => number;
  onEvent?: (event: EngineEvent) => void;
}

/**
 * The state behind the API. Each function in this directory takes the engine as its first parameter and returns plain
 * data.
 * Data read from disk is cached in memory until an event of `changes` marks it as stale.
 */
export class Engine implements EngineContext {
  readonly appPaths: AppPaths;
  readonly catalog: LogCatalog;
  readonly identities = new IdentityReconciler(this);
  // Each open project subscribes, so the number of listeners has no fixed limit.
  readonly changes = new EventEmitter<ChangeEvents>().setMaxListeners(0);
  readonly now: () => number;
  readonly emit: (event: EngineEvent) => void;
  private readonly projectStates = new Map<string, ProjectState>();
  private readonly saveListeners: (() => void)[] = [];
  private readonly closeListeners: (() => Promise<void>)[] = [];
  private erasureCompletion: Promise<void> | undefined;
  private cachedSettings: UserSettings | undefined;

  constructor({ env, now = Date.now, onEvent = () => {} }: EngineOptions) {
    this.appPaths = resolveAppPaths(env);
    this.catalog = new LogCatalog(this.appPaths, () => this.settings);
    this.now = now;
    this.emit = onEvent;
    this.finishPendingErasures();
    this.changes
      .on('all', () => this.finishPendingErasures())
      .on('all', () => (this.cachedSettings = undefined))
      .on('all', () => this.catalog.invalidate())
      .on('logs', () => this.catalog.invalidate())
      .on('erasure', () => {
        this.catalog.reset();
        this.identities.invalidate();
        this.invalidate();
      });
  }

  private finishPendingErasures(): void {
    this.erasureCompletion = finishPendingErasures(this.appPaths).catch((error) =>
      this.emit({ kind: 'failure', message: `Cannot check or finish an erasure. ${formatErrorMessage(error)}` }),
    );
  }

  get settings(): UserSettings {
    return (this.cachedSettings ??= readUserSettings(
      this.appPaths,
      (directory) => readErasureCutoff(this.appPaths, computeProjectId(directory)) > 0,
    ));
  }

  /** Returns the state of the project that contains `directory`. */
  openProject(directory: string): ProjectState {
    const project = findProject(directory, this.appPaths);
    this.reconcileIdentities([project]);
    return this.getProjectState(project);
  }

  /** Like `openProject`, but `directory` may also be the deleted root of a known project. */
  openPossiblyDeletedProject(directory: string): ProjectState {
    const hasRequestedRoot = ({ project }: KnownProject) => normalizePath(project.root) === normalizePath(directory);
    const deletedProject = tryStat(directory) ? undefined : this.listKnownProjects().find(hasRequestedRoot);
    return deletedProject ? this.getProjectState(deletedProject.project) : this.openProject(directory);
  }

  private getProjectState(project: Project): ProjectState {
    const projectState = getOrAdd(this.projectStates, project.root, () =>
      new ProjectState(this, project).subscribeToChanges(),
    );
    projectState.project = project;
    return projectState;
  }

  listKnownProjects(): KnownProject[] {
    const listProjects = () => listKnownProjects(this.appPaths, this.settings, this.catalog.listLogs());
    const knownProjects = listProjects();
    const existingProjects = knownProjects.flatMap(({ project, exists }) => (exists ? project : []));
    return this.reconcileIdentities(existingProjects) ? listProjects() : knownProjects;
  }

  /** Returns whether stored data was reassigned, which also removes the cache directory. */
  private reconcileIdentities(projects: Project[]): boolean {
    if (!this.identities.reconcile(projects)) return false;
    this.catalog.reset();
    this.invalidate();
    return true;
  }

  /** Marks all cached state as stale: the next call checks the disk again and reprocesses what changed. */
  invalidate(): void {
    this.changes.emit('all');
  }

  onSaveCaches(listener: () => void): void {
    this.saveListeners.push(listener);
  }

  onClose(listener: () => Promise<void>): void {
    this.closeListeners.push(listener);
  }

  saveCaches(): void {
    for (const projectState of this.projectStates.values()) projectState.saveCaches();
    this.catalog.saveCaches();
    for (const listener of this.saveListeners) listener();
  }

  /** Stops the watchers and saves the caches. */
  async close(): Promise<void> {
    await this.erasureCompletion;
    for (const listener of this.closeListeners) await listener();
    this.saveCaches();
  }
}
