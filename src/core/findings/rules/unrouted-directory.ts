import type { Doc } from '../../docs/doc-set';
import { formatList, formatPlural } from '../../text/format';
import { FixPlanner, getIndexPath } from '../fixes/fix-plan';
import { isListedByDirectory } from '../routing/doc-directories';
import type { DocRouting, UnreachableDirectory } from '../routing/doc-routing';
import { describeNavigation } from '../routing/site-sections';
import { createDirectoryScorer } from './finding-weights';
import type { FindingRule, Fix, RuleResult } from './rule';

/** Reports one finding for each unreachable directory, regardless of the number of docs in it. */
export const checkUnroutedDirectories: FindingRule = (context, routing) => {
  const scoreDirectory = createDirectoryScorer(context);
  return [...new Set(routing.unreachableDirectories.values())].map((unreachableDirectory) => {
    const { directory, docs } = unreachableDirectory;
    const { weight, usageSuffix, isUsed } = scoreDirectory(directory, 6 + 2 * Math.log2(docs.length));
    const referrerPath =
      routing.directories.listRouters(directory).length === 0
        ? routing.directories.autoLoadedReferrerByPath.get(directory)
        : undefined;
    const docCountText = formatPlural(docs.length, 'doc');
    const totalDocCount = [...context.docSet.docs.keys()].filter((path) => path.startsWith(`${directory}/`)).length;
    const site = context.docSet.sites.find((candidate) => directory.startsWith(`${candidate.directory}/`));
    return {
      rule: referrerPath ? 'no-index' : 'unreachable',
      path: directory,
      message: referrerPath
        ? `${referrerPath} names ${directory}/, but no index there says what its ${docCountText} are for${usageSuffix}.`
        : `No instruction file leads to ${docs.length < totalDocCount ? '' : 'any of the '}${docCountText} in ${directory}/${site ? `, and ${describeNavigation(site)} lists none` : ''}${usageSuffix}.`,
      weight,
      fix: site ? undefined : createDirectoryRouteFix(unreachableDirectory, isUsed, routing),
      coveredFindings: listCoveredFindings(docs),
    };
  });
};

/** Returns the findings that `docs` would produce individually. */
export function listCoveredFindings(docs: Doc[]): NonNullable<RuleResult['coveredFindings']> {
  return docs.map(({ path, linkedFrom }) => ({ rule: linkedFrom.length ? 'unreachable' : 'router-gap', path }));
}

function createDirectoryRouteFix(
  { directory, docs }: UnreachableDirectory,
  isUsed: boolean,
  routing: DocRouting,
): Fix | undefined {
  const [router] = routing.directories.listRouters(directory);
  if (router && docs.some(({ path }) => isListedByDirectory(path, router) && !router.refersTo.includes(path)))
    return undefined;
  const indexPath = router?.path ?? getIndexPath(directory, routing);
  const linkSource = routing.findLinkSource(indexPath);
  const buildPlan = () => new FixPlanner(routing, isUsed).routeDoc(docs[0]!).buildPlan();
  if (!router && !routing.directories.canCreateIndex(directory)) {
    const title = `Link ${formatList(docs.map(({ path }) => path))}`;
    return linkSource && { title: `${title} from ${linkSource.path}`, buildPlan };
  }
  if (routing.routedPaths.has(indexPath)) return { title: `List them in ${indexPath}`, buildPlan };
  return (
    linkSource && {
      title: `${router ? `Link ${indexPath}` : `Create ${indexPath} and link it`} from ${linkSource.path}`,
      buildPlan,
    }
  );
}
