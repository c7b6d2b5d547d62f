import { join, posix } from 'node:path';
import { getFileVersion, tryStat } from '../fs/files';
import { isMarkdownPath } from '../fs/paths';
import type { FileTree } from '../model/file-tree';
import type { Project } from '../model/project';
import { findGitDirectory } from '../projects/project';
import type { ProjectPathResolver } from '../projects/project-path-resolver';

const MAX_DEPENDENCY_COUNT = 200;

/**
 * The docs and directories on which the reading of a log depends: the modification time of each absolute path, or null
 * if it was missing.
 */
export type FileDependencies = Map<string, number | null>;

/** Records what a parser looks up in `files` while it reads one log. */
export class FileLookups implements FileTree {
  /** Whether the parser has looked up anything since `startStep`. */
  hasLookups = false;
  /** The paths whose content the parser has requested since `startStep`. */
  readonly contentPaths = new Set<string>();

  constructor(
    private readonly files: FileTree,
    readonly dependencies: FileDependencies = new Map(),
  ) {}

  startStep(): void {
    if (this.hasLookups) this.contentPaths.clear();
    this.hasLookups = false;
  }

  readonly isInProject: FileTree['isInProject'] = (path) => this.files.isInProject(path);

  readonly getEntry: FileTree['getEntry'] = (path) => {
    this.hasLookups = true;
    const entry = this.files.getEntry(path);
    if (!entry && (isMarkdownPath(path) || posix.extname(path) === '')) this.addDependency(path);
    return entry;
  };

  readonly listNames: FileTree['listNames'] = (directory) => {
    this.addDependency(directory);
    return this.files.listNames(directory);
  };

  readonly readLines: FileTree['readLines'] = (path) => {
    if (isMarkdownPath(path)) this.addDependency(path);
    this.contentPaths.add(path);
    this.hasLookups = true;
    return this.files.readLines(path);
  };

  private addDependency(path: string): void {
    this.hasLookups = true;
    if (this.dependencies.size >= MAX_DEPENDENCY_COUNT || this.dependencies.has(path) || !this.files.isInProject(path))
      return;
    const entry = this.files.getEntry(path);
    // Any other missing path may be a word of a prompt or a command, which must not be cached.
    if (entry || isMarkdownPath(path)) this.dependencies.set(path, entry?.modifiedAt ?? null);
    else if (posix.dirname(path) !== path) this.addDependency(posix.dirname(path));
  }
}

/**
 * Returns whether reading a log again could find more events. Docs are edited often, so a modified path is considered
 * only if `hasCheckoutChanged`; a path that was missing is always considered.
 */
export function hasChangedDependency(
  dependencies: FileDependencies,
  files: FileTree,
  hasCheckoutChanged: boolean,
): boolean {
  for (const [path, modifiedAt] of dependencies) {
    const entry = modifiedAt === null || hasCheckoutChanged ? files.getEntry(path) : undefined;
    if (entry && entry.modifiedAt !== modifiedAt) return true;
  }
  return false;
}

/** Lists the files that git writes when it switches, merges, resets or clones in any checkout of `project`. */
export const listCheckoutStateFiles = ({ checkouts }: Project): string[] =>
  checkouts
    .flatMap((checkout) => findGitDirectory(checkout) ?? [])
    .flatMap((gitDirectory) => ['HEAD', 'ORIG_HEAD'].map((name) => join(gitDirectory, name)));

export const getCheckoutVersion = (project: Project): string =>
  listCheckoutStateFiles(project)
    .flatMap((file) => tryStat(file) ?? [])
    .map(getFileVersion)
    .join();

/** Lists the paths that were missing when `dependencies` were recorded, each also as a path below `root`. */
export function listMissingDependencies(
  dependencies: FileDependencies | undefined,
  pathResolver: ProjectPathResolver,
  root: string,
): string[] {
  return [...(dependencies ?? [])].flatMap(([path, modifiedAt]) =>
    modifiedAt === null ? [path, join(root, pathResolver.resolvePath(path)?.path ?? '')] : [],
  );
}
