import { join } from 'node:path';
import { readText, tryStat } from '../../fs/files';
import { isContainedPath } from '../../fs/path-containment';

const MAX_FILE_BYTES = 1 << 20;

/** Reads the project-relative `path`. Returns undefined if it is not a regular file of the project, or is too large. */
export function readProjectFile(root: string, path: string): string | undefined {
  const stats = tryStat(join(root, path));
  return stats?.isFile() && stats.size <= MAX_FILE_BYTES && isContainedPath(root, path)
    ? readText(join(root, path))
    : undefined;
}
