import { join } from 'node:path';
import { tryStat } from '../fs/files';
import { getParentDirectory, isMarkdownPath, listAncestorDirectories } from '../fs/paths';
import { findIgnoredPaths } from '../git/git';
import type { GitMoveHistory } from './git-moves';
import { findLikelyTarget } from './likely-target';
import { getReferencePath, isOutsideProject, joinProjectPath, type ReferenceResolver } from './reference-resolver';
import type { DocReference, ReferenceKind } from './references';
import type { DocSite } from './sites';
import { getDocusaurusOriginalPath, replaceLocaleDirectory } from './translations';

export interface BrokenLink extends DocReference {
  /** A path in prose is checked by the rule `stale-path`. */
  kind: Exclude<ReferenceKind, 'path'>;
  /** The project-relative path that the link resolves to, which does not exist. */
  missingPath: string;
  /** The most likely current path of the target, if there is a single candidate. */
  movedTo: string | undefined;
  /** Whether git recorded the move to `movedTo`. Otherwise it is inferred from the file name. */
  isRename?: boolean;
}

const PLACEHOLDER_PATTERN =
  /[{}<>$*|]|^~\/|\.\.\.|…|(^|\/)path\/to\b|^www\.|^[\w.-]+\.(com|org|net|io|dev|ai)(\/|$)|^[\w.+-]+@/i;

/** The doc that contains a reference (`from`), and the lookups needed to resolve it. */
export interface ReferenceContext {
  from: string;
  site: DocSite | undefined;
  resolver: ReferenceResolver;
  moves: GitMoveHistory;
  resolveRepositoryUrl: (url: string) => string | undefined;
}

/**
 * `[[name]]` has other uses, so it counts as a link only if it has a Markdown extension or another wiki link in the doc
 * resolves (`usesWikiLinks`). In an agent's memory, it may name a note that is yet to be written.
 */
export function detectBrokenWikiLink(
  reference: DocReference,
  { from, resolver }: ReferenceContext,
  usesWikiLinks: boolean,
): BrokenLink | undefined {
  const missingPath = getReferencePath(reference);
  const isLink =
    isMarkdownPath(missingPath) || (usesWikiLinks && /^[^.]+$/.test(missingPath) && !/(^|[/-])memory\//.test(from));
  const isAmbiguous = !missingPath.includes('/') && resolver.findSameNameFiles(missingPath).length > 0;
  const isBroken = isLink && !isAmbiguous && !PLACEHOLDER_PATTERN.test(missingPath) && !isOutsideProject(missingPath);
  return isBroken ? { ...reference, kind: 'wiki', missingPath, movedTo: undefined } : undefined;
}

/**
 * Classifies an unresolved link as broken. Returns `undefined` if it may be an example, a web route or a generated
 * page. Git history affects only `movedTo`, so that a shallow clone has the same broken links.
 */
export function detectBrokenLink(
  reference: DocReference,
  { from, site, resolver, moves }: ReferenceContext,
): BrokenLink | undefined {
  const path = getReferencePath(reference);
  if (path === '' || PLACEHOLDER_PATTERN.test(path)) return undefined;
  const isRootRelative = path.startsWith('/');
  const missingPath = isRootRelative
    ? joinProjectPath(site?.directory ?? '', path.slice(1))
    : joinProjectPath(getParentDirectory(from), path);
  // Paths outside the project cannot be checked, nor can paths under a submodule or a symlinked directory, which git
  // lists as a file.
  if (
    isOutsideProject(missingPath) ||
    listAncestorDirectories(missingPath).some((directory) => resolver.files.has(directory))
  )
    return undefined;
  const pagePaths = isMarkdownPath(path) ? [missingPath] : site ? [`${missingPath}.md`, `${missingPath}.mdx`] : [];
  const isUncommittedDeletion = () => pagePaths.some((page) => moves.wereCommitted(page));
  const findSameNameTarget = () => {
    const candidatePath = findLikelyTarget(path, missingPath, from, resolver);
    return candidatePath && !moves.wereCommitted(missingPath, candidatePath) ? candidatePath : undefined;
  };
  // Site navigation may list redirects and generated pages, but an entry for a moved or deleted file is stale.
  const isStale = () => isMarkdownPath(path) && (isUncommittedDeletion() || findSameNameTarget());
  if (site && isRoute(missingPath, site) && !isStale()) return undefined;
  // A translated site serves the original page when the translation is missing.
  if (
    site &&
    replaceLocaleDirectory(from) &&
    resolver.resolveLinkTarget(replaceLocaleDirectory(missingPath) ?? missingPath)
  )
    return undefined;
  const originalPath = getDocusaurusOriginalPath(from);
  if (originalPath && resolver.resolve(reference, originalPath)) return undefined;

  const isFilePath = /\/|\.\w+$/.test(path) && !/\.html?$/.test(path);
  const isMissingRoute = () =>
    site?.hasFixedRoutes &&
    /^(\/[^/.]+){2,}$/.test(path) &&
    (resolver.directories.has(getParentDirectory(missingPath)) || findSameNameTarget());
  const isBroken =
    isMarkdownPath(path) ||
    isUncommittedDeletion() ||
    isMissingRoute() ||
    (reference.kind === 'link' &&
      !site &&
      !isRootRelative &&
      (isFilePath || isMarkdownPath(findSameNameTarget() ?? '')));
  if (!isBroken) return undefined;

  const resolveFromPreviousPath = () => {
    const previousPath = isRootRelative ? undefined : moves.getPreviousPath(from);
    return previousPath && moves.getCurrentPath(joinProjectPath(getParentDirectory(previousPath), path));
  };
  const recordedPath = pagePaths.map((page) => moves.getCurrentPath(page)).find(Boolean) ?? resolveFromPreviousPath();
  const movedTo = recordedPath ?? findSameNameTarget();
  const kind = reference.kind === 'import' ? 'import' : 'link';
  return { ...reference, kind, missingPath, movedTo, isRename: recordedPath !== undefined };
}

/** A wildcard redirect such as `/old/:slug*` matches every path under its directory. */
function isRoute(path: string, { routes }: DocSite): boolean {
  const wildcards = listAncestorDirectories(path).flatMap((directory) =>
    [':slug*', ':path*', '*'].map((wildcard) => `${directory}/${wildcard}`),
  );
  return [path, ...wildcards].some((route) => routes.has(route));
}

/**
 * Returns the `paths` that git ignores, or that exist on disk although git does not list them. These are build output
 * or personal files.
 */
export function findIntentionallyUnlistedPaths(root: string, paths: string[]): Set<string> {
  if (paths.length === 0) return new Set();
  const ignoredPaths = findIgnoredPaths(root, paths, { includeTracked: true }) ?? [];
  return new Set([...ignoredPaths, ...paths.filter((path) => tryStat(join(root, path)))]);
}
