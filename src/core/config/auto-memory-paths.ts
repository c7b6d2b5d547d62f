import { hash } from 'node:crypto';
import { join } from 'node:path';
import { readText } from '../fs/files';
import type { AutoMemoryLayout } from '../model/client-definition';

/** Returns the memory directory of the project at `root`, relative to the client's data directory. */
export function getAutoMemoryPath(
  { projectsDirectory, toProjectSlug, slugHashLength }: AutoMemoryLayout,
  root: string,
) {
  const suffix = slugHashLength ? `-${hash('sha256', root).slice(0, slugHashLength)}` : '';
  return join(projectsDirectory, toProjectSlug(root) + suffix, 'memory');
}

/** Returns the path in the file `projectPathFile` of `slugDirectory`, or undefined if it cannot be read. */
export function readProjectPathFile(slugDirectory: string, projectPathFile: string): string | undefined {
  try {
    return readText(join(slugDirectory, projectPathFile))?.trim() || undefined;
  } catch {
    return undefined;
  }
}
