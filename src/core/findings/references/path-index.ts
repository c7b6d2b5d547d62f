import { extname } from 'node:path';
import type { DocSet } from '../../docs/doc-set';
import { listAncestorDirectories } from '../../fs/paths';
import { memoizeWeak } from '../../util/collections';

function getNameKey(path: string): string {
  const start = path.lastIndexOf('/') + 1;
  const end = path.indexOf('.', start + 1);
  return path.slice(start, end < 0 ? undefined : end);
}

/** Finds the files and directories of a project by the end of their paths. */
export class PathIndex {
  static readonly getOrCreate = memoizeWeak((docSet: DocSet) => new PathIndex(docSet.resolver));

  private cachedPathsByName: Map<string, string[]> | undefined;
  private cachedPathsWithSpace: string[] | undefined;
  private cachedFilesByExtension: Map<string, string[]> | undefined;

  private constructor(private readonly resolver: DocSet['resolver']) {}

  has(path: string): boolean {
    return this.resolver.files.has(path) || this.isDirectory(path);
  }

  isDirectory(path: string): boolean {
    return this.resolver.directories.has(path);
  }

  /** Whether `path` is under a submodule or a symbolic link, which git lists as a file. */
  isUnderUnlistedDirectory(path: string): boolean {
    return listAncestorDirectories(path).some((directory) => this.resolver.files.has(directory));
  }

  /** Lists the paths whose base name equals that of `path` up to the first dot. */
  listSimilarlyNamed(path: string): string[] {
    this.cachedPathsByName ??= Map.groupBy([...this.resolver.files.keys(), ...this.resolver.directories], getNameKey);
    return this.cachedPathsByName.get(getNameKey(path)) ?? [];
  }

  /** Whether a file in or below `directory` has the extension of `path`. */
  hasFileOfType(path: string, directory = ''): boolean {
    this.cachedFilesByExtension ??= Map.groupBy(this.resolver.files.keys(), (file) => extname(file));
    const files = this.cachedFilesByExtension.get(extname(path)) ?? [];
    return files.some((file) => directory === '' || file.startsWith(`${directory}/`));
  }

  /** Whether a path ends with `suffix` after a space, which prose does not distinguish from the start of a path. */
  hasPathWithSpace(suffix: string): boolean {
    this.cachedPathsWithSpace ??= [...this.resolver.files.keys()].filter((path) => path.includes(' '));
    return this.cachedPathsWithSpace.some((path) => path.endsWith(` ${suffix}`));
  }

  /** Lists the paths that end with the segments of `suffix`, optionally followed by an extension. */
  listBySuffix(suffix: string): string[] {
    return this.listSimilarlyNamed(suffix).filter(
      (path) =>
        path.includes(suffix) &&
        [path, path.replace(/\.\w+$/, '')].some((candidate) => `/${candidate}`.endsWith(`/${suffix}`)),
    );
  }
}
