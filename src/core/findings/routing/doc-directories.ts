import type { Doc, DocSet } from '../../docs/doc-set';
import { computeDocSurplusByDirectory } from '../../docs/doc-surplus';
import { joinProjectPath, ROUTER_FILE_NAMES } from '../../docs/reference-resolver';
import { findSiteForPath } from '../../docs/sites';
import { getBaseName, getParentDirectory, listAncestorDirectories, isMarkdownPath, isMarkupPath } from '../../fs/paths';
import { incrementCount, memoize } from '../../util/collections';
import { getDocPurpose, type DocPurpose } from '../analysis/doc-purpose';

/** A directory with at least this many docs should have an index, and is reported in a single finding. */
export const MIN_INDEX_DOC_COUNT = 3;
/** A longer generated list needs categories, which only a maintainer can choose. */
const MAX_INDEX_DOC_COUNT = 25;
const MIN_INDEX_GUIDE_RATIO = 2 / 3;

/** Returns "Run books" for `docs/run-books`, and "API docs" for `api/docs`. */
export function formatDirectoryTitle(directory: string): string {
  if (/(^|\/)adrs?$/i.test(directory)) return 'Architecture decision records';
  const depth = /(?<!(^|\/)docs?)\/(docs?|plans|notes|guides)$/.test(directory) ? 2 : 1;
  const name = directory.split('/').slice(-depth).join(' ').replace(/[-_]+/g, ' ').trim();
  return name.replace(/\b(adr|api|ci|cli|faq|rfc|sdk|ui)\b|^./g, (match) => match.toUpperCase());
}

/** Returns the deepest directory that contains all `docs`. */
export const findCommonDirectory = (docs: Doc[]): string =>
  listAncestorDirectories(docs[0]!.path).find((ancestor) => docs.every(({ path }) => path.startsWith(`${ancestor}/`)))!;

/** Whether `index` names a subdirectory that contains `path`, and so omits the files in it on purpose. */
export const isListedByDirectory = (path: string, index: Doc): boolean =>
  index.loading === 'read' &&
  listAncestorDirectories(path).some(
    (directory) =>
      directory.length > getParentDirectory(index.path).length && index.referencedPaths.includes(directory),
  );

/** Index of a project's docs by directory. */
export class DocDirectoryIndex {
  /** Documentation that shows no evidence of guiding work on the code. */
  readonly referenceDocs: Doc[];
  /** The guides, which an agent can discover only through references, by parent directory. */
  readonly routableDocsByDirectory: Map<string, Doc[]>;
  /** Maps each path that an automatically loaded file references to one such file. */
  readonly autoLoadedReferrerByPath = new Map<string, string>();
  /**
   * Per directory subtree, the Markdown file count minus the count of other files. Excludes hidden files, and also
   * routers, so that adding a router does not change the result.
   */
  private readonly docSurplus: Map<string, number>;

  private readonly docsByDirectory: Map<string, Doc[]>;

  constructor(
    private readonly docSet: DocSet,
    private readonly readPaths: ReadonlySet<string>,
  ) {
    const countedFiles = docSet.files.filter((file) => !getBaseName(file).startsWith('.') && !this.isRouter(file));
    this.docSurplus = computeDocSurplusByDirectory(countedFiles, isMarkdownPath);
    for (const { path, loading, referencedPaths } of docSet.pages.values()) {
      if (loading !== 'read')
        for (const referencedPath of referencedPaths) this.autoLoadedReferrerByPath.set(referencedPath, path);
    }
    const allDocs = [...docSet.docs.values()];
    const docs = allDocs.filter((doc) => this.isRoutable(doc));
    this.docsByDirectory = Map.groupBy(allDocs, ({ path }) => getParentDirectory(path));
    this.referenceDocs = allDocs.filter((doc) => this.getPurpose(doc) === 'reference' && this.needsLink(doc));
    this.routableDocsByDirectory = Map.groupBy(docs, ({ path }) => getParentDirectory(path));
  }

  /** Returns the routers (index docs) of `directory` in priority order. */
  readonly listRouters = memoize((directory: string): Doc[] =>
    ROUTER_FILE_NAMES.flatMap((name) => this.docSet.pages.get(joinProjectPath(directory, name)) ?? []),
  );

  isRouter(path: string): boolean {
    return ROUTER_FILE_NAMES.includes(getBaseName(path));
  }

  hasMostlyDocs(directory: string): boolean {
    return (this.docSurplus.get(directory) ?? 0) >= 0;
  }

  isInSite(path: string): boolean {
    return findSiteForPath(this.docSet.sites, path) !== undefined;
  }

  getPurpose(doc: Doc): DocPurpose {
    return getDocPurpose(doc, this.docSet, this.readPaths.has(doc.path));
  }

  /** Whether a doc should be reachable from an entry point. */
  isRoutable(doc: Doc): boolean {
    return this.getPurpose(doc) === 'guide' && this.needsLink(doc);
  }

  /** Whether a generated list of the guides in `directory` would be a fair index of it. */
  canCreateIndex(directory: string): boolean {
    const guideCount = this.routableDocsByDirectory.get(directory)?.length ?? 0;
    return (
      guideCount >= Math.max(MIN_INDEX_DOC_COUNT, MIN_INDEX_GUIDE_RATIO * this.countDocs(directory)) &&
      guideCount <= MAX_INDEX_DOC_COUNT &&
      this.hasMostlyDocs(directory)
    );
  }

  /** Returns the docs that a new index of `directory` lists. One that omitted a plan or a manual would look wrong. */
  listIndexedDocs(directory: string): Doc[] {
    const docs = this.docsByDirectory.get(directory) ?? [];
    return docs.filter((doc) => ['guide', 'reference'].includes(this.getPurpose(doc)) && this.needsLink(doc));
  }

  countDocs(directory: string): number {
    return this.docsByDirectory.get(directory)?.length ?? 0;
  }

  isPartlyRoutedWithoutIndex(directory: string, routedPaths: ReadonlySet<string>): boolean {
    const docs = this.docsByDirectory.get(directory) ?? [];
    return this.listRouters(directory).length === 0 && docs.some(({ path }) => routedPaths.has(path));
  }

  /** Excludes a symbolic link, a doc that is not Markdown, and the README of a source directory, which agents find by convention. */
  private needsLink({ path, realPath }: Doc): boolean {
    return (
      realPath === path &&
      !isMarkupPath(path) &&
      (!/^readme\b/i.test(getBaseName(path)) || this.hasMostlyDocs(getParentDirectory(path)))
    );
  }

  /** Returns the doc that references the most docs in `directory`, and how many it references. */
  readonly findTopReferrer = memoize((directory: string): { doc: Doc; count: number } | undefined => {
    const counts = new Map<string, number>();
    for (const { linkedFrom } of this.routableDocsByDirectory.get(directory) ?? [])
      for (const referrerPath of linkedFrom) incrementCount(counts, referrerPath);
    const [topEntry] = [...counts].sort((a, b) => b[1] - a[1]);
    return topEntry && { doc: this.docSet.pages.get(topEntry[0])!, count: topEntry[1] };
  });
}
