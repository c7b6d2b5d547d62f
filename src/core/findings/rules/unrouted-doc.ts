import type { Doc } from '../../docs/doc-set';
import { findSiteForPath } from '../../docs/sites';
import { getParentDirectory } from '../../fs/paths';
import { formatPlural } from '../../text/format';
import { getProtectionReasons } from '../analysis/doc-protection';
import { hasDevelopmentTopic } from '../analysis/doc-purpose';
import { FixPlanner } from '../fixes/fix-plan';
import { isListedByDirectory } from '../routing/doc-directories';
import type { DocRouting } from '../routing/doc-routing';
import { hasLinkEvidence } from '../routing/link-evidence';
import { describeNavigation } from '../routing/site-sections';
import { createDirectoryScorer, MAX_WEIGHTED_READ_COUNT } from './finding-weights';
import { lacksIndex } from './no-index';
import type { FindingRule, Fix, RuleResult } from './rule';

/** An orphan doc that agents have used is reported only after this many reads, which rules out an incidental read. */
const MIN_ORPHAN_READ_COUNT = 3;
/** A doc with fewer lines ranks below an otherwise equal doc. */
const MIN_NON_STUB_LINE_COUNT = 15;

/**
 * Rule `router-gap`: the doc is unread, and no other doc references it. Rule `unreachable`: the doc is referenced only
 * by unrouted docs, or it has no references but agents read it repeatedly.
 */
export const checkUnroutedDocs: FindingRule = (context, routing) => {
  const usage = context.usageSummary.getDocUsage(context.now);
  const protectionReasons = getProtectionReasons(context);
  const criticalPaths =
    context.settings.criticalPattern?.filterPaths(routing.unroutedDocs.map(({ path }) => path)) ?? new Set();
  const scoreDirectory = createDirectoryScorer(context);
  return routing.unroutedDocs.flatMap((doc): RuleResult[] => {
    const { path, linkedFrom, refersTo } = doc;
    const isOrphan = linkedFrom.length === 0;
    const readCount = usage.get(path)?.reads ?? 0;
    if (routing.unreachableDirectories.has(path) || (isOrphan && usage.has(path) && readCount < MIN_ORPHAN_READ_COUNT))
      return [];
    // The `no-index` finding of the directory covers this doc, unless agents have shown that they need it.
    if (readCount === 0 && lacksIndex(getParentDirectory(path), routing)) return [];
    const site = findSiteForPath(context.docSet.sites, path);
    const protectionReason = protectionReasons.get(path);
    const unroutedTargetCount = refersTo.filter((target) => !routing.routedPaths.has(target)).length;
    const { weight, usageSuffix } = scoreDirectory(
      getParentDirectory(path),
      (isOrphan ? 4 : 3) +
        Math.min(unroutedTargetCount, 2) +
        (hasDevelopmentTopic(path) ? 5 : 0) +
        (protectionReason ? 4 : 0),
    );
    const message = [
      isOrphan ? `No doc refers to ${path}` : describeUnroutedReferrers(doc),
      site ? `, and ${describeNavigation(site)} does not list it` : '',
      context.usageSummary.totals.reads > 0 && !usage.has(path) ? ', and no agent has read it' : '',
      readCount > 0 ? `, yet agents read it ${formatPlural(readCount, 'time')}` : '',
      protectionReason ? ` (protected: it ${protectionReason})` : '',
      `${usageSuffix}.`,
    ].join('');
    // Site pages get no fix: the site's maintainers decide what its navigation lists.
    return [
      {
        rule: isOrphan && readCount === 0 ? 'router-gap' : 'unreachable',
        path,
        message,
        weight:
          weight + Math.min(readCount, MAX_WEIGHTED_READ_COUNT) - Number(doc.lineCount < MIN_NON_STUB_LINE_COUNT) / 2,
        fix: site ? undefined : createLinkFix(doc, readCount > 0 || criticalPaths.has(path), routing),
      },
    ];
  });
};

function describeUnroutedReferrers({ path, linkedFrom: [firstReferrer, ...otherReferrers] }: Doc): string {
  const otherReferrersClause =
    otherReferrers.length > 0 ? ` and ${formatPlural(otherReferrers.length, 'other doc')}` : '';
  return `${path} is linked only from ${firstReferrer}${otherReferrersClause}, which no instruction file leads to`;
}

function createLinkFix(doc: Doc, isNeeded: boolean, routing: DocRouting): Fix | undefined {
  const linkSource = routing.findLinkSource(doc.path);
  if (!linkSource || !(routing.entryPoint || routing.routedPaths.has(linkSource.path))) return undefined;
  if (!isNeeded && isListedByDirectory(doc.path, linkSource)) return undefined;
  const isAlreadyLinkedFromSource = linkSource.refersTo.includes(doc.path);
  const [sourceDoc, targetDoc] = isAlreadyLinkedFromSource
    ? [routing.findLinkSource(linkSource.path), linkSource]
    : [linkSource, doc];
  if (!sourceDoc || !(isNeeded || hasLinkEvidence(sourceDoc, targetDoc.path, routing))) return undefined;
  return {
    title: `Link ${targetDoc.path} from ${sourceDoc.path}`,
    buildPlan: () => new FixPlanner(routing, isNeeded).routeDoc(doc).buildPlan(),
  };
}
