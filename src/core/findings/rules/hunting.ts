import type { Doc } from '../../docs/doc-set';
import { getParentDirectory, listAncestorDirectories } from '../../fs/paths';
import { formatPlural } from '../../text/format';
import type { AnalysisContext } from '../analysis/analysis-context';
import { FixPlanner, getIndexPath } from '../fixes/fix-plan';
import { formatDirectoryTitle } from '../routing/doc-directories';
import type { DocRouting } from '../routing/doc-routing';
import { countReadsByDirectory } from './finding-weights';
import type { FindingRule, Fix, RuleResult } from './rule';

const MIN_SEARCH_COUNT = 5;
const MAX_READS_PER_SEARCH = 2;

/** Rule `hunting`: agents repeatedly search a directory instead of following a link to the doc that they need. */
export const checkRepeatedSearches: FindingRule = (context, routing) => {
  const searchedDirectories = [...context.usageSummary.searchCountsByDirectory].filter(
    ([directory, count]) => directory && count >= MIN_SEARCH_COUNT,
  );
  if (searchedDirectories.length === 0) return [];
  const readCountByDirectory = countReadsByDirectory(context);
  const docDirectories = new Set([...context.docSet.docs.keys()].flatMap(listAncestorDirectories));
  const launchDocs = [...context.docSet.pages.values()].filter(({ loading }) => loading === 'launch');

  return searchedDirectories.flatMap(([path, searchCount]): RuleResult[] => {
    const readCount = readCountByDirectory.get(path) ?? 0;
    if (!docDirectories.has(path) || readCount > MAX_READS_PER_SEARCH * searchCount) return [];
    const messagePrefix = `Agents searched ${path}/ ${formatPlural(searchCount, 'time')} for ${formatPlural(readCount, 'read')} there`;
    const createResults = (cause: string, fix?: Fix): RuleResult[] => [
      { rule: 'hunting', path, message: `${messagePrefix}, ${cause}.`, weight: 30 + 3 * searchCount, fix },
    ];

    const [router] = routing.directories.listRouters(path);
    const isInSite = routing.directories.isInSite(router?.path ?? `${path}/`);
    if (!router) return createResults('and it has no index', isInSite ? undefined : createIndexFix(path, routing));
    const unlistedDocs = isInSite ? [] : findUnlistedDocs(router, path, routing);
    const referrer = launchDocs.find((doc) => doc === router || doc.refersTo.includes(router.path));
    if (unlistedDocs.length > 0 || !referrer) {
      const cause = referrer
        ? `${router.path} leaves out ${formatPlural(unlistedDocs.length, 'doc')}`
        : `no instruction file points at ${router.path}`;
      return createResults(`and ${cause}`, createMissingLinksFix(router, unlistedDocs, !referrer, routing));
    }
    // `referrer` links to `router`, which lists every doc, so only searches since either file was last modified are
    // relevant.
    if (countSearchesSince(Math.max(router.mtime, referrer.mtime), path, context) < MIN_SEARCH_COUNT) return [];
    return createResults(`although ${referrer.path} points at ${router.path}: say there when to read which doc`);
  });
};

function findUnlistedDocs(router: Doc, directory: string, { directories }: DocRouting): Doc[] {
  const listedPaths = new Set([router.path, ...router.refersTo]);
  return (directories.routableDocsByDirectory.get(directory) ?? []).filter(({ path }) => !listedPaths.has(path));
}

function countSearchesSince(sinceTimestamp: number, directory: string, { usageSummary }: AnalysisContext): number {
  let count = 0;
  for (const { at: timestamp } of usageSummary.iterateEvents({ kinds: ['search'], subject: directory }))
    if (timestamp > sinceTimestamp) count++;
  return count;
}

function createIndexFix(directory: string, routing: DocRouting): Fix | undefined {
  const entryPoint = routing.entryPoint && routing.getEditableDoc(routing.entryPoint);
  if (!entryPoint || !routing.directories.routableDocsByDirectory.has(directory)) return undefined;
  return {
    title: `Create ${getIndexPath(directory, routing)} and link it from ${entryPoint.path}`,
    buildPlan: () => new FixPlanner(routing, true).addIndex(directory, entryPoint.path).buildPlan(),
  };
}

function createMissingLinksFix(
  router: Doc,
  unlistedDocs: Doc[],
  needsEntryLink: boolean,
  routing: DocRouting,
): Fix | undefined {
  const entryPoint = routing.entryPoint && routing.getEditableDoc(routing.entryPoint);
  const editableRouter = routing.getEditableDoc(router);
  if (!entryPoint || (unlistedDocs.length > 0 && !editableRouter)) return undefined;
  const listDescription = `${formatPlural(unlistedDocs.length, 'more doc')} in`;
  const linksWholeSite = routing.siteSections.some(({ isWholeSite, pages }) => isWholeSite && pages.includes(router));
  // In a site, a link to the directory also covers the pages that only the navigation lists.
  const directory = getParentDirectory(router.path);
  const target = routing.directories.isInSite(router.path)
    ? { path: `${directory}/`, title: formatDirectoryTitle(directory) }
    : router;
  const targetDescription = linksWholeSite ? `${target.path} and the other parts of the docs site` : target.path;
  return {
    title: needsEntryLink
      ? `Link ${targetDescription} from ${entryPoint.path}${unlistedDocs.length > 0 ? `, and list ${listDescription} it` : ''}`
      : `List ${listDescription} ${router.path}`,
    buildPlan() {
      const planner = new FixPlanner(routing, true);
      if (needsEntryLink) planner.addLink(entryPoint.path, target);
      for (const doc of unlistedDocs) planner.addLink(editableRouter?.path, doc);
      return planner.buildPlan();
    },
  };
}
