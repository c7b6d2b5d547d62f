import type { Doc, DocSet } from '../../docs/doc-set';
import type { DocSite } from '../../docs/sites';
import { isMarkdownPath, listAncestorDirectories } from '../../fs/paths';
import { formatDirectoryTitle, MIN_INDEX_DOC_COUNT, type DocDirectoryIndex } from './doc-directories';

/** Pages that a site's navigation lists but that are unreachable from any instruction file. */
export interface SiteSection {
  directory: string;
  pages: Doc[];
  /** Whether no page of the site is reachable, so that this section is the entire site. */
  isWholeSite: boolean;
  /** What an instruction file must link to: directories, or individual pages if there are few. */
  linkTargets: LinkTarget[];
}

/** Navigation that is generated from the pages' front matter has no file name, so it gets a generic description. */
export const describeNavigation = ({ navigationFile }: DocSite): string =>
  isMarkdownPath(navigationFile) ? "the site's menu" : navigationFile;

/**
 * Returns the unreachable sections of `site`. Its navigation serves as the index of each directory, so a page is not
 * reported if an instruction file references its directory.
 */
export function findUnreachableSiteSections(
  site: DocSite,
  { docs }: DocSet,
  directories: DocDirectoryIndex,
): SiteSection[] {
  const getSectionDirectory = ({ path }: Doc) =>
    listAncestorDirectories(path).findLast((ancestor) => ancestor.length > site.directory.length) ?? site.directory;
  const isDirectoryReferenced = (doc: Doc) =>
    listAncestorDirectories(doc.path).some(
      (directory) =>
        directory.length >= getSectionDirectory(doc).length && directories.autoLoadedReferrerByPath.has(directory),
    );
  const publishedDocs = [...site.pages]
    .flatMap((path) => docs.get(path) ?? [])
    .filter((doc) => directories.isRoutable(doc));
  const unreachableDocs = publishedDocs.filter((doc) => !doc.reachable && !isDirectoryReferenced(doc));

  const sections = [...Map.groupBy(unreachableDocs, getSectionDirectory)].map(([directory, pages]) => ({
    directory,
    pages,
    isWholeSite: false,
    linkTargets:
      directory === '' || pages.length < MIN_INDEX_DOC_COUNT
        ? pages
        : [{ path: `${directory}/`, title: formatDirectoryTitle(directory) }],
  }));
  if (sections.length < 2 || unreachableDocs.length < publishedDocs.length) return sections;
  return [
    {
      directory: site.directory,
      pages: unreachableDocs,
      isWholeSite: true,
      linkTargets: sections.flatMap((section) => section.linkTargets),
    },
  ];
}

export interface LinkTarget {
  path: string;
  title: string;
  /** A line of Markdown that tells when to read the target. */
  description?: string | undefined;
}
