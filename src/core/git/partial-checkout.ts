import { runGit } from './git';

/** Lists the tracked files that a sparse checkout omits from the work tree at `root`, in NFC. */
export function listSparsePaths(root: string): Set<string> {
  const entries = runGit(root, ['ls-files', '-z', '-t'])?.split('\0') ?? [];
  return new Set(entries.flatMap((entry) => (entry.startsWith('S') ? entry.slice(2).normalize('NFC') : [])));
}

export function isShallowClone(root: string): boolean {
  return runGit(root, ['rev-parse', '--is-shallow-repository'])?.trim() === 'true';
}
