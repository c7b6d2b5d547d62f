import { formatPlural } from '../../text/format';
import { FixPlanner, getIndexPath } from '../fixes/fix-plan';
import type { DocRouting } from '../routing/doc-routing';
import { createDirectoryScorer } from './finding-weights';
import type { FindingRule, RuleResult } from './rule';
import { listCoveredFindings } from './unrouted-directory';

/** A list of at least this many docs from one directory belongs in an index, not in a file that every session loads. */
const MIN_LONG_LIST_DOC_COUNT = 5;

/** Whether `directory` consists of guides, has no router, and no single doc references all of them. */
export function lacksIndex(directory: string, { directories, unreachableDirectories }: DocRouting): boolean {
  if (directory === '' || !directories.canCreateIndex(directory) || directories.listRouters(directory).length > 0)
    return false;
  const docs = directories.routableDocsByDirectory.get(directory)!;
  if (docs.some(({ path }) => unreachableDirectories.has(path) || directories.isInSite(path))) return false;
  const topReferrer = directories.findTopReferrer(directory);
  const referencesAllDocs = topReferrer && topReferrer.count === docs.filter((doc) => doc !== topReferrer.doc).length;
  if (referencesAllDocs && (topReferrer.doc.loading !== 'launch' || docs.length < MIN_LONG_LIST_DOC_COUNT))
    return false;
  // A SKILL.md serves as the index of all files under its directory.
  return !topReferrer?.doc.path.endsWith('/SKILL.md');
}

/** Rule `no-index`. It covers the directory's unrouted docs, and has a fix only if there are some. */
export const checkMissingIndexes: FindingRule = (context, routing) => {
  const scoreDirectory = createDirectoryScorer(context);
  return [...routing.directories.routableDocsByDirectory].flatMap(([directory, docs]): RuleResult[] => {
    if (!lacksIndex(directory, routing)) return [];
    const unroutedDocs = docs.filter(({ path }) => !routing.routedPaths.has(path));
    const unroutedCount = unroutedDocs.length;
    const { weight, usageSuffix, isUsed } = scoreDirectory(directory, 1 + Math.min(2 * unroutedCount, 8));
    const indexPath = getIndexPath(directory, routing);
    const linkSource = unroutedCount === 0 ? undefined : routing.findLinkSource(indexPath);
    const unroutedClause =
      unroutedCount > 0 ? `, and nothing leads to ${unroutedCount < docs.length ? unroutedCount : 'any'} of them` : '';
    return [
      {
        rule: 'no-index',
        path: directory,
        message: `${directory}/ holds ${formatPlural(docs.length, 'doc')} but no index${unroutedClause}${usageSuffix}.`,
        weight,
        ...(unroutedCount > 0 && { coveredFindings: listCoveredFindings(unroutedDocs) }),
        fix: linkSource && {
          title: `Create ${indexPath} and link it from ${linkSource.path}`,
          buildPlan: () => new FixPlanner(routing, isUsed).addIndex(directory).buildPlan(),
        },
      },
    ];
  });
};
