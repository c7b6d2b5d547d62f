import { join } from 'node:path';
import { tryStat } from '../fs/files';
import { getBaseName } from '../fs/paths';
import { runGit } from '../git/git';
import type { Project } from '../model/project';
import type { MemoryEntry } from '../search/entries/entry';
import { memoize } from '../util/collections';

/** A relative path with an extension. Excludes globs, URLs and dotfiles, which git often ignores. */
const PLAIN_PATH_PATTERN = /^(?:[\w@][\w.@-]*\/)*\w[\w.-]*\.[a-z]\w*$/i;

/**
 * Returns a function that lists the `files` of an entry that its project does not contain. A path may be any suffix of
 * the file's path. Nothing is listed for a project whose files git cannot list.
 */
export function createMissingFileFinder(openProject: Project | undefined): (entry: MemoryEntry) => string[] {
  const getGitFilesByName = memoize((root: string) => {
    const rows = runGit(root, ['ls-files', '-z', '-t', '--cached', '--others', '--exclude-standard'])?.split('\0');
    const files = rows?.map((row) => ({ path: row.slice(2), isSparse: row.startsWith('S') }));
    return files && Map.groupBy(files, ({ path }) => getBaseName(path));
  });
  const isMissing = (root: string, path: string) => {
    if (tryStat(join(root, path))) return false;
    const filesByName = getGitFilesByName(root);
    if (!filesByName) return false;
    return !filesByName
      .get(getBaseName(path))
      ?.some((file) => `/${file.path}`.endsWith(`/${path}`) && (file.isSparse || tryStat(join(root, file.path))));
  };
  return ({ source, projectRoot, files }) => {
    if (!projectRoot || files.length === 0 || !tryStat(projectRoot)) return [];
    const roots = projectRoot === openProject?.mainRoot ? [openProject.root, projectRoot] : [projectRoot];
    // Only an observation declares its files. A path in a note's prose must start with a directory of the project.
    const isProjectPath = (path: string) =>
      source === 'observations' ||
      (source === 'auto-memory' && path.includes('/') && tryStat(join(projectRoot, path.split('/')[0]!)));
    return files.filter(
      (path) => PLAIN_PATH_PATTERN.test(path) && isProjectPath(path) && roots.every((root) => isMissing(root, path)),
    );
  };
}
