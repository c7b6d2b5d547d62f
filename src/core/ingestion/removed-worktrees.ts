import { posix } from 'node:path';
import type { LogOrigin } from '../clients/shared/session-storage';
import { tryStat } from '../fs/files';
import { getBaseName, normalizePath } from '../fs/paths';
import { runGit } from '../git/git';
import type { Project } from '../model/project';
import { memoize } from '../util/collections';

const COMMON_BRANCH_NAMES = /^(main|master|trunk|dev|develop|HEAD)$/;
/** A worktree's branch is usually deleted with it, but its name remains in a remote ref or a merge message. */
const BRANCH_SOURCES = [
  { command: 'for-each-ref --format=%(refname)', namePattern: /^refs\/(?:heads|remotes\/[^/]+)\/(.+)/ },
  { command: 'log --walk-reflogs --format=%gs -n 500', namePattern: /^merge (\S+): / },
  { command: 'log --format=%s -n 500', namePattern: /^Merge (?:branch '|pull request #\d+ from [^/]+\/)([^'\s]+)/ },
];

/**
 * Finds the worktrees of `project` that were removed before Dogear recorded them. Git no longer lists them, so they are
 * inferred from `origins`: either `mainCheckout` is a checkout of the project, or the origin has a branch or commit of
 * the project and the deleted directory is named after the branch or the project.
 */
export function findRemovedWorktrees(project: Project, origins: LogOrigin[]): string[] {
  if (!project.gitDirectory) return [];
  const queryGit = memoize((command: string) => runGit(project.root, command.split(' '))?.split('\n'));
  const listBranches = memoize(
    (source: (typeof BRANCH_SOURCES)[number]) =>
      new Set(queryGit(source.command)?.flatMap((line) => source.namePattern.exec(line)?.[1] ?? [])),
  );
  const isProjectBranch = (name = '') =>
    name !== '' && !COMMON_BRANCH_NAMES.test(name) && BRANCH_SOURCES.some((source) => listBranches(source).has(name));
  const isProjectCommit = (hash = '') => /^[\da-f]{40,64}$/.test(hash) && queryGit(`cat-file -e ${hash}`) !== undefined;
  const checkouts = project.checkouts.map(normalizePath);
  const listMissingDirectories = memoize((path: string): string[] => {
    const parent = posix.dirname(path);
    return parent === path || path.startsWith('//') || tryStat(path) ? [] : [...listMissingDirectories(parent), path];
  });

  const worktreeRoots = origins.flatMap(({ cwd, branch, commit, mainCheckout }) => {
    const missingDirectories = listMissingDirectories(cwd);
    if (missingDirectories.length > 0 && mainCheckout && checkouts.includes(mainCheckout)) return [cwd];
    const containsProjectName = cwd.includes(`/${project.name}`);
    const hasMatchingName = (directory: string) =>
      getBaseName(directory) === getBaseName(branch ?? '') || getBaseName(directory).startsWith(project.name);
    const root = containsProjectName ? missingDirectories.findLast(hasMatchingName) : undefined;
    if (!root) return [];
    const isConfirmed =
      isProjectBranch(branch) ||
      isProjectBranch(getBaseName(root)) ||
      (/worktrees/.test(root) && isProjectCommit(commit));
    return isConfirmed ? [root] : [];
  });
  return [...new Set(worktreeRoots)];
}
