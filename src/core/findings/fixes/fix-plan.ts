import type { BrokenLink } from '../../docs/broken-links';
import type { Doc } from '../../docs/doc-set';
import { findReachablePaths } from '../../docs/links';
import { joinProjectPath } from '../../docs/reference-resolver';
import { getBaseName, getParentDirectory, listAncestorDirectories } from '../../fs/paths';
import { getOrAdd } from '../../util/collections';
import type { CodeScope } from '../analysis/code-scopes';
import { canAddLinks } from '../analysis/instruction-limits';
import { formatDirectoryTitle } from '../routing/doc-directories';
import type { DocRouting, UnreachableDirectory } from '../routing/doc-routing';
import { hasLinkEvidence } from '../routing/link-evidence';
import type { LinkTarget, SiteSection } from '../routing/site-sections';

/** A larger edit is a reorganization of the docs, which is left to their maintainer. */
const MAX_EDITED_FILE_COUNT = 3;
const MAX_INDEX_LINK_COUNT = 12;
const MAX_INSTRUCTION_LINK_COUNT = 6;

/** Replaces every link destination, or every whole path in the text, that equals `oldText`. */
export interface TextReplacement {
  kind: 'link' | 'path';
  oldText: string;
  newText: string;
}

/** The changes that a fix makes. Their exact text is computed later, because it depends on each file's content. */
export interface FixPlan {
  /** Initial content of each file to create, by path. */
  newFiles: Map<string, string>;
  /** The links to add to each file. */
  links: Map<string, LinkTarget[]>;
  /** Broken links to point at their `movedTo`, by the file that contains them. */
  relink?: { linksByFile: Map<string, BrokenLink[]> };
  /** The replacements in each file. */
  replacements?: Map<string, TextReplacement[]>;
  /** A sentence to append to `sourcePaths` that tells agents to read `target` before editing `codeScopes`. */
  readInstruction?: { sourcePaths: string[]; codeScopes: CodeScope[]; target: LinkTarget };
  /** Functions that return the new text of a file, by path. A file that does not exist has empty text. */
  rewrites?: Map<string, (text: string) => string>;
  /** A file to move with its content unchanged. A plan that has it has no other change. */
  move?: { sourcePath: string; targetPath: string };
  /** Paths of the docs that the plan makes reachable. */
  routedPaths: Set<string>;
}

export const createEmptyPlan = (): FixPlan => ({ newFiles: new Map(), links: new Map(), routedPaths: new Set() });

/** Creates a fix that applies `replacements` to the doc at `path`. */
export function createReplacementFix(title: string, path: string, replacements: TextReplacement[]) {
  const plan: FixPlan = { ...createEmptyPlan(), replacements: new Map([[path, replacements]]) };
  return { title, buildPlan: () => plan };
}

/**
 * Builds a plan that introduces no new finding. Linking to only part of an unreachable directory would replace its
 * single finding with one per remaining doc, so a plan that reaches any of its docs routes all of them. The same
 * applies to an entirely unreachable docs site.
 */
export class FixPlanner {
  private readonly plan = createEmptyPlan();
  private readonly processedGroups = new Set<UnreachableDirectory | SiteSection>();
  private readonly newIndexes = new Map<string, string>();
  private readonly reachedPaths = {
    has: (path: string) => this.routing.routedPaths.has(path) || this.plan.routedPaths.has(path),
  };
  private isInfeasible = false;

  /** Unless `isNeeded`, which says that agents looked for the docs or that they are marked critical, each link needs other evidence. */
  constructor(
    private readonly routing: DocRouting,
    private readonly isNeeded = false,
  ) {}

  /** Adds the links that make `doc` reachable. */
  routeDoc(doc: Doc): this {
    const unreachableDirectory = this.routing.unreachableDirectories.get(doc.path);
    if (unreachableDirectory) this.routeDirectory(unreachableDirectory);
    if (!this.reachedPaths.has(doc.path)) this.addLink(this.findLinkSourcePath(doc.path), doc);
    return this;
  }

  /**
   * Creates an index in `directory` that lists its docs and the routers of its direct subdirectories. Links it from
   * `sourcePath`, or by default from the most suitable doc.
   */
  addIndex(directory: string, sourcePath?: string): this {
    const path = getIndexPath(directory, this.routing);
    if (!this.newIndexes.has(directory)) {
      const title = formatDirectoryTitle(directory);
      this.addLink(sourcePath ?? this.findLinkSourcePath(path), { path, title });
      this.plan.newFiles.set(path, `# ${title}\n`);
      this.newIndexes.set(directory, path);
      const { directories } = this.routing;
      const docs = directories.listIndexedDocs(directory);
      // macOS and Windows file systems are case-insensitive, so the new index would overwrite this doc.
      if (docs.some((doc) => doc.path.toLowerCase() === path.toLowerCase())) this.isInfeasible = true;
      for (const doc of docs.toSorted((a, b) => a.path.localeCompare(b.path, 'en', { numeric: true })))
        this.addLink(path, doc);
      for (const subdirectory of directories.routableDocsByDirectory.keys()) {
        const [router] =
          subdirectory !== '' && getParentDirectory(subdirectory) === directory
            ? directories.listRouters(subdirectory)
            : [];
        if (router) this.addLink(path, router);
      }
    }
    return this;
  }

  /** Links `section` of a docs site from the entry point. */
  linkSiteSection(section: SiteSection): this {
    if (this.processedGroups.has(section)) return this;
    this.processedGroups.add(section);
    const { entryPoint } = this.routing;
    for (const target of section.linkTargets)
      this.addLink(entryPoint && this.routing.getEditableDoc(entryPoint)?.path, target);
    return this;
  }

  addLink(sourcePath: string | undefined, target: LinkTarget): this {
    const { path } = target;
    const sourceDoc = sourcePath === undefined ? undefined : this.routing.docSet.pages.get(sourcePath);
    if (sourceDoc && !this.reachedPaths.has(sourceDoc.path)) this.routeDoc(sourceDoc);
    if (sourcePath === undefined) this.isInfeasible = true;
    else if (!sourceDoc?.refersTo.includes(path)) getOrAdd(this.plan.links, sourcePath, () => []).push(target);
    return this.markReachable(this.findDirectoryRouter(path)?.path ?? path);
  }

  /** Records that a reachable doc now references `path`, which also makes the docs linked from `path` reachable. */
  markReachable(path: string): this {
    if (!this.routing.docSet.pages.has(path)) return this;
    const { getLinkedPaths, siteSections, entryPoint } = this.routing;
    const newlyReachedPaths = [...findReachablePaths([path], getLinkedPaths, this.reachedPaths)];
    for (const doc of newlyReachedPaths) this.plan.routedPaths.add(doc);
    const referencedPaths = new Set([path, ...newlyReachedPaths.flatMap(getLinkedPaths)]);
    for (const section of entryPoint ? siteSections : []) {
      if (section.isWholeSite && section.pages.some((page) => referencedPaths.has(page.path)))
        this.linkSiteSection(section);
    }
    return this;
  }

  buildPlan(): FixPlan | undefined {
    const { docSet, unreachableDirectories } = this.routing;
    // `Set` iteration also visits the paths that are added during the loop.
    for (const path of this.plan.routedPaths)
      if (unreachableDirectories.has(path)) this.routeDirectory(unreachableDirectories.get(path)!);
    for (const [sourcePath, links] of this.plan.links) this.plan.links.set(sourcePath, this.deduplicateLinks(links));
    if (this.isInfeasible || this.plan.links.size > MAX_EDITED_FILE_COUNT) return undefined;
    const isAcceptable = [...this.plan.links].every(([sourcePath, links]) => {
      const doc = docSet.pages.get(sourcePath);
      return !doc || this.acceptsLinks(doc, links);
    });
    return isAcceptable ? this.plan : undefined;
  }

  private acceptsLinks(doc: Doc, links: LinkTarget[]): boolean {
    return (
      links.length <= (doc.loading === 'read' ? MAX_INDEX_LINK_COUNT : MAX_INSTRUCTION_LINK_COUNT) &&
      canAddLinks(this.routing.docSet, doc, links.length) &&
      (this.isNeeded || links.every(({ path }) => hasLinkEvidence(doc, path, this.routing)))
    );
  }

  /** Keeps one link per target, and drops the link to a router if its directory is also linked. */
  private deduplicateLinks(links: LinkTarget[]): LinkTarget[] {
    const linksByPath = new Map(links.map((link) => [link.path, link]));
    for (const { path } of links) linksByPath.delete(this.findDirectoryRouter(path)?.path ?? '');
    return [...linksByPath.values()];
  }

  /** Returns the router of `path` if it is a directory: a link to a directory also references its router. */
  private findDirectoryRouter(path: string): Doc | undefined {
    return path.endsWith('/') ? this.routing.directories.listRouters(path.slice(0, -1))[0] : undefined;
  }

  private routeDirectory(unreachableDirectory: UnreachableDirectory): void {
    if (this.processedGroups.has(unreachableDirectory)) return;
    this.processedGroups.add(unreachableDirectory);
    const { directories } = this.routing;
    const docs = unreachableDirectory.docs.toSorted((a, b) => this.getDepth(a) - this.getDepth(b));
    for (const directory of new Set([
      unreachableDirectory.directory,
      ...docs.map(({ path }) => getParentDirectory(path)),
    ])) {
      const [router] = directories.listRouters(directory);
      if (router && this.routing.getEditableDoc(router) && directories.hasMostlyDocs(directory)) this.routeDoc(router);
      else if (router) continue;
      else if (directories.canCreateIndex(directory)) this.addIndex(directory);
    }
    for (const doc of docs) this.routeDoc(doc);
  }

  /** Sort key. Shallow docs are routed first, because they may link to deeper ones. */
  private getDepth({ path }: Doc): number {
    return path.split('/').length;
  }

  /** Like `DocRouting.findLinkSource`, but prefers a nearer router that this plan creates or makes reachable. */
  private findLinkSourcePath(path: string): string | undefined {
    const { directories } = this.routing;
    for (const directory of listAncestorDirectories(path).slice(directories.isRouter(path) ? 1 : 0, -1)) {
      const routers = directories.listRouters(directory);
      const reachedRouter = routers.find((router) => this.plan.routedPaths.has(router.path));
      const sourcePath =
        this.newIndexes.get(directory) ?? (reachedRouter && this.routing.getEditableDoc(reachedRouter)?.path);
      if (sourcePath) return sourcePath;
      if (routers.length > 0) break;
    }
    return this.routing.findLinkSource(path)?.path;
  }
}

/**
 * Returns the path for a new index in `directory`, with the file name of the nearest ancestor's index, or else
 * README.md.
 */
export function getIndexPath(directory: string, { directories }: DocRouting): string {
  const ancestorRouters = listAncestorDirectories(directory).flatMap((parent) => directories.listRouters(parent));
  const inheritedName = ancestorRouters
    .map(({ path }) => getBaseName(path))
    .find((name) => /^(README|_?index)\.md$/.test(name));
  return joinProjectPath(directory, inheritedName ?? 'README.md');
}

/** Initial content of an AGENTS.md that a fix creates. */
export const AGENTS_FILE_HEADER = '# Notes for agents\n';
