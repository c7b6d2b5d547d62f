import { join } from 'node:path';
import type { ProjectSettings } from '../config/project-settings';
import { hasClientRole } from '../docs/client-roles';
import { selectDocs } from '../docs/scope';
import { tryRealPath, tryStat } from '../fs/files';
import { getBaseName, toRelativePath } from '../fs/paths';
import { findIgnoredPaths } from '../git/git';
import { applyRenames, listDocRenames } from '../git/renames';
import type { Project } from '../model/project';

/**
 * Returns the number of distinct docs in `paths`. Queries git only for these paths, because listing a large repository
 * is too slow.
 */
export function countDocs(
  paths: string[],
  project: Project,
  settings: ProjectSettings,
  cacheDirectory: string,
): number {
  const { root, gitDirectory } = project;
  const exists = (path: string) => tryStat(join(root, path)) !== undefined;
  const renames = gitDirectory && !paths.every(exists) ? listDocRenames(root, paths, Infinity, cacheDirectory) : [];
  const currentPaths = paths.flatMap((path) =>
    exists(path) ? (resolveListedPath(root, path) ?? []) : applyRenames(path, renames),
  );

  const docs = selectDocs(currentPaths, settings);
  const ignoreCandidates = [...docs].filter((path) => exists(path) && !hasClientRole(path));
  if (gitDirectory && ignoreCandidates.length > 0) {
    for (const path of findIgnoredPaths(root, ignoreCandidates) ?? []) docs.delete(path);
  }
  return docs.size;
}

/**
 * Resolves symbolic links in the parent directories of `path`: git lists a link to a file as a separate file, but
 * nothing below a link to a directory.
 */
function resolveListedPath(root: string, path: string): string | undefined {
  const directory = tryRealPath(join(root, path, '..'));
  return directory && toRelativePath(root, join(directory, getBaseName(path)));
}
