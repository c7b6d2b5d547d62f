import { hash } from 'node:crypto';
import { dirname, join } from 'node:path';
import { getProjectStorageDirectory } from '../../config/app-paths';
import { CONFIG_PATH } from '../../config/project-settings';
import { TEAM_CONFIG_PATH } from '../../config/team-config';
import { MANIFEST_PATH } from '../../directives/sources/trigger-tree-manifest';
import { listUserSettingsFiles } from '../../docs/client-settings';
import { createCacheFile, type CacheFile } from '../../fs/cache-file';
import { getFileVersion, listDirectory, removeDirectory, tryStat } from '../../fs/files';
import { listCheckoutStateFiles } from '../../ingestion/file-lookups';
import { ProjectLogs } from '../../ingestion/project-logs';
import type { SessionLog } from '../../ingestion/session-log';
import type { Project } from '../../model/project';
import { getFingerprintVersion } from '../../projects/fingerprint';
import { getTombstoneDirectory } from '../../storage/erasure';
import { readStoredProject } from '../../storage/project-registry';
import { listTriggerTreeFiles, TRIGGER_TREE_DIRECTORY } from '../../storage/trigger-tree-files';
import { memoize } from '../../util/collections';
import type { SkippedInput } from '../../util/errors';
import type { EngineContext } from './engine-context';
import type { ProjectState } from './project-state';

/** The file system's clock can lag behind `Date.now` by a few milliseconds. */
const CLOCK_TOLERANCE_MS = 20;
const SEGMENT_DIRECTORY_NAMES = ['events', 'ingested', 'directives'];

/** What `sync --all` needs from the sync of one project. */
export interface SyncOutcome {
  logCount: number;
  latestLogTime: number;
  nestedRepositories: string[];
  skipped: SkippedInput[];
}

interface LedgerEntry {
  outcome: SyncOutcome;
  logVersions: string[];
  inputPaths: string[];
  inputVersion: string;
}

interface Ledger {
  /** Each log that existed when the entries were valid. */
  logVersions: Set<string>;
  entries: Map<string, LedgerEntry>;
}

const hashText = (text: string) => hash('sha1', text, 'base64').slice(0, 16);

function getPathVersion(path: string): string {
  const stats = tryStat(path);
  return stats ? getFileVersion(stats) : '';
}

const computeInputVersion = (project: Project, inputPaths: string[]) =>
  hashText(JSON.stringify([project, getFingerprintVersion(project), inputPaths.map(getPathVersion)]));

/**
 * Caches the inputs and the outcome of each project's sync during one run over all projects. The next run skips a
 * project whose inputs are unchanged, without loading its events, listing its docs or starting git.
 */
export class SyncLedger {
  private readonly file: string;
  private readonly cache: CacheFile<Ledger>;
  private readonly tombstoneVersion: string;
  private readonly previous: Ledger | undefined;
  private readonly current: Ledger;
  /** The new and changed logs, and those with the same session or lineage. */
  private readonly affectedLogs: SessionLog[];
  private hasNewEntries = false;

  constructor(private readonly engine: EngineContext) {
    const { appPaths, settings, catalog } = engine;
    const settingsVersions = [appPaths.userConfigFile, ...listUserSettingsFiles(appPaths)].map(getPathVersion);
    this.tombstoneVersion = getPathVersion(getTombstoneDirectory(appPaths));
    this.file = join(appPaths.cacheDirectory, 'sync-ledger');
    this.cache = createCacheFile(
      this.file,
      hashText(JSON.stringify([settings, settingsVersions, this.tombstoneVersion])),
    );
    this.previous = this.cache.load();
    const logs = catalog.listLogs();
    this.current = { logVersions: new Set(logs.map(this.getLogVersion)), entries: new Map() };
    const listGroupKeys = ({ origin }: SessionLog) => [origin.session, origin.lineage ?? origin.session];
    const changedKeys = new Set(
      logs.filter((log) => !this.previous?.logVersions.has(this.getLogVersion(log))).flatMap(listGroupKeys),
    );
    this.affectedLogs = logs.filter((log) => listGroupKeys(log).some((key) => changedKeys.has(key)));
  }

  /** Returns the outcome of the last sync of `project`, if a new one would have the same inputs. */
  async findCurrentOutcome(project: Project): Promise<SyncOutcome | undefined> {
    const entry = this.previous?.entries.get(project.id);
    if (!entry) return undefined;
    const isCurrent =
      entry.logVersions.every((version) => this.current.logVersions.has(version)) &&
      entry.inputVersion === computeInputVersion(project, entry.inputPaths) &&
      !(await this.hasAffectedLogs(project));
    if (!isCurrent) return undefined;
    this.current.entries.set(project.id, entry);
    return entry.outcome;
  }

  /** Records the `outcome` of a sync that began at `startTime`, unless an input failed or may have changed since. */
  async recordOutcome(projectState: ProjectState, outcome: SyncOutcome, startTime: number): Promise<void> {
    const { project } = projectState;
    const { logs, listAwaitedPaths, hasFailedLogs } = await projectState.storeEvents();
    const sourcePaths = [...new Set([...(await listSourcePaths(projectState)), ...listAwaitedPaths()])];
    const inputPaths = [...sourcePaths, ...this.listStoredPaths(project)];
    const inputVersion = computeInputVersion(project, inputPaths);
    const isRecentlyChanged = (path: string) => (tryStat(path)?.ctimeMs ?? 0) > startTime - CLOCK_TOLERANCE_MS;
    if (hasFailedLogs || sourcePaths.some(isRecentlyChanged)) return;
    const logVersions = logs.map(this.getLogVersion);
    this.current.entries.set(project.id, { outcome, logVersions, inputPaths, inputVersion });
    this.hasNewEntries = true;
  }

  save(): void {
    const hasLostEntries = this.current.entries.size < (this.previous?.entries.size ?? 0);
    if (!this.hasNewEntries && !hasLostEntries && this.affectedLogs.length === 0) return;
    this.cache.save(this.current);
    // The ledger must not contain the paths of a project that was erased during the run.
    if (getPathVersion(getTombstoneDirectory(this.engine.appPaths)) !== this.tombstoneVersion)
      removeDirectory(this.file);
  }

  private readonly getLogVersion = memoize(({ id, changeToken }: SessionLog) => hashText(`${id} ${changeToken}`));

  private async hasAffectedLogs(project: Project): Promise<boolean> {
    if (this.affectedLogs.length === 0) return false;
    const { appPaths, settings, catalog } = this.engine;
    const aliases = readStoredProject(appPaths, project.id)?.aliases ?? [];
    const projectLogs = new ProjectLogs(project, aliases, this.affectedLogs, settings.exclude, catalog.directoryIndex);
    if (projectLogs.logs.length === 0) await projectLogs.addExternalSessions();
    return projectLogs.logs.length > 0;
  }

  /** A damaged or deleted segment must be restored while the logs exist. */
  private listStoredPaths({ id }: Project): string[] {
    const storageDirectory = getProjectStorageDirectory(this.engine.appPaths, id);
    const segmentPaths = SEGMENT_DIRECTORY_NAMES.map((name) => join(storageDirectory, name)).flatMap((directory) => [
      directory,
      ...listDirectory(directory).map(({ name }) => join(directory, name)),
    ]);
    return [join(storageDirectory, 'project.json'), ...segmentPaths];
  }
}

/**
 * Lists the files of a project on which its events and verdicts depend. A missing file is represented by its nearest
 * existing ancestor, whose version changes when the file is created.
 */
async function listSourcePaths(projectState: ProjectState): Promise<string[]> {
  const { project } = projectState;
  const loads = tryStat(project.root) ? (await projectState.getDocs()).loads : [];
  const instructionPaths = loads.flatMap(({ kind, path }) =>
    kind === 'instructions' || kind === 'rule' ? [path, dirname(path)] : [],
  );
  const findExistingPath = (path: string): string =>
    tryStat(path) || !path.startsWith(project.root) || path === project.root ? path : findExistingPath(dirname(path));
  return [
    ...['.', CONFIG_PATH, MANIFEST_PATH, TEAM_CONFIG_PATH, ...instructionPaths].map((path) => join(project.root, path)),
    ...project.checkouts.map((checkout) => join(checkout, TRIGGER_TREE_DIRECTORY)),
    ...listTriggerTreeFiles(project.checkouts).files,
    ...listCheckoutStateFiles(project),
    // The index changes when an instruction file is added anywhere in the repository.
    ...(project.gitDirectory ? [join(project.gitDirectory, 'index')] : []),
  ].map(findExistingPath);
}
