import { readText, tryStat } from '../fs/files';
import { resolveContainedPath } from '../fs/path-containment';
import { getParentDirectory, getRelativePath, isMarkdownPath } from '../fs/paths';
import { getOrAdd } from '../util/collections';
import { formatErrorMessage, formatSizeLimitReason, type SkippedInput } from '../util/errors';
import { MAX_DOC_BYTES, type MarkdownPage } from './page-store';
import { joinProjectPath, type ReferenceResolver } from './reference-resolver';

/**
 * A published documentation site. Readers find its pages through its navigation rather than through links in other
 * docs.
 */
export interface DocSite {
  /** The directory that contains its pages. */
  directory: string;
  /** Its configuration file, or else its first page. */
  navigationFile: string;
  /** The pages that its navigation lists. */
  pages: Set<string>;
  /** Every path in its navigation, including redirects and generated pages, which have no file. */
  routes: Set<string>;
  /** Whether every route is a file or is listed in the navigation, so that a link to any other route is broken. */
  hasFixedRoutes: boolean;
}

interface SiteGenerator {
  configPattern: RegExp;
  /** The directory of the pages, relative to the directory of the configuration file. */
  pagesDirectory: string;
  /** Whether the configuration file lists each page; otherwise every page is published and listed. */
  listsPages: (text: string) => boolean;
  /** A directory that must be next to the configuration file, if that has a name that other programs use too. */
  markerDirectory?: string;
}

const returnFalse = () => false;
const SITE_GENERATORS: SiteGenerator[] = [
  { configPattern: /mkdocs[\w.-]*\.ya?ml/, pagesDirectory: 'docs', listsPages: (text) => /^nav:/m.test(text) },
  { configPattern: /(docs|mint|[\w-]+-pages)\.json/, pagesDirectory: '.', listsPages: () => true },
  { configPattern: /([\w.]*[-_])?(nav|navigation|toc)\.(json|ya?ml)/, pagesDirectory: '.', listsPages: () => true },
  {
    configPattern: /(sidebars|docusaurus\.config)\.(json|[cm]?[jt]s)/,
    pagesDirectory: 'docs',
    listsPages: returnFalse,
  },
  { configPattern: /\.(vitepress|vuepress)\/config\.[cm]?[jt]s/, pagesDirectory: '..', listsPages: returnFalse },
  { configPattern: /astro\.config\.[cm]?[jt]s/, pagesDirectory: 'src/content', listsPages: returnFalse },
  { configPattern: /hugo\.(toml|ya?ml)/, pagesDirectory: 'content', listsPages: returnFalse },
  {
    configPattern: /config\.(toml|ya?ml|json)/,
    markerDirectory: 'layouts',
    pagesDirectory: 'content',
    listsPages: returnFalse,
  },
  { configPattern: /book\.toml/, pagesDirectory: 'src', listsPages: returnFalse },
  {
    configPattern: /(?<=(^|\/)docs?\/(source\/)?)(conf\.py|_config\.yml)/,
    pagesDirectory: '.',
    listsPages: returnFalse,
  },
];
const createFileNamePattern = (source: string) => new RegExp(`(?:^|/)(?:${source})$`);
const ANY_SITE_CONFIG_PATTERN = createFileNamePattern(
  SITE_GENERATORS.map(({ configPattern }) => configPattern.source).join('|'),
);
/** Matches a quoted key (not captured), a quoted value, or an unquoted value at the end of a line. */
const CONFIG_VALUE_PATTERN =
  /"(?:\\.|[^"\\\n])*"\s*:(?=\s*["'[{\n])|"([^"\n]*)"|'([^'\n]*)'|(?:: |^\s*- )\s*([^\s"':#][^\n:#]*?)\s*(?:#.*)?$/gm;

export const isSiteConfigFile = (path: string): boolean => ANY_SITE_CONFIG_PATTERN.test(path);

export function findSites(root: string, resolver: ReferenceResolver, skipped: SkippedInput[]): DocSite[] {
  const sites = new Map<string, DocSite>();
  const files = [...resolver.files.keys()];
  // Shortest path first, so that a site is identified by its main configuration file rather than by an included one.
  for (const navigationFile of files.filter(isSiteConfigFile).sort((a, b) => a.length - b.length)) {
    const generator = SITE_GENERATORS.find(({ configPattern }) =>
      createFileNamePattern(configPattern.source).test(navigationFile),
    )!;
    const { markerDirectory } = generator;
    if (
      markerDirectory &&
      !resolver.directories.has(joinProjectPath(getParentDirectory(navigationFile), markerDirectory))
    )
      continue;
    const text = readNavigationFile(root, navigationFile, skipped).replace(/^\s*#.*/gm, '');
    const pagesDirectory = /^docs_dir:\s*["']?([^\s"']+)/m.exec(text)?.[1] ?? generator.pagesDirectory;
    const directory = joinProjectPath(getParentDirectory(navigationFile), pagesDirectory);
    const values = Array.from(
      text.matchAll(CONFIG_VALUE_PATTERN),
      ([, doubleQuoted, singleQuoted, unquoted]) => doubleQuoted ?? singleQuoted ?? unquoted,
    );
    const routes = values.flatMap((value) => (value ? [joinProjectPath(directory, `./${value}`)] : []));
    const pages = generator.listsPages(text)
      ? routes.flatMap((route) => resolver.resolveLinkTarget(route)?.file ?? [])
      : files.filter((path) => getRelativePath(directory, path) !== undefined || directory === '');
    if (!pages.some(isMarkdownPath)) continue;
    const hasFixedRoutes = /(docs|mint)\.json$/.test(navigationFile) && !/"(openapi|asyncapi)"\s*:/.test(text);
    const site = getOrAdd(sites, directory, (): DocSite => ({
      directory,
      navigationFile,
      hasFixedRoutes,
      pages: new Set(),
      routes: new Set(),
    }));
    for (const page of pages) if (isMarkdownPath(page)) site.pages.add(page);
    for (const route of routes) site.routes.add(route);
  }
  return [...sites.values()];
}

/** Finds sites that are configured outside the project and can be detected only from their pages' front matter. */
export function inferSitesFromFrontMatter(pages: Iterable<MarkdownPage>, configuredSites: DocSite[]): DocSite[] {
  const pagesWithMenuPosition = [...pages].filter(
    ({ path, parsed }) => parsed.hasMenuPosition && path.includes('/') && !findSiteForPath(configuredSites, path),
  );
  const paths = pagesWithMenuPosition.map(({ path }) => path).sort((a, b) => a.length - b.length);
  return [...Map.groupBy(paths, (path) => path.slice(0, path.indexOf('/')))].map(([directory, pagePaths]) => ({
    directory,
    navigationFile: pagePaths.find((path) => /\/_?index\.\w+$/.test(path)) ?? pagePaths[0]!,
    pages: new Set(pagePaths),
    routes: new Set(),
    hasFixedRoutes: false,
  }));
}

/**
 * Finds the site that contains `path`, whether or not its navigation lists it. A site at the project root contains only
 * the pages that it lists.
 */
export function findSiteForPath(sites: DocSite[], path: string): DocSite | undefined {
  return (
    sites.find(({ pages }) => pages.has(path)) ??
    sites.find(({ directory }) => directory !== '' && getRelativePath(directory, path) !== undefined)
  );
}

function readNavigationFile(root: string, path: string, skipped: SkippedInput[]): string {
  try {
    const file = resolveContainedPath(root, path);
    if ((tryStat(file)?.size ?? 0) <= MAX_DOC_BYTES) return readText(file) ?? '';
    skipped.push({ file: path, line: null, reason: formatSizeLimitReason(MAX_DOC_BYTES) });
  } catch (error) {
    skipped.push({ file: path, line: null, reason: formatErrorMessage(error) });
  }
  return '';
}
