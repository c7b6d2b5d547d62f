import { createHash } from 'node:crypto';
import { basename, dirname, join, resolve } from 'node:path';
import { collectFromClients } from '../clients/definitions';
import type { AppPaths } from '../config/app-paths';
import { listDirectory, readText, tryRealPath, tryStat } from '../fs/files';
import { getBaseName, normalizePath, toRelativePath } from '../fs/paths';
import type { Project } from '../model/project';
import { UserError } from '../util/errors';

const WORKTREE_DIRECTORIES = ['.worktrees', ...collectFromClients(({ worktreeDirectory }) => worktreeDirectory)];
/**
 * Matches the directories in which clients and common tools create worktrees. Git does not list a worktree after its
 * removal.
 */
export const MANAGED_WORKTREE = new RegExp(`(?:${WORKTREE_DIRECTORIES.join('|').replaceAll('.', '\\.')})/[^/]+`);
const IN_MANAGED_WORKTREE = new RegExp(`^(.+)/${MANAGED_WORKTREE.source}`);

export function computeProjectId(mainRoot: string): string {
  return createHash('sha256').update(normalizePath(mainRoot)).digest('hex').slice(0, 16);
}

/**
 * Finds the project that contains `directory`. It reads git's files directly, because spawning git for each of many
 * directories is slow. A repository at or above the home directory holds dotfiles, so it does not contain the
 * directories below it.
 */
export function findProject(directory: string, appPaths: AppPaths): Project {
  const startDirectory = tryRealPath(resolve(directory));
  if (!startDirectory || !tryStat(startDirectory)?.isDirectory())
    throw new UserError(`${directory} is not a directory.`);
  for (let root = startDirectory; ; root = dirname(root)) {
    const checkoutGitDirectory = findGitDirectory(root);
    if (checkoutGitDirectory && (root === startDirectory || !isHomeOrAncestor(root, appPaths)))
      return readRepositoryProject(root, checkoutGitDirectory);
    if (root === dirname(root)) return createPlainProject(startDirectory);
  }
}

/** Like `findProject`, but the project's `root` is its main checkout, or for a bare repository its first worktree. */
export function findMainProject(directory: string, appPaths: AppPaths): Project {
  const project = findProject(directory, appPaths);
  const { gitDirectory, checkouts } = project;
  if (!gitDirectory || checkouts.length === 1) return project;
  const isBare = !tryStat(join(gitDirectory, 'index'));
  const root = checkouts.slice(isBare ? 1 : 0).find(findGitDirectory) ?? project.root;
  return root === project.root ? project : findProject(root, appPaths);
}

/** Like `findProject`, but `directory` may have been deleted or be on another machine. */
export function resolveProject(directory: string, appPaths: AppPaths): Project {
  if (tryStat(directory)?.isDirectory()) return findProject(directory, appPaths);
  const path = normalizePath(directory);
  const repository = IN_MANAGED_WORKTREE.exec(path)?.[1];
  return repository ? resolveProject(repository, appPaths) : { ...createPlainProject(path), name: getBaseName(path) };
}

export function isHomeOrAncestor(directory: string, { home }: AppPaths): boolean {
  return toRelativePath(directory, tryRealPath(home) ?? home) !== undefined;
}

/** Returns whether `project` is the home directory or an ancestor of it, and therefore not a real project. */
export function containsHomeDirectory({ root }: Project, appPaths: AppPaths): boolean {
  return isHomeOrAncestor(root, appPaths);
}

/** Creates a non-git project for `root`, which need not exist. */
export function createPlainProject(root: string): Project {
  const name = basename(root) || root;
  return { id: computeProjectId(root), name, root, mainRoot: root, checkouts: [root], gitDirectory: undefined };
}

/** Returns the git directory if `directory` is the root of a checkout, otherwise undefined. */
export function findGitDirectory(directory: string): string | undefined {
  const dotGit = join(directory, '.git');
  const stats = tryStat(dotGit);
  if (!stats) return undefined;
  const pointer = stats.isFile() ? /^gitdir: (.+)/.exec(readText(dotGit) ?? '')?.[1] : '.git';
  const gitDirectory = pointer && tryRealPath(resolve(directory, pointer));
  return gitDirectory && tryStat(join(gitDirectory, 'HEAD')) ? gitDirectory : undefined;
}

function readRepositoryProject(root: string, checkoutGitDirectory: string): Project {
  const gitDirectory = readPointerFile(join(checkoutGitDirectory, 'commondir')) ?? checkoutGitDirectory;
  const mainRoot = gitDirectory === checkoutGitDirectory ? root : getMainRoot(gitDirectory);
  const worktrees = listDirectory(join(gitDirectory, 'worktrees')).flatMap((entry) => {
    const dotGit = readPointerFile(join(gitDirectory, 'worktrees', entry.name, 'gitdir'));
    return dotGit ? [dirname(dotGit)] : [];
  });
  const name = basename(mainRoot).replace(/(?<=.)\.git$/, '');
  return {
    ...createPlainProject(mainRoot),
    name,
    root,
    checkouts: [...new Set([mainRoot, root, ...worktrees])],
    gitDirectory,
  };
}

/** In the `.bare` layout, the parent of a bare `gitDirectory` has a `.git` file that points to it. */
function getMainRoot(gitDirectory: string): string {
  const parent = dirname(gitDirectory);
  const isParentRoot = ['.git', '.bare'].includes(basename(gitDirectory)) || findGitDirectory(parent) === gitDirectory;
  return isParentRoot ? parent : gitDirectory;
}

/** Returns the path stored in one of git's single-line pointer files. */
function readPointerFile(file: string): string | undefined {
  const line = readText(file)?.trim();
  if (!line) return undefined;
  const path = resolve(dirname(file), line);
  return tryRealPath(path) ?? path;
}
