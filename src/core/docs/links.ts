import { isMarkdownPath } from '../fs/paths';
import { detectBrokenLink, detectBrokenWikiLink, type BrokenLink, type ReferenceContext } from './broken-links';
import { resolveImportPath, supportsImports, type ClientFileLoad } from './loading';
import type { MarkdownPage } from './page-store';
import { getReferencePath, joinProjectPath } from './reference-resolver';
import type { DocReference } from './references';

/** The resolved targets of one page's references. */
export interface ResolvedLinks {
  files: Set<string>;
  directories: Set<string>;
  brokenLinks: BrokenLink[];
  /** Paths in prose that do not resolve as written, and may be the base name or a suffix of a longer path. */
  unresolvedPaths: string[];
}

/**
 * Resolves the references of `page`. `loads` lists how clients load `page`, which determines whether an unresolved
 * reference is a broken link.
 */
export function resolvePageLinks(
  page: MarkdownPage,
  loads: ClientFileLoad[],
  referenceContext: ReferenceContext,
): ResolvedLinks {
  const links: ResolvedLinks = { files: new Set(), directories: new Set(), brokenLinks: [], unresolvedPaths: [] };
  const { references } = page.parsed;
  const resolveReference = (reference: DocReference) =>
    referenceContext.resolver.resolve(reference, referenceContext.from, referenceContext.site?.directory);
  const followsImports = loads.some(supportsImports);
  const usesWikiLinks = references.some((reference) => reference.kind === 'wiki' && resolveReference(reference));
  // Front matter suggests a site that was not recognised, whose routes need not be files.
  const mayBeRoute = (reference: DocReference) =>
    page.parsed.frontMatterLines !== undefined &&
    loads.length === 0 &&
    !referenceContext.site &&
    !/\.\w+$/.test(getReferencePath(reference));
  const classifyBrokenReference = (reference: DocReference, isResolved: boolean) => {
    const importTarget = followsImports && resolveImportPath(reference, page);
    if (importTarget)
      return (
        isMarkdownPath(importTarget) &&
        !referenceContext.resolver.files.has(importTarget) &&
        detectBrokenLink(reference, referenceContext)
      );
    if (isResolved) return false;
    if (reference.kind === 'link') return !mayBeRoute(reference) && detectBrokenLink(reference, referenceContext);
    return reference.kind === 'wiki' && detectBrokenWikiLink(reference, referenceContext, usesWikiLinks);
  };

  for (const reference of references) {
    const resolved = resolveReference(reference);
    if (resolved?.file !== undefined && resolved.file !== page.path) links.files.add(resolved.file);
    if (resolved?.directory) links.directories.add(resolved.directory);
    if (!resolved && reference.kind === 'path') links.unresolvedPaths.push(reference.target);
    const brokenLink = classifyBrokenReference(reference, resolved !== undefined);
    if (brokenLink) links.brokenLinks.push(brokenLink);
  }
  for (const url of page.parsed.repositoryUrls ?? []) {
    const path = referenceContext.resolveRepositoryUrl(url);
    const resolved = path && referenceContext.resolver.resolveLinkTarget(joinProjectPath('', path));
    if (resolved && resolved.file && resolved.file !== page.path) links.files.add(resolved.file);
  }
  return links;
}

/** Returns every path reachable from `startPaths`, including those paths, without traversing `visitedPaths`. */
export function findReachablePaths(
  startPaths: Iterable<string>,
  getSuccessors: (path: string) => Iterable<string>,
  visitedPaths: { has(path: string): boolean } = new Set(),
): Set<string> {
  const reachablePaths = new Set([...startPaths].filter((path) => !visitedPaths.has(path)));
  for (const path of reachablePaths)
    for (const target of getSuccessors(path)) if (!visitedPaths.has(target)) reachablePaths.add(target);
  return reachablePaths;
}
