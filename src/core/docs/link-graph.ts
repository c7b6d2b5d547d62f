import type { AppPaths } from '../config/app-paths';
import { matchesExclusion } from '../config/exclusion-patterns';
import { findUnmatchedPatterns, type ProjectSettings } from '../config/project-settings';
import { getBaseName, isMarkdownPath, normalizePath } from '../fs/paths';
import type { FileRename } from '../git/renames';
import type { Project } from '../model/project';
import { findIntentionallyUnlistedPaths } from './broken-links';
import { hasClientRole } from './client-roles';
import { readLoadRules } from './client-settings';
import { Doc } from './doc';
import type { DocSet } from './doc-set';
import { GitMoveHistory } from './git-moves';
import type { FileInventory } from './inventory';
import { findReachablePaths, resolvePageLinks, type ResolvedLinks } from './links';
import { findClientFileLoads, type ClientFileLoad } from './loading';
import type { MarkdownPage, PageStore, UnsavedTexts } from './page-store';
import { ReferenceResolver } from './reference-resolver';
import { createRepositoryUrlResolver } from './repository-urls';
import { isVendored, selectDocs } from './scope';
import { findSiteForPath, findSites, inferSitesFromFrontMatter } from './sites';

export async function readDocSet(
  project: Project,
  { files: diskPaths, symlinkedInstructionFiles, unstagedRenames, skipped, restrictsReads }: FileInventory,
  settings: ProjectSettings,
  store: PageStore,
  listRenames: (docs: Set<string>) => FileRename[],
  appPaths: AppPaths,
  unsavedTexts: UnsavedTexts,
): Promise<Omit<DocSet, 'scanLoadedPaths' | 'listRenames'>> {
  const root = normalizePath(project.root);
  const isIncluded = (path: string) => !matchesExclusion(settings.excludedDirectories, `${root}/${path}`);
  const files = [...diskPaths.keys()].filter(isIncluded);
  skipped.push(...findUnmatchedPatterns(settings, [...diskPaths.keys()]));
  const docPaths = selectDocs(files, settings);
  const resolver = new ReferenceResolver(diskPaths);
  const sites = findSites(project.root, resolver, skipped);

  const pages = new Map<string, MarkdownPage>();
  const requestedPaths = new Set<string>();
  const isTextFile = (path: string) => docPaths.has(path) || isMarkdownPath(path) || hasClientRole(path);
  const canRead = (path: string) =>
    isIncluded(path) && (!restrictsReads || diskPaths.has(path) || symlinkedInstructionFiles.includes(path));
  const readPages = async (paths: string[]) => {
    const newPaths = paths.filter((path) => !requestedPaths.has(path) && requestedPaths.add(path) && canRead(path));
    const newDiskPaths = newPaths.map((path) => diskPaths.get(path) ?? path);
    for (const page of await store.read(newDiskPaths, isTextFile, skipped, unsavedTexts)) pages.set(page.path, page);
  };
  await readPages([
    ...docPaths,
    ...files.filter((path) => hasClientRole(path) && !isVendored(path)),
    ...symlinkedInstructionFiles,
  ]);
  sites.push(...inferSitesFromFrontMatter(pages.values(), sites));
  const userPaths = restrictsReads ? undefined : appPaths;
  const rulesByClient = await readLoadRules(project, userPaths, canRead, skipped);
  const clients = await findClientFileLoads(rulesByClient, { root, home: userPaths?.home, files, pages, readPages });
  const loads = [...clients.values()].flatMap((client) => client.loads);
  const usedLoads = loads.filter(({ client }) => clients.get(client)!.isInUse);

  const loadsByPath = Map.groupBy(usedLoads, ({ path }) => path);
  const moves = new GitMoveHistory(project.root, () => listRenames(docPaths), resolver);
  const resolveRepositoryUrl = createRepositoryUrlResolver(project.root);
  for (const { path, parsed } of pages.values())
    if (parsed.declaredName) resolver.pathsByDeclaredName.set(parsed.declaredName, path);
  const links = new Map<string, ResolvedLinks>();
  // The iterator also visits the pages that `readPages` adds during the loop.
  for (const [path, page] of pages) {
    // References in a symlinked file are relative to its real path.
    const referenceContext = {
      from: page.realPath,
      site: findSiteForPath(sites, path),
      resolver,
      moves,
      resolveRepositoryUrl,
    };
    const pageLinks = resolvePageLinks(page, loadsByPath.get(path) ?? [], referenceContext);
    links.set(path, pageLinks);
    const unreadPaths = [...pageLinks.files].filter((file) => !requestedPaths.has(file) && isMarkdownPath(file));
    if (unreadPaths.length > 0) await readPages(unreadPaths);
  }
  store.save(pages);

  const missingPaths = [...links.values()].flatMap(({ brokenLinks }) => brokenLinks.map((link) => link.missingPath));
  const unlistedPaths = findIntentionallyUnlistedPaths(project.root, missingPaths);
  const isPage = (path: string) => pages.has(path) && isTextFile(path);
  const allPages = new Map(
    [...pages].map(([path, page]) => [path, new Doc(page, links.get(path)!, isPage, unlistedPaths)]),
  );
  const docs = new Map([...allPages].filter(([path]) => docPaths.has(path)));
  for (const { path, refersTo } of docs.values())
    for (const target of refersTo) allPages.get(target)!.linkedFrom.push(path);
  assignLoadingModes(allPages, usedLoads, settings);
  const autoLoadedPaths = [...allPages.values()].filter(({ loading }) => loading !== 'read').map(({ path }) => path);
  for (const path of findReachablePaths(autoLoadedPaths, createSuccessorLookup(allPages)))
    allPages.get(path)!.reachable = true;
  return {
    root: project.root,
    resolver,
    docs,
    pages: allPages,
    clients,
    loads,
    sites,
    files,
    unstagedRenames,
    skipped,
  };
}

/**
 * Returns a function that lists a page's successors in the link graph: the pages that it references and, for a symbolic
 * link, its target.
 */
export function createSuccessorLookup(pages: Map<string, Doc>): (path: string) => string[] {
  return (path) => {
    const { refersTo, realPath } = pages.get(path)!;
    return realPath !== path && pages.has(realPath) ? [...refersTo, realPath] : refersTo;
  };
}

function assignLoadingModes(pages: Map<string, Doc>, loads: ClientFileLoad[], settings: ProjectSettings): void {
  const setLoadingMode = (path: string, atLaunch: boolean) => {
    for (const doc of [pages.get(path), pages.get(pages.get(path)!.realPath)]) {
      if (doc && doc.loading !== 'launch') doc.loading = atLaunch ? 'launch' : 'conditional';
    }
  };
  for (const load of loads) {
    pages.get(load.path)!.loads.push(load);
    setLoadingMode(load.path, load.atLaunch);
  }
  // A skill outside the client directories is distributed for installation, so it is treated like any other skill.
  for (const path of pages.keys()) if (getBaseName(path) === 'SKILL.md') setLoadingMode(path, false);
  for (const path of settings.alwaysLoadedPattern?.filterPaths([...pages.keys()]) ?? []) setLoadingMode(path, true);
}
