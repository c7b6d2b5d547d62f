import { lstatSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { UserError } from '../util/errors';
import { ignoreMissingFile, tryRealPath } from './files';
import { toRelativePath } from './paths';

/**
 * Returns whether the project-relative `path`, which need not exist, is inside `root` after symbolic links are
 * resolved.
 */
export function isContainedPath(root: string, path: string): boolean {
  let existingAncestor = join(root, path);
  while (!ignoreMissingFile(() => lstatSync(existingAncestor, { throwIfNoEntry: false })))
    existingAncestor = dirname(existingAncestor);
  return resolveRelativeRealPath(root, existingAncestor) !== undefined;
}

/** Returns the real path of `file` relative to `root`; undefined if it is outside `root` or does not exist. */
export function resolveRelativeRealPath(root: string, file: string): string | undefined {
  const realPath = tryRealPath(file);
  return realPath && toRelativePath(root, realPath);
}

/**
 * Returns the paths of `file` relative to `root`: as given, then with symbolic links resolved. A link outside `root`
 * may point into it.
 */
export function listRelativePaths(root: string, file: string): string[] {
  return [toRelativePath(root, file), resolveRelativeRealPath(root, file)].filter((path) => path !== undefined);
}

/** Returns the absolute path of a project file, for reading or writing. Throws if `path` resolves outside `root`. */
export function resolveContainedPath(root: string, path: string): string {
  if (!isContainedPath(root, path))
    throw new UserError(`${path} resolves outside the project, so Dogear does not access it.`);
  return join(root, path);
}
