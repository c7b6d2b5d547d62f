import { join } from 'node:path';
import { listDirectory } from '../fs/files';
import { isToolDirectory } from '../fs/paths';
import { findGitDirectory } from './project';

/** Deep enough for the layout `~/code/host/owner/repository`. */
const MAX_DEPTH = 3;
const MAX_VISITED_DIRECTORY_COUNT = 2000;

/** Finds the checkouts below `root`, breadth first. Does not enter checkouts, hidden directories or symbolic links. */
export function findNestedRepositories(root: string): string[] {
  const repositoryRoots: string[] = [];
  const queue = [{ directory: root, depth: 0 }];
  for (const [index, { directory, depth }] of queue.entries()) {
    if (index === MAX_VISITED_DIRECTORY_COUNT) break;
    if (depth > 0 && findGitDirectory(directory)) repositoryRoots.push(directory);
    else if (depth < MAX_DEPTH)
      for (const name of listSubdirectoryNames(directory))
        queue.push({ directory: join(directory, name), depth: depth + 1 });
  }
  return repositoryRoots;
}

function listSubdirectoryNames(directory: string): string[] {
  try {
    return listDirectory(directory)
      .filter((entry) => entry.isDirectory() && !entry.name.startsWith('.') && !isToolDirectory(entry.name))
      .map(({ name }) => name);
  } catch {
    // The file inventory of `root` reports an unreadable directory.
    return [];
  }
}
