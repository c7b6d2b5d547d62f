import { getProjectStorageDirectory } from '../config/app-paths';
import { addExclusion } from '../config/settings-writer';
import { isExcluded } from '../config/user-settings';
import { tryStat } from '../fs/files';
import type { ProjectAlias } from '../model/project';
import { computeProjectId } from '../projects/project';
import { eraseProjects } from '../storage/erasure';
import { readStoredProject } from '../storage/project-registry';
import { readNotes } from '../storage/timeline-notes';
import { listTriggerTreeFiles } from '../storage/trigger-tree-files';
import { DAY_MS } from '../util/time';
import type { Engine } from './engine';
import type { ProjectState } from './services/project-state';

export interface ForgetReport {
  name: string;
  /** Descriptions of the data that is not erased, such as the clients' files. */
  left: string[];
}

/** Erases all of Dogear's data about a project, and writes tombstones so that its old logs are not imported again. */
export async function forgetProject(
  engine: Engine,
  directory: string,
  { exclude = false } = {},
): Promise<ForgetReport> {
  const projectState = engine.openPossiblyDeletedProject(directory);
  const { project } = projectState;
  const { appPaths } = engine;
  // Must precede reading `aliases`: `computeErasureCutoff` syncs the events, which may discover removed worktrees that
  // have to be erased too.
  const erasureCutoff = await computeErasureCutoff(engine, projectState);
  const aliases = readStoredProject(appPaths, project.id)?.aliases ?? [];
  // An alias path may now belong to another project.
  const isPathReused = ({ path, until }: ProjectAlias) =>
    tryStat(path) ?? (until && tryStat(getProjectStorageDirectory(appPaths, computeProjectId(path))));
  const directories = [...project.checkouts, ...aliases.flatMap((alias) => (isPathReused(alias) ? [] : alias.path))];
  const ids = [...new Set(directories.map(computeProjectId))];
  const failures = eraseProjects(appPaths, ids, erasureCutoff, project.checkouts);
  if (exclude && !isExcluded(engine.settings, project.mainRoot)) addExclusion(appPaths, project.mainRoot);
  engine.changes.emit('erasure');
  engine.emit({ kind: 'project', root: project.root });
  engine.emit({ kind: 'memory' });

  const { clientDirectories, clientLocations } = engine.settings;
  const clientPaths = [
    ...Object.values(clientDirectories),
    ...Object.values(clientLocations).map((paths) => Object.values(paths)),
  ]
    .flat()
    .filter((path) => path && tryStat(path));
  const left = [
    `the agents' own logs and memory files${clientPaths.length > 0 ? `, in ${clientPaths.join(' and ')}` : ''}`,
    ...listTriggerTreeFiles(project.checkouts).files.map(
      (file) => `the lines of other tools in ${file}, whose events so far no longer count`,
    ),
    ...failures.map((failure) => `the lines that Dogear wrote into a history file. ${failure}`),
    'files that you had Dogear write, such as observations, a recall index or an exported graph',
    'a dated marker without the name of the project, which keeps old logs from being read again',
  ];
  return { name: project.name, left };
}

/**
 * Returns the timestamp up to which data is erased: the current time, or later if a log or note has a timestamp
 * slightly in the future.
 */
async function computeErasureCutoff(engine: Engine, projectState: ProjectState): Promise<number> {
  const [now, systemNow] = [engine.now(), Date.now()];
  // The cutoff is bounded, so that neither an invalid timestamp nor a mistyped `--now` suppresses the project's events
  // for years.
  const latestEventTime = await findLatestEventTime(engine, projectState, Math.max(now, systemNow) + DAY_MS);
  return Math.max(latestEventTime, latestEventTime > systemNow ? now : Math.min(now, systemNow));
}

/**
 * Returns the timestamp of the latest event or note before `upperBound`, or `-Infinity` if there is none or reading
 * fails.
 */
async function findLatestEventTime(engine: Engine, projectState: ProjectState, upperBound: number): Promise<number> {
  try {
    const { columns, rowCount } = (await projectState.syncEvents()).table;
    const selectLatestTimestamp = (latestTimestamp: number, timestamp: number) =>
      timestamp < upperBound ? Math.max(latestTimestamp, timestamp) : latestTimestamp;
    const noteTimestamps = readNotes(engine.appPaths, projectState.project.id).map(({ at }) => at);
    return noteTimestamps.reduce(
      selectLatestTimestamp,
      columns.timestamp.subarray(0, rowCount).reduce(selectLatestTimestamp, -Infinity),
    );
  } catch {
    return -Infinity;
  }
}
