import { join } from 'node:path';
import type { AppPaths } from '../config/app-paths';
import type { ProjectSettings } from '../config/project-settings';
import { listDocRenames, type FileRename } from '../git/renames';
import type { Project } from '../model/project';
import type { SkippedInput } from '../util/errors';
import type { Doc, LoadingMode } from './doc';
import { buildFileInventory, type FileInventory } from './inventory';
import { readDocSet } from './link-graph';
import { LoadedPathScanner } from './loaded-paths';
import type { ClientFileLoad, ClientLoading } from './loading';
import { PageStore, type UnsavedTexts } from './page-store';
import type { ReferenceResolver } from './reference-resolver';
import type { DocSite } from './sites';

export type { Doc, LoadingMode };

/** The docs on disk and the references between them. */
export interface DocSet {
  /** The absolute path of the project. */
  root: string;
  resolver: ReferenceResolver;
  /** Sorted by path. */
  docs: Map<string, Doc>;
  /** `docs`, plus the out-of-scope files that a reference chain may start at or pass through. */
  pages: Map<string, Doc>;
  /** What each client loads and ignores, by id, in display order. */
  clients: Map<string, ClientLoading>;
  /** The `loads` of all `clients`. */
  loads: ClientFileLoad[];
  sites: DocSite[];
  /** Every file of the project that is tracked or not ignored. */
  files: readonly string[];
  unstagedRenames: FileInventory['unstagedRenames'];
  /** Maps each of `sourcePaths`, which are source or build files, to the paths and globs that it loads. */
  scanLoadedPaths: (sourcePaths: string[]) => Map<string, string[]>;
  /** Lists the recent renames of files that have the extension of one of `paths`, oldest first. */
  listRenames: (paths: string[]) => FileRename[];
  skipped: SkippedInput[];
}

/** Reads a project's docs. Reuse one instance per project: each `read` parses only the files that changed. */
export class DocReader {
  private readonly store: PageStore;
  private readonly scanner: LoadedPathScanner;

  constructor(
    root: string,
    private readonly cacheDirectory: string,
    private readonly appPaths: AppPaths,
  ) {
    this.store = new PageStore(root, cacheDirectory);
    this.scanner = new LoadedPathScanner(root, cacheDirectory);
  }

  async read(
    project: Project,
    settings: ProjectSettings,
    inventory = buildFileInventory(project),
    unsavedTexts: UnsavedTexts = {},
  ): Promise<DocSet> {
    const { root, gitDirectory } = project;
    const createRenameLister = (cacheDirectory: string) => (paths: Iterable<string>) => [
      ...(gitDirectory ? listDocRenames(root, paths, Date.now(), cacheDirectory) : []),
      ...inventory.unstagedRenames,
    ];
    const listDocMoves = createRenameLister(this.cacheDirectory);
    return {
      ...(await readDocSet(project, inventory, settings, this.store, listDocMoves, this.appPaths, unsavedTexts)),
      scanLoadedPaths: (sourcePaths) => this.scanner.scanFiles(sourcePaths),
      // The cache of renames is valid for one set of extensions, so other files do not share that of the docs.
      listRenames: createRenameLister(join(this.cacheDirectory, 'named-files')),
    };
  }
}
