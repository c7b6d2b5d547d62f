import { collectFromClients } from '../../clients/definitions';
import type { Doc, DocSet } from '../../docs/doc-set';
import { createSuccessorLookup } from '../../docs/link-graph';
import { findReachablePaths } from '../../docs/links';
import { getParentDirectory, isMarkdownPath, listAncestorDirectories } from '../../fs/paths';
import { getOrAdd, memoizeLast, memoizeWeak } from '../../util/collections';
import type { AnalysisContext } from '../analysis/analysis-context';
import { getDocPurpose, isPackageReadme, isShippedFile } from '../analysis/doc-purpose';
import { canAddLinks, findLimitViolations, listPrecedingDocs } from '../analysis/instruction-limits';
import { getMovedTarget } from '../analysis/moved-targets';
import { countSessionsByClient } from '../analysis/working-clients';
import { DocDirectoryIndex, findCommonDirectory, MIN_INDEX_DOC_COUNT } from './doc-directories';
import { findUnreachableSiteSections, type SiteSection } from './site-sections';

export const ENTRY_POINT_PATHS = collectFromClients(({ instructions }) => instructions.entryPoints);

/** A directory none of whose docs is in `DocRouting.routedPaths`. */
export interface UnreachableDirectory {
  directory: string;
  docs: Doc[];
}

/** Determines which docs are reachable from an entry point, and which doc a new link should be added to. */
export class DocRouting {
  private static readonly getCache = memoizeWeak((docSet: DocSet) =>
    memoizeLast((key: string) => new DocRouting(docSet, ...(JSON.parse(key) as [string[], string[]]))),
  );

  /** `usage` supplies the docs that agents read and the clients in use. Without it, only the files are evidence. */
  static getOrCreate(docSet: DocSet, usage?: Pick<AnalysisContext, 'usageSummary' | 'now'>): DocRouting {
    const readPaths = [...(usage?.usageSummary.getDocUsage(usage.now) ?? [])].flatMap(([path, { reads }]) => {
      const doc = docSet.docs.get(path);
      return doc && reads > 0 && getDocPurpose(doc, docSet) !== getDocPurpose(doc, docSet, true) ? path : [];
    });
    const sessionCounts = usage ? [...countSessionsByClient(usage.usageSummary)] : [];
    const clients = sessionCounts.sort((a, b) => b[1] - a[1]).map(([client]) => client);
    return DocRouting.getCache(docSet)(JSON.stringify([readPaths, clients]));
  }

  readonly directories: DocDirectoryIndex;
  readonly getLinkedPaths: (path: string) => string[];
  /** The file, loaded at launch, to which top-level links are added. */
  readonly entryPoint: Doc | undefined;
  /**
   * The top-level routers that a new entry point would link to; empty if there is an entry point. Rules treat them as
   * reachable, because otherwise every doc would be reported.
   */
  readonly fallbackEntryDocs: Doc[];
  /**
   * Paths that are reachable from an entry point, `fallbackEntryDocs` or a site's navigation. `siteSections` covers the
   * pages that only the navigation lists.
   */
  readonly routedPaths: Set<string>;
  readonly unroutedDocs: Doc[];
  readonly siteSections: SiteSection[];
  /** Keyed by the path of each doc in the directory. */
  readonly unreachableDirectories = new Map<string, UnreachableDirectory>();

  /** The instruction files that exceed a limit, or that load before a file that is truncated. */
  private readonly oversizedPaths: Set<string>;

  /** `clients` are the clients in use, most used first. */
  private constructor(
    readonly docSet: DocSet,
    readPaths: string[],
    clients: string[],
  ) {
    const pages = [...docSet.pages.values()];
    this.directories = new DocDirectoryIndex(docSet, new Set(readPaths));
    this.oversizedPaths = findOversizedPaths(docSet);
    const getSuccessors = createSuccessorLookup(docSet.pages);
    // A doc whose link broke when it moved needs that link repaired, not a second route.
    const listMovedTargets = (doc: Doc) =>
      doc.brokenLinks
        .flatMap((link) => getMovedTarget(link, doc, docSet) ?? [])
        .filter((target) => docSet.pages.has(target));
    this.getLinkedPaths = (path) => [...getSuccessors(path), ...listMovedTargets(docSet.pages.get(path)!)];
    this.entryPoint = selectEntryPoint(listLaunchDocs(docSet, clients));
    const isFallbackEntryDoc = ({ path, loading }: Doc) =>
      loading === 'read' &&
      getParentDirectory(getParentDirectory(path)) === '' &&
      this.directories.listRouters(getParentDirectory(path))[0]?.path === path;
    this.fallbackEntryDocs = this.entryPoint ? [] : pages.filter(isFallbackEntryDoc);
    const startPaths = [...pages.filter(({ reachable }) => reachable), ...this.fallbackEntryDocs].map(
      ({ path }) => path,
    );
    const navigationPaths = docSet.sites.flatMap((site) => [...site.pages]).filter((path) => docSet.pages.has(path));
    this.routedPaths = findReachablePaths([...startPaths, ...navigationPaths], this.getLinkedPaths);
    this.unroutedDocs = [...this.directories.routableDocsByDirectory.values()]
      .flat()
      .filter(({ path }) => !this.routedPaths.has(path));
    this.siteSections = docSet.sites.flatMap((site) => findUnreachableSiteSections(site, docSet, this.directories));
    this.findUnreachableDirectories();
  }

  /**
   * Returns the doc to which a link to `path` should be added: its directory's router, the doc that lists its siblings,
   * an ancestor's router or the entry point.
   */
  findLinkSource(path: string): Doc | undefined {
    const { directories, routedPaths } = this;
    const parentDirectory = getParentDirectory(path);
    const isRouted = (doc: Doc) => routedPaths.has(doc.path);
    // The README of a source directory addresses the users of that code, so it only gets a link next to similar ones.
    const listNonRootRouters = (directory: string) => {
      const routers = directory === '' ? [] : omitForwardingFiles(directories.listRouters(directory));
      if (directories.hasMostlyDocs(directory)) return routers;
      const listsSiblings = ({ refersTo }: Doc) =>
        refersTo.some((target) => getParentDirectory(target) === parentDirectory);
      const readmes = routers.filter((doc) => doc.loading === 'read' && isRouted(doc) && listsSiblings(doc));
      return [...routers.filter(({ loading }) => loading !== 'read'), ...readmes];
    };
    const siblingRouters = directories.isRouter(path) ? [] : listNonRootRouters(parentDirectory);
    const topReferrer = parentDirectory === '' ? undefined : directories.findTopReferrer(parentDirectory);
    // Only an index, or a sibling that links to half of the directory's docs, lists them. Other docs cite them.
    const isListingDoc =
      topReferrer &&
      topReferrer.count > 1 &&
      (getParentDirectory(topReferrer.doc.path) !== parentDirectory
        ? directories.isRouter(topReferrer.doc.path) &&
          topReferrer.doc.loading === 'read' &&
          directories.hasMostlyDocs(getParentDirectory(topReferrer.doc.path))
        : !directories.isRouter(path) &&
          topReferrer.count >= MIN_INDEX_DOC_COUNT &&
          2 * topReferrer.count >= directories.countDocs(parentDirectory));
    const candidates = [
      ...siblingRouters.filter(isRouted),
      ...siblingRouters,
      ...(isListingDoc && isRouted(topReferrer.doc) ? [topReferrer.doc] : []),
      ...listAncestorDirectories(parentDirectory).flatMap(listNonRootRouters).filter(isRouted),
      this.entryPoint,
    ];
    return candidates.map((doc) => doc && this.getEditableDoc(doc)).find((doc) => doc && doc.path !== path);
  }

  /**
   * Resolves a doc to its real file, if a link may be added to it. Excludes published, generated and shipped
   * files, and those over a limit.
   */
  getEditableDoc({ realPath }: Doc): Doc | undefined {
    const doc = this.docSet.pages.get(realPath);
    if (!doc || (doc.lineCount === 0 && doc.size > 0) || !canAddLinks(this.docSet, doc, 1)) return undefined;
    if (this.oversizedPaths.has(doc.path) || doc.traits.includes('generated') || isShippedFile(doc, this.docSet))
      return undefined;
    if (doc.loading !== 'read') return doc;
    if (isPackageReadme(doc, this.docSet)) return undefined;
    const isDocumentation = ['guide', 'reference'].includes(this.directories.getPurpose(doc));
    return isDocumentation && !this.directories.isInSite(doc.path) ? doc : undefined;
  }

  private findUnreachableDirectories(): void {
    const { directories } = this;
    const reachedDirectories = new Set(['']);
    for (const [directory, docs] of directories.routableDocsByDirectory) {
      if (!docs.some(({ path }) => this.routedPaths.has(path))) continue;
      for (const ancestor of [directory, ...listAncestorDirectories(directory)]) reachedDirectories.add(ancestor);
    }
    const isDocDirectory = (directory: string) =>
      directories.routableDocsByDirectory.has(directory) || directories.hasMostlyDocs(directory);
    const docsByDirectory = new Map<string, Doc[]>();
    for (const doc of this.unroutedDocs) {
      const topDirectory = listAncestorDirectories(doc.path).findLast(
        (directory) => !reachedDirectories.has(directory) && isDocDirectory(directory),
      );
      if (topDirectory !== undefined) getOrAdd(docsByDirectory, topDirectory, () => []).push(doc);
    }
    for (const docs of docsByDirectory.values()) {
      if (docs.length < MIN_INDEX_DOC_COUNT) continue;
      const unreachableDirectory = { directory: findCommonDirectory(docs), docs };
      for (const { path } of docs) this.unreachableDirectories.set(path, unreachableDirectory);
    }
  }
}

/** Omits an instruction file that imports another of `routers`, which more clients therefore load. */
const omitForwardingFiles = (routers: Doc[]) =>
  routers.filter(({ path }) => !routers.some(({ loads }) => loads.some(({ importedBy }) => importedBy === path)));

function findOversizedPaths(docSet: DocSet): Set<string> {
  return new Set(
    findLimitViolations(docSet).flatMap(({ client, path, isTruncated }) => [
      docSet.pages.get(path)!.realPath,
      ...(isTruncated ? listPrecedingDocs(docSet, client, path).map(({ realPath }) => realPath) : []),
    ]),
  );
}

/** Returns the docs that load at launch, narrowed to those that as many of `clients` as possible load. */
function listLaunchDocs({ pages, loads }: DocSet, clients: string[]): Doc[] {
  return clients.reduce(
    (docs, client) => {
      const clientLoads = loads.filter((load) => load.client === client && load.atLaunch);
      const realPaths = new Set(clientLoads.map(({ path }) => pages.get(path)!.realPath));
      const loadedDocs = docs.filter(({ realPath }) => realPaths.has(realPath));
      return loadedDocs.length > 0 ? loadedDocs : docs;
    },
    [...pages.values()].filter(({ loading }) => loading === 'launch'),
  );
}

/** Returns the file in `ENTRY_POINT_PATHS` with the most references, or else any file that is loaded at launch. */
function selectEntryPoint(launchDocs: Doc[]): Doc | undefined {
  const standardEntryPoints = omitForwardingFiles(
    ENTRY_POINT_PATHS.flatMap((name) => launchDocs.filter(({ path }) => path === name)),
  );
  // Penalizes references to other entry points: a CLAUDE.md that only links to AGENTS.md is not an index of
  // the docs.
  const scoreReferences = ({ refersTo }: Doc) =>
    refersTo.reduce((sum, path) => sum + (ENTRY_POINT_PATHS.includes(path) ? -0.5 : 1), 0);
  return (
    standardEntryPoints.sort((a, b) => scoreReferences(b) - scoreReferences(a))[0] ??
    launchDocs.find(({ path }) => isMarkdownPath(path)) ??
    launchDocs[0]
  );
}
