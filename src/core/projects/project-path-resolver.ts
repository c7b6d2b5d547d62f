import { posix } from 'node:path';
import { matchesExclusion } from '../config/exclusion-patterns';
import { tryStat } from '../fs/files';
import { areOverlappingPaths, getRelativePath, listAncestorDirectories, normalizePath } from '../fs/paths';
import { createSymlinkResolver } from '../fs/symlinks';
import type { Project, ProjectAlias } from '../model/project';
import { memoize } from '../util/collections';
import { findGitDirectory, MANAGED_WORKTREE } from './project';

const WORKTREE_PREFIX = new RegExp(`^${MANAGED_WORKTREE.source}/?`);

/** A project-relative path, and the checkout or previous location that contains it. */
export interface ResolvedPath {
  path: string;
  root: ProjectAlias;
}

/**
 * `overlapping`: the session started in a directory above the project or in a nested repository, so only the tasks that
 * access the project are counted.
 */
export type SessionRelation = 'inside' | 'overlapping';

/** Resolves absolute paths against all current and previous root directories of one project. */
export class ProjectPathResolver {
  /** The nested repositories in which `resolvePath` has encountered a path, and those of `addExternalPath`. */
  readonly nestedRepositories = new Set<string>();
  readonly roots: ProjectAlias[];

  constructor(
    project: Project,
    aliases: ProjectAlias[],
    private readonly excludedDirectories: string[],
  ) {
    const isValidAlias = ({ path, until }: ProjectAlias) => until !== undefined || !tryStat(path);
    const toCheckoutRoot = (path: string) =>
      aliases.find((alias) => alias.until === undefined && alias.path === normalizePath(path)) ?? { path };
    this.roots = [...project.checkouts.map(toCheckoutRoot), ...aliases.filter(isValidAlias)]
      .flatMap((root) => listPathVariants(normalizePath(root.path)).map((path) => ({ ...root, path })))
      .sort((a, b) => b.path.length - a.path.length);
  }

  /**
   * Resolves an absolute, normalised `path`. Returns undefined if it is outside the project, in a submodule, or
   * excluded.
   */
  readonly resolvePath = memoize((path: string): ResolvedPath | undefined => {
    if (matchesExclusion(this.excludedDirectories, path)) return undefined;
    const root = this.roots.find((root) => getRelativePath(root.path, path) !== undefined);
    if (!root) {
      const realPath = this.resolveSymlinks(path);
      return realPath === path ? undefined : this.resolvePath(realPath);
    }
    const relativePath = getRelativePath(root.path, path) ?? '';
    if (WORKTREE_PREFIX.test(relativePath)) return { root, path: relativePath.replace(WORKTREE_PREFIX, '') };
    const isNestedRepository = (directory: string) => directory !== '' && this.isCheckout(`${root.path}/${directory}`);
    const nestedRepository = [relativePath, ...listAncestorDirectories(relativePath)].find(isNestedRepository);
    if (nestedRepository === undefined) return { root, path: relativePath };
    this.nestedRepositories.add(posix.join(root.path, nestedRepository));
    return undefined;
  });

  /** Returns how a session that started in `cwd` relates to the project. */
  readonly getRelation = memoize((cwd: string): SessionRelation | undefined => {
    if (this.resolvePath(cwd)) return 'inside';
    const realPath = this.resolveSymlinks(cwd);
    return this.roots.some(({ path }) => areOverlappingPaths(realPath, path)) ? 'overlapping' : undefined;
  });

  /** Adds the repository that contains `path`, which is outside the project, unless it also contains the project. */
  addExternalPath(path: string): void {
    if (matchesExclusion(this.excludedDirectories, path) || path.startsWith('//')) return;
    const directories = listAncestorDirectories(this.resolveSymlinks(path)).filter(
      (directory) => !this.roots.some((root) => areOverlappingPaths(directory, root.path)),
    );
    const repository = directories.find((directory) => directory !== '' && this.isCheckout(directory));
    if (repository) this.nestedRepositories.add(repository);
  }

  private readonly isCheckout = memoize((directory: string) => findGitDirectory(directory) !== undefined);

  private readonly resolveSymlinks = createSymlinkResolver();
}

/** The WSL path /mnt/c/x is C:/x for a client on Windows, and /c/x in Git Bash. */
function listPathVariants(path: string): string[] {
  const windowsPath = path.replace(/^\/mnt\/([a-z])\//, (_, drive: string) => `${drive.toUpperCase()}:/`);
  const gitBashPath = windowsPath.replace(/^([A-Z]):/, (_, drive: string) => `/${drive.toLowerCase()}`);
  return [...new Set([path, windowsPath, gitBashPath])];
}
