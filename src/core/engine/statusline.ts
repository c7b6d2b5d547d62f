import { join } from 'node:path';
import { claudeAdapter } from '../clients/claude/adapter';
import { getProjectCacheDirectory, type AppPaths } from '../config/app-paths';
import { readProjectSettings } from '../config/project-settings';
import { isExcluded, isProjectExcluded, readUserSettings } from '../config/user-settings';
import { selectDocs } from '../docs/scope';
import { createCacheFile } from '../fs/cache-file';
import { tryStat } from '../fs/files';
import { normalizePath } from '../fs/paths';
import { createDiskFileTree } from '../ingestion/disk-file-tree';
import { findProject } from '../projects/project';
import { updateSessionReads, type SessionReadState, type StatusLineSession } from '../statusline/session-reads';
import { ErasureGuard } from '../storage/erasure';
import { createProjectPathResolver } from '../storage/project-registry';

const MAX_CACHED_SESSION_COUNT = 16;

interface SessionCacheEntry extends SessionReadState {
  /** The last count, and a key derived from all of its inputs. */
  cachedCount?: { cacheKey: string; docCount: number };
}

/**
 * Counts the docs consulted in one Claude Code session. Returns `undefined` in an excluded project.
 * It runs on every status line update, so it creates no engine, reads only the logs of `session`, and stores no events.
 */
export async function countConsultedDocs(appPaths: AppPaths, session: StatusLineSession): Promise<number | undefined> {
  const userSettings = readUserSettings(appPaths);
  const project = findProject(session.cwd, appPaths);
  if (isExcluded(userSettings, session.cwd) || isProjectExcluded(userSettings, project)) return undefined;
  const settings = readProjectSettings(project, appPaths, userSettings);
  const erasureGuard = new ErasureGuard(appPaths, project.id);
  const erasureCutoff = erasureGuard.cutoff;
  const cacheDirectory = getProjectCacheDirectory(appPaths, project.id);
  const cache = createCacheFile<Map<string, SessionCacheEntry>>(
    join(cacheDirectory, 'statusline'),
    [claudeAdapter.parserVersion, erasureCutoff, ...userSettings.exclude].join(),
  );
  const sessions = cache.load() ?? new Map<string, SessionCacheEntry>();
  const state: SessionCacheEntry = sessions.get(session.id) ?? { cursors: new Map(), reads: new Map() };

  const pathResolver = createProjectPathResolver(project, appPaths, userSettings.exclude);
  const readOptions = {
    pathResolver,
    files: createDiskFileTree(pathResolver, project.root),
    home: normalizePath(appPaths.home),
  };
  const normalizedSession = { ...session, cwd: normalizePath(session.cwd) };
  let hasChanged = await updateSessionReads(
    normalizedSession,
    state,
    { ...readOptions, adapter: claudeAdapter, shouldStorePromptHashes: false },
    erasureCutoff,
  );

  const paths = [...selectDocs([...new Set([...state.reads.values()].flat())], settings)];
  const statProjectFile = (path: string) => tryStat(join(project.root, path));
  const cacheKey = JSON.stringify([
    statProjectFile('.gitignore')?.mtimeMs,
    paths.map((path) => [path, !statProjectFile(path)]),
  ]);
  if (state.cachedCount?.cacheKey !== cacheKey) {
    const { countDocs } = await import('../statusline/count-docs');
    state.cachedCount = { cacheKey, docCount: countDocs(paths, project, settings, cacheDirectory) };
    hasChanged = true;
  }
  if (hasChanged && !erasureGuard.wasErased()) {
    sessions.delete(session.id);
    cache.save(new Map([...sessions.set(session.id, state)].slice(-MAX_CACHED_SESSION_COUNT)));
    erasureGuard.purgeIfErased();
  }
  return state.cachedCount.docCount;
}
