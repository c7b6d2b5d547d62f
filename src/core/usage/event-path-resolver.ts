import { join } from 'node:path';
import type { ProjectSettings } from '../config/project-settings';
import type { DocSet } from '../docs/doc-set';
import { computeDocSurplusByDirectory, isGeneratedDocFile } from '../docs/doc-surplus';
import { selectDocs } from '../docs/scope';
import { tryRealPath } from '../fs/files';
import { getParentDirectory, isDocPath, listAncestorDirectories, toRelativePath } from '../fs/paths';
import { indexRenamesByDirectory, indexRenamesBySource, type FileRename } from '../git/renames';
import { memoize } from '../util/collections';

/**
 * Resolves the paths of stored events against the current docs and settings. Events are stored for all paths, so a
 * scope change applies retroactively.
 */
export class EventPathResolver {
  private readonly docsByPath = new Map<string, string>();
  private readonly scanTargets = new Set<string>();
  private readonly formerDocDirectories = new Set<string>();
  private readonly renameIndexesBySource: Map<string, number[]>;
  private classifiedPathCount = 0;
  private docSurplus: Map<string, number> | undefined;

  constructor(
    private readonly root: string,
    private readonly docSet: DocSet,
    private readonly settings: ProjectSettings,
    private readonly allRenames: FileRename[],
    private readonly wasCountedDoc: (path: string) => boolean,
  ) {
    this.renameIndexesBySource = indexRenamesBySource(allRenames);
    this.classifyPaths([...docSet.docs.keys(), ...allRenames.map(({ to }) => to)]);
  }

  /**
   * Classifies the entries appended to `paths` since the last call. Returns `false` if earlier classifications are now
   * invalid.
   */
  addPaths(paths: string[]): boolean {
    const { size } = this.formerDocDirectories;
    if (paths.length > this.classifiedPathCount) this.classifyPaths(paths.slice(this.classifiedPathCount));
    this.classifiedPathCount = paths.length;
    return this.formerDocDirectories.size === size;
  }

  wasRenamed(path: string): boolean {
    return this.renameIndexesBySource.has(path);
  }

  /** Returns the current path of the file that was at `path` at `timestamp`. */
  followRenames(path: string, timestamp: number): string {
    for (let renameIndex = -1; ;) {
      const laterIndexes = this.renameIndexesBySource.get(path)?.filter((index) => index > renameIndex) ?? [];
      // A read after the rename, for example on an old branch, also follows it, unless a new doc has the old path.
      const nextIndex =
        laterIndexes.find((index) => this.allRenames[index]!.at + 1000 > timestamp) ??
        (this.docSet.docs.has(path) ? undefined : laterIndexes.at(-1));
      if (nextIndex === undefined) return path;
      path = this.allRenames[nextIndex]!.to;
      renameIndex = nextIndex;
    }
  }

  /** Returns the doc that `path` refers to, including a deleted doc. */
  resolveDoc(path: string): string | undefined {
    return this.docsByPath.get(path);
  }

  /** Returns a value that determines every answer about `paths`, and about the searches of `searchedPaths`. */
  listResolutions(paths: string[], searchedPaths: string[]): unknown[] {
    return [
      paths.map((path) => this.resolveDoc(path)),
      this.allRenames.map(({ from, to, at }) => [from, to, at, this.docSet.docs.has(from), this.resolveDoc(to)]),
      searchedPaths.map((path) => [this.resolveSearchDirectory(path, false), this.resolveSearchDirectory(path, true)]),
    ];
  }

  /** Returns those of `paths` that are docs, including deleted docs. */
  selectDocPaths(paths: string[]): string[] {
    return paths.filter((path) => this.docsByPath.get(path) === path);
  }

  /** Returns the directory in which a search of `target` looked for docs; undefined if it was not a search for docs. */
  resolveSearchDirectory(target: string, forDocs: boolean): string | undefined {
    const isFile = this.docsByPath.has(target) || isDocPath(target);
    const directory = this.followDirectoryRename(isFile ? getParentDirectory(target) : target);
    const isDocSearch = this.settings.scanPattern
      ? this.scanTargets.has(target)
      : forDocs || this.docsByPath.has(target) || (!isFile && directory !== '' && this.containsMostlyDocs(directory));
    return isDocSearch ? directory : undefined;
  }

  /**
   * Returns the current path of a directory that no longer exists, if all its renamed docs moved to the same directory.
   */
  private readonly followDirectoryRename = memoize((directory: string) => {
    const targetDirectories = new Set<string>();
    for (const from of indexRenamesByDirectory(this.allRenames).get(directory) ?? []) {
      const [suffix, to] = [from.slice(directory.length), this.followRenames(from, -Infinity)];
      if (to.endsWith(suffix)) targetDirectories.add(to.slice(0, -suffix.length));
    }
    return targetDirectories.size === 1 && this.getDocSurplus(directory) === undefined
      ? [...targetDirectories][0]!
      : directory;
  });

  private classifyPaths(paths: string[]): void {
    const { docs, pages } = this.docSet;
    for (const path of paths) {
      // An event on a symbolic link counts for its target.
      const doc = [pages.get(path)?.realPath ?? path, path].find((candidate) => docs.has(candidate));
      if (doc !== undefined) this.docsByPath.set(path, doc);
    }
    const nonDocPaths = paths.filter((path) => !docs.has(path));
    const pathsInScope = selectDocs(nonDocPaths, this.settings);
    // A link to a doc can itself be out of scope, or have no extension.
    for (const path of nonDocPaths.filter(
      (path) => pathsInScope.has(path) || isDocPath(path) || !/[^/]\.\w+$/.test(path),
    )) {
      const realPath = tryRealPath(join(this.root, path));
      if (realPath === undefined && !pathsInScope.has(path)) continue;
      // A path that exists on disk is either ignored by git or an alias of a doc, through a symbolic link or different
      // letter case. A doc that git now ignores is treated like a deleted one.
      const doc = realPath === undefined ? path : toRelativePath(this.root, realPath);
      if (
        doc !== undefined &&
        (realPath === undefined || docs.has(doc) || (pathsInScope.has(path) && this.wasCountedDoc(doc)))
      )
        this.docsByPath.set(path, doc);
      if (realPath === undefined)
        for (const directory of listAncestorDirectories(path)) this.formerDocDirectories.add(directory);
    }
    const matches = this.settings.scanPattern?.filterPaths(paths.flatMap((path) => [path, `${path}/`])) ?? [];
    for (const path of matches) this.scanTargets.add(path.replace(/\/$/, ''));
  }

  private containsMostlyDocs(directory: string): boolean {
    const surplus = this.getDocSurplus(directory);
    return surplus === undefined ? this.formerDocDirectories.has(directory) : surplus > 0;
  }

  /**
   * Returns the number of docs minus the number of other files under `directory`, except media and generated ones, or undefined if it no
   * longer exists.
   */
  private getDocSurplus(directory: string): number | undefined {
    const { files, docs } = this.docSet;
    return (this.docSurplus ??= computeDocSurplusByDirectory(
      files,
      (file) => docs.has(file),
      (file) => isGeneratedDocFile(file, docs),
    )).get(directory);
  }
}
