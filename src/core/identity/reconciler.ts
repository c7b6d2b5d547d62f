import type { AppPaths } from '../config/app-paths';
import { isExcluded, isProjectExcluded, type UserSettings } from '../config/user-settings';
import { tryStat } from '../fs/files';
import { normalizePath } from '../fs/paths';
import type { Project, ProjectFingerprint } from '../model/project';
import {
  computeFingerprint,
  getDirectoryId,
  getFingerprintVersion,
  isExactCopy,
  isSameDirectory,
  isSameProject,
  isSameRepository,
  readBasicFingerprint,
} from '../projects/fingerprint';
import { findProject } from '../projects/project';
import { listFormerLocations } from '../storage/former-locations';
import {
  listStoredProjects,
  readStoredProject,
  writeStoredProject,
  type StoredProject,
} from '../storage/project-registry';
import { UserError } from '../util/errors';
import { archiveProject } from './archive';
import { excludePredecessorEvents, linkHistory } from './link';
import { isNestedIn, mergeNestedHistory } from './nested-history';

/**
 * Stored data is addressed by a project's path. This class moves it when fingerprints show that the project has moved,
 * has become part of another one, or was replaced by an unrelated one.
 */
export class IdentityReconciler {
  /** The fingerprint version at which each project id was last reconciled. */
  private readonly reconciledVersions = new Map<string, string>();
  private cachedStoredProjects: StoredProject[] | undefined;
  private hasChangedData = false;

  constructor(private readonly host: { appPaths: AppPaths; settings: UserSettings }) {}

  /** Returns whether stored data was reassigned. The roots of `projects` must exist. */
  reconcile(projects: Project[]): boolean {
    this.cachedStoredProjects = undefined;
    this.hasChangedData = false;
    for (const project of projects) {
      const version = getFingerprintVersion(project);
      if (this.reconciledVersions.get(project.id) === version || isProjectExcluded(this.host.settings, project))
        continue;
      const storedProject = ignoreUserError(() => readStoredProject(this.host.appPaths, project.id));
      if (storedProject?.fingerprint?.version !== version) this.reconcileProject(project, storedProject);
      this.reconciledVersions.set(project.id, version);
    }
    return this.hasChangedData;
  }

  /** Updates the stored fingerprint of a reconciled `project`. Starts git only after a commit or a similar change. */
  refreshFingerprint(project: Project): void {
    ignoreUserError(() => {
      const version = getFingerprintVersion(project);
      if (this.reconciledVersions.get(project.id) !== version) return;
      const previous = readStoredProject(this.host.appPaths, project.id)?.fingerprint;
      if (previous && previous.version !== version)
        this.writeFingerprint(project, previous, computeFingerprint(project));
    });
  }

  invalidate(): void {
    this.reconciledVersions.clear();
  }

  private reconcileProject(project: Project, storedProject: StoredProject | undefined): void {
    const { appPaths, settings } = this.host;
    const previous = storedProject?.fingerprint;
    const basicFingerprint = readBasicFingerprint(project);
    if (!previous) ignoreUserError(() => this.writeFingerprint(project, undefined, basicFingerprint));
    else if (previous.gitId !== basicFingerprint.gitId || previous.rootId !== basicFingerprint.rootId) {
      const current = computeFingerprint(project);
      // If archiving fails, the error must propagate: the data would be served as that of `project`.
      if (!isSameProject(previous, current, project))
        this.applyChange(() => archiveProject(appPaths, storedProject, project));
      else ignoreUserError(() => this.writeFingerprint(project, previous, current));
    }
    for (const candidate of this.listStoredProjects()) {
      if (candidate.id !== project.id && !isExcluded(settings, candidate.mainRoot))
        ignoreUserError(() => this.mergeIfSameProject(candidate, project, basicFingerprint, !storedProject));
    }
    if (excludePredecessorEvents(appPaths, project, listFormerLocations(this.listStoredProjects())))
      this.hasChangedData = true;
  }

  private mergeIfSameProject(
    candidate: StoredProject,
    project: Project,
    current: ProjectFingerprint,
    isNew: boolean,
  ): void {
    const { appPaths } = this.host;
    const { fingerprint, mainRoot, replacedRoot } = candidate;
    const link = (source: StoredProject) =>
      this.applyChange(() => linkHistory(appPaths, project, normalizePath(source.mainRoot), [], Date.now()));
    if (isNestedIn(appPaths, candidate, project) && (!fingerprint || fingerprint.rootId === getDirectoryId(mainRoot)))
      return this.applyChange(() => mergeNestedHistory(appPaths, project, candidate));
    if (!fingerprint) return;
    const hasMoved =
      isSameDirectory(fingerprint, current) ||
      (isNew && candidate.name === project.name && isExactCopy(fingerprint, current));
    const hasReturned =
      replacedRoot === normalizePath(project.mainRoot) &&
      isSameRepository(fingerprint, computeFingerprint(project), project);
    if (!hasMoved && !hasReturned) return;
    const successor = tryStat(mainRoot)?.isDirectory() ? findProject(mainRoot, appPaths) : undefined;
    if (successor?.id !== candidate.id) link(candidate);
    // A clone at the former path retains the data.
    else if (!isSameProject(fingerprint, computeFingerprint(successor), successor))
      link(archiveProject(appPaths, candidate, successor));
  }

  private writeFingerprint(
    project: Project,
    previous: ProjectFingerprint | undefined,
    current: ProjectFingerprint,
  ): void {
    // A repository without commits cannot be compared yet, so the previous evidence is retained until it has one.
    const isPending = previous && previous.commits.length > 0 && current.commits.length === 0;
    const fingerprint = isPending ? { ...previous, version: current.version } : current;
    const storedProject = readStoredProject(this.host.appPaths, project.id);
    if (storedProject) writeStoredProject(this.host.appPaths, { ...storedProject, fingerprint });
  }

  private listStoredProjects(): StoredProject[] {
    return (this.cachedStoredProjects ??= listStoredProjects(this.host.appPaths));
  }

  private applyChange(change: () => void): void {
    this.cachedStoredProjects = undefined;
    this.hasChangedData = true;
    change();
  }
}

/** An unreadable or read-only store is reported by the next sync. The operation is repeated by the next process. */
function ignoreUserError<T>(operation: () => T): T | undefined {
  try {
    return operation();
  } catch (error) {
    if (error instanceof UserError) return undefined;
    throw error;
  }
}
