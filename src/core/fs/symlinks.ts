import { posix } from 'node:path';
import { memoize } from '../util/collections';
import { tryRealPath } from './files';
import { normalizePath } from './paths';

/**
 * Returns a memoized function that resolves symbolic links in the longest existing prefix of a normalised path. A
 * network path is returned unchanged, because accessing it would open a connection.
 */
export function createSymlinkResolver(): (path: string) => string {
  const resolveSymlinks = memoize((path: string): string => {
    const parent = posix.dirname(path);
    if (parent === path || parent === '.' || path.startsWith('//')) return path;
    const realPath = tryRealPath(path);
    return realPath ? normalizePath(realPath) : posix.join(resolveSymlinks(parent), posix.basename(path));
  });
  return resolveSymlinks;
}
