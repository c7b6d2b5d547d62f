import { join } from 'node:path';
import { tryStat } from '../fs/files';
import { listAncestorDirectories } from '../fs/paths';
import { findIgnoredPaths, findIgnoreRulesProblem, runGit } from '../git/git';
import type { Project } from '../model/project';
import { UserError } from '../util/errors';

/** Throws unless git can tell which files of `project` are ignored. Must precede serving or exporting its content. */
export function assertIgnoreRulesKnown({ root, name, gitDirectory }: Project): void {
  // A `.git` that points to a missing directory leaves `gitDirectory` undefined.
  const problem = gitDirectory || tryStat(join(root, '.git'))?.isFile() ? findIgnoreRulesProblem(root) : undefined;
  if (problem === undefined) return;
  throw new UserError(
    `Git cannot tell which files of ${name} are ignored, so Dogear shares nothing from it: ${problem}. ` +
      'Check that `git status` works there.',
  );
}

/** Lists the ignored files on disk; undefined if git fails. A wholly ignored directory is one entry with a final slash. */
export function tryListIgnoredPaths({ root, gitDirectory }: Project): string[] | undefined {
  if (!gitDirectory) return [];
  const output = runGit(root, ['ls-files', '-z', '--others', '--ignored', '--directory', '--exclude-standard']);
  return output?.normalize('NFC').split('\0').slice(0, -1);
}

export function listIgnoredPaths(project: Project): string[] {
  const ignoredPaths = tryListIgnoredPaths(project);
  if (!ignoredPaths) throw new UserError(`Git cannot list the ignored files of ${project.name}.`);
  return ignoredPaths;
}

/** Returns the `paths` that no longer exist and that git would ignore. A path that git cannot classify is included. */
export function selectDeletedIgnoredPaths({ root, gitDirectory }: Project, paths: string[]): string[] {
  const deletedPaths = gitDirectory ? paths.filter((path) => !tryStat(join(root, path))) : [];
  return deletedPaths.length > 0 ? [...(findIgnoredPaths(root, deletedPaths) ?? deletedPaths)] : [];
}

/** Returns a predicate for paths at or below one of `ignoredPaths`, which may be a symbolic link to a directory. */
export function createIgnoredPathMatcher(ignoredPaths: string[]): (path: string) => boolean {
  const pathSet = new Set(ignoredPaths.map((path) => path.replace(/\/$/, '')));
  return (path) => pathSet.has(path) || listAncestorDirectories(path).some((directory) => pathSet.has(directory));
}
