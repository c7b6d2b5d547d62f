import { join } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import { isExcluded } from '../config/user-settings';
import { areConversationsEnabled } from '../conversations/consent';
import { createMarkerFile } from '../fs/cache-file';
import { tryStat } from '../fs/files';
import type { Project } from '../model/project';
import { findGitDirectory, findMainProject } from '../projects/project';
import { getTombstoneModifiedTime } from '../storage/erasure';
import { compareText } from '../util/collections';
import { formatErrorMessage, UserError, type SkippedInput } from '../util/errors';
import { DAY_MS } from '../util/time';
import type { Engine } from './engine';
import { ProjectState } from './services/project-state';
import { SyncLedger, type SyncOutcome } from './services/sync-ledger';

export interface SyncReport {
  projects: { name: string; path: string; logs: number }[];
  skipped: SkippedInput[];
  /** A message for each project whose events could not be stored. */
  failures: string[];
}

/** Stores the events of the project that contains `directory`. */
export async function syncProject(engine: Engine, directory: string): Promise<SyncReport> {
  const projectState = engine.openProject(directory);
  const { skipped, logCount } = await storeProjectEvents(projectState);
  const failures = await importConversations(engine);
  return {
    projects: [summarizeProject(projectState.project, logCount)],
    skipped: [...engine.settings.skipped, ...skipped, ...engine.catalog.listSkippedInputs()],
    failures,
  };
}

/** Stores the events of every project that an agent worked in, sequentially. */
export async function syncAllProjects(engine: Engine): Promise<SyncReport> {
  engine.catalog.invalidate();
  const projects = engine.listKnownProjects().flatMap(({ project, logs }) => (logs.length > 0 ? project : []));
  projects.sort((a, b) => compareText(a.mainRoot, b.mainRoot));
  const report: SyncReport = {
    projects: [],
    skipped: [...engine.settings.skipped, ...engine.catalog.listSkippedInputs()],
    failures: [],
  };
  const ledger = new SyncLedger(engine);
  for (const [index, project] of projects.entries()) {
    try {
      const outcome =
        (await ledger.findCurrentOutcome(project)) ?? (await syncAndRecordProject(engine, project, ledger));
      report.projects.push(summarizeProject(project, outcome.logCount));
      report.skipped.push(...outcome.skipped);
      // A repository may be known only from a session that started outside it. The loop also visits the
      // projects appended here.
      const nestedProjects = listAccessedNestedProjects(engine, outcome);
      projects.push(...nestedProjects.filter((nestedProject) => !projects.some(({ id }) => id === nestedProject.id)));
    } catch (error) {
      report.failures.push(`${project.name}: ${formatErrorMessage(error)}`);
    }
    engine.emit({ kind: 'progress', task: 'Keeping evidence', done: index + 1, total: projects.length });
    // Yield to the event loop between projects, so that other calls can run.
    await setImmediate();
  }
  ledger.save();
  report.failures.push(...(await importConversations(engine)));
  return report;
}

function listAccessedNestedProjects(
  { appPaths, settings }: Engine,
  { nestedRepositories, latestLogTime }: SyncOutcome,
): Project[] {
  const nestedProjects = nestedRepositories.filter(findGitDirectory).map((root) => findMainProject(root, appPaths));
  return [...new Map(nestedProjects.map((project) => [project.id, project])).values()].filter(({ id, mainRoot }) => {
    const erasedAt = getTombstoneModifiedTime(appPaths, id);
    return !isExcluded(settings, mainRoot) && latestLogTime > erasedAt;
  });
}

/** Runs `syncAllProjects`, unless any window has run it in the last day. */
export async function syncAllProjectsDaily(engine: Engine): Promise<SyncReport | undefined> {
  const lastRunCache = createMarkerFile<number>(join(engine.appPaths.cacheDirectory, 'last-sync'));
  if (Math.abs(engine.now() - (lastRunCache.load() ?? -Infinity)) < DAY_MS) return undefined;
  lastRunCache.save(engine.now());
  return syncAllProjects(engine);
}

const summarizeProject = ({ name, mainRoot }: Project, logCount: number) => ({ name, path: mainRoot, logs: logCount });

async function syncAndRecordProject(engine: Engine, project: Project, ledger: SyncLedger): Promise<SyncOutcome> {
  const startTime = Date.now();
  // Bypasses `engine.openProject`, which would retain every project's events in memory for the engine's lifetime.
  const projectState = new ProjectState(engine, project);
  const outcome = await storeProjectEvents(projectState);
  projectState.saveCaches();
  await ledger.recordOutcome(projectState, outcome, startTime);
  return outcome;
}

async function storeProjectEvents(projectState: ProjectState): Promise<SyncOutcome> {
  // Verdicts must be stored while the logs exist.
  if (tryStat(projectState.project.root)) await projectState.evaluateDirectives();
  const { logs, skipped, storageFailure, nestedRepositories } = await projectState.storeEvents();
  if (storageFailure) throw new UserError(storageFailure);
  const latestLogTime = logs.reduce((time, { modifiedAt }) => Math.max(time, modifiedAt), -Infinity);
  return { logCount: logs.length, latestLogTime, nestedRepositories: [...nestedRepositories], skipped };
}

/** Imports the conversations of all projects, if they are enabled. Returns the failure messages. */
async function importConversations(engine: Engine): Promise<string[]> {
  try {
    if (!areConversationsEnabled(engine.appPaths)) return [];
    const { getConversationIndex } = await import('./services/conversation-index');
    await getConversationIndex(engine).withStoredConversations(() => {});
    return [];
  } catch (error) {
    return [`Conversations: ${formatErrorMessage(error)}`];
  }
}
