import { join } from 'node:path';
import { getProjectCacheDirectory } from '../config/app-paths';
import { createCacheFile } from '../fs/cache-file';
import { getFileVersion, tryStat } from '../fs/files';
import type { Project } from '../model/project';
import { computeProjectId } from '../projects/project';
import { ErasureGuard } from '../storage/erasure';
import { DAY_MS } from '../util/time';
import type { ProjectGraphHost } from './graph';
import type { DetectedStack } from './stack';

interface CachedStack {
  stack: DetectedStack;
  /** The version of each path that `stack` depends on. */
  inputVersions: Map<string, string | undefined>;
}

/** Returns the current stack of `project`. Its files are listed and parsed again only if one of the inputs changed. */
export async function readCurrentStack(
  { appPaths, settings }: ProjectGraphHost,
  project: Project,
): Promise<DetectedStack> {
  // The day is in the key for inputs that are not tracked, such as the user's global ignore rules.
  const cacheFile = createCacheFile<CachedStack>(
    join(getProjectCacheDirectory(appPaths, project.id), `stack-${computeProjectId(project.root)}`),
    JSON.stringify([settings.exclude, Math.floor(Date.now() / DAY_MS)]),
  );
  const cached = cacheFile.load();
  if (cached?.inputVersions.entries().every(([path, version]) => readVersion(path) === version)) return cached.stack;

  const erasureGuard = new ErasureGuard(appPaths, project.id);
  const { detectStack } = await import('./stack');
  const inputVersions: CachedStack['inputVersions'] = new Map();
  const stack = detectStack(project, appPaths, settings, (path) => inputVersions.set(path, readVersion(path)));
  // Without inputs, the project was not examined.
  if (inputVersions.size > 0 && !erasureGuard.wasErased()) cacheFile.save({ stack, inputVersions });
  return stack;
}

function readVersion(path: string): string | undefined {
  const stats = tryStat(path);
  return stats && getFileVersion(stats);
}
