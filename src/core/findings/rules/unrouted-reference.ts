import type { Doc } from '../../docs/doc-set';
import { listAncestorDirectories } from '../../fs/paths';
import { formatPathSample, formatPlural } from '../../text/format';
import { getOrAdd, incrementCount } from '../../util/collections';
import { findCommonDirectory, MIN_INDEX_DOC_COUNT } from '../routing/doc-directories';
import type { DocRouting } from '../routing/doc-routing';
import { discountWeight } from './finding-weights';
import type { RuleResult } from './rule';
import { listCoveredFindings } from './unrouted-directory';

const DOC_WEIGHT = 1;
const DIRECTORY_WEIGHT = 2;

/** Returns `results` and the findings for unrouted reference docs, with one finding for each cause. */
export function addUnroutedReferences(results: RuleResult[], routing: DocRouting): RuleResult[] {
  return mergeIntoDirectories([...results, ...checkUnroutedReferences(routing)], routing);
}

/** Reports the unrouted docs that show no evidence of guiding work on the code. They get no fix. */
function checkUnroutedReferences({ directories, routedPaths }: DocRouting): RuleResult[] {
  const docs = directories.referenceDocs.filter(({ path }) => !routedPaths.has(path));
  const listOwningDirectories = ({ path }: Doc) =>
    listAncestorDirectories(path).filter(
      (directory, index) => directory !== '' && (index === 0 || directories.hasMostlyDocs(directory)),
    );
  const docCounts = new Map<string, number>();
  for (const directory of docs.flatMap(listOwningDirectories)) incrementCount(docCounts, directory);
  const groups = Map.groupBy(docs, (doc) =>
    listOwningDirectories(doc).findLast((directory) => docCounts.get(directory)! >= MIN_INDEX_DOC_COUNT),
  );
  return [...groups].flatMap(([groupDirectory, groupDocs]): RuleResult[] => {
    if (groupDirectory === undefined || groupDocs.length < MIN_INDEX_DOC_COUNT) return groupDocs.map(createDocResult);
    const directory = findCommonDirectory(groupDocs);
    const lacksIndex = directories.isPartlyRoutedWithoutIndex(directory, routedPaths);
    return [
      {
        rule: lacksIndex ? 'no-index' : 'unreachable',
        path: directory,
        message: `No instruction file leads to ${formatPlural(groupDocs.length, 'doc')} in ${directory}/${lacksIndex ? ', which has no index' : ''}.`,
        weight: discountWeight(directory, DIRECTORY_WEIGHT),
        coveredFindings: listCoveredFindings(groupDocs),
      },
    ];
  });
}

function createDocResult(doc: Doc): RuleResult {
  const { path, linkedFrom } = doc;
  const message = linkedFrom.length === 0 ? `No doc refers to ${path}.` : `No instruction file leads to ${path}.`;
  return { ...listCoveredFindings([doc])[0]!, message, weight: discountWeight(path, DOC_WEIGHT) };
}

/** Merges each routing finding without a fix into that of its outermost reported directory. */
function mergeIntoDirectories(results: RuleResult[], { directories }: DocRouting): RuleResult[] {
  const resultsByDirectory = new Map(
    results.toReversed().flatMap((result) => (result.coveredFindings ? [[result.path, result]] : [])),
  );
  const mergedPathsByOwner = new Map<RuleResult, string[]>();
  const retainedResults = results.filter((result) => {
    const { rule, path, fix, coveredFindings } = result;
    if (fix || !['router-gap', 'unreachable', 'no-index'].includes(rule)) return true;
    // A page that a site's navigation omits has a different cause than the site's finding.
    if (directories.isInSite(path)) return true;
    const directory = [path, ...listAncestorDirectories(path)].findLast((ancestor) => resultsByDirectory.has(ancestor));
    const owner = directory === undefined ? undefined : resultsByDirectory.get(directory);
    if (!owner || owner === result) return true;
    owner.coveredFindings = [...owner.coveredFindings!, ...(coveredFindings ?? [{ rule, path }])];
    // A `no-index` result without `coveredFindings` is about docs that have a route.
    const unroutedPaths = coveredFindings?.map((covered) => covered.path) ?? (rule === 'no-index' ? [] : [path]);
    if (unroutedPaths.length > 0) getOrAdd(mergedPathsByOwner, owner, () => []).push(...unroutedPaths);
    owner.weight = Math.max(owner.weight, result.weight);
    return false;
  });
  for (const [owner, paths] of mergedPathsByOwner)
    owner.message += ` Also without a route: ${formatPathSample(paths)}.`;
  return retainedResults;
}
