import { join } from 'node:path';
import { listDirectory, readText, tryStat } from '../fs/files';
import { isContainedPath } from '../fs/path-containment';
import { isDocPath } from '../fs/paths';
import type { FileTree } from '../model/file-tree';
import type { ProjectPathResolver } from '../projects/project-path-resolver';
import { memoize } from '../util/collections';

const MAX_FILE_BYTES = 2 << 20;

/**
 * Returns a `FileTree` of the project's files, memoized for one sync. A path in a deleted checkout is looked up under
 * `root` instead.
 */
export function createDiskFileTree(pathResolver: ProjectPathResolver, root: string): FileTree {
  const directoryExists = memoize((directory: string) => tryStat(directory) !== undefined);
  const findFile = memoize((path: string) => {
    const resolvedPath = pathResolver.resolvePath(path);
    if (!resolvedPath) return undefined;
    const checkoutRoot = directoryExists(resolvedPath.root.path) ? resolvedPath.root.path : root;
    const pathOnDisk = [resolvedPath.path, resolvedPath.path.normalize('NFD')].find((name) =>
      tryStat(join(checkoutRoot, name)),
    );
    const stats = pathOnDisk === undefined ? undefined : tryStat(join(checkoutRoot, pathOnDisk));
    if (pathOnDisk === undefined || !stats) return undefined;
    return {
      stats,
      entry: { isDirectory: stats.isDirectory(), modifiedAt: stats.mtimeMs },
      tryRead<T>(read: (file: string) => T): T | undefined {
        try {
          return isContainedPath(checkoutRoot, pathOnDisk) ? read(join(checkoutRoot, pathOnDisk)) : undefined;
        } catch {
          // If the file cannot be read, only the logged output is used.
          return undefined;
        }
      },
    };
  });
  return {
    isInProject: (path) => pathResolver.resolvePath(path) !== undefined,
    getEntry: (path) => findFile(path)?.entry,
    listNames: memoize((directory) =>
      (findFile(directory)?.tryRead(listDirectory) ?? []).map(({ name }) => name.normalize('NFC')).sort(),
    ),
    readLines: memoize((path) => {
      const file = isDocPath(path) ? findFile(path) : undefined;
      if (!file?.stats.isFile() || file.stats.size > MAX_FILE_BYTES) return undefined;
      const lines = file.tryRead(readText)?.split(/\r?\n/);
      return lines?.at(-1) === '' ? lines.slice(0, -1) : lines;
    }),
  };
}
