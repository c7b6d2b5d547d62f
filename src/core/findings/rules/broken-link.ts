import type { BrokenLink } from '../../docs/broken-links';
import type { Doc, DocSet } from '../../docs/doc-set';
import { getBaseName, listAncestorDirectories } from '../../fs/paths';
import { formatList, formatPathSample, formatPlural } from '../../text/format';
import { getOrAdd, memoize } from '../../util/collections';
import { isTemplate } from '../analysis/doc-protection';
import { getDocPurpose, isWorkingNote } from '../analysis/doc-purpose';
import { getMovedTarget, isRootRelativeLink } from '../analysis/moved-targets';
import { createEmptyPlan, FixPlanner, type FixPlan } from '../fixes/fix-plan';
import { findSkillDirectory, isInInstalledSkill } from '../references/installed-skills';
import { findLinkCauses, type BrokenLinkOccurrence, type LinkCause } from '../references/link-causes';
import type { DocRouting } from '../routing/doc-routing';
import { computeExposure } from './exposure';
import type { FindingRule, Fix } from './rule';

const TERMS_BY_LINK_KIND = {
  link: { verb: 'links to', noun: 'link' },
  wiki: { verb: 'links to', noun: 'link' },
  import: { verb: 'imports', noun: 'import' },
};
/** From this number of broken links, a directory of plans or records is one finding. */
const MIN_ARCHIVE_LINK_COUNT = 3;
const MAX_WEIGHTED_LINK_COUNT = 20;

/** Whether `doc` is a doc or an instruction file. Templates are excluded, because their links are examples. */
export const hasCheckedLinks = ({ path, realPath, loading }: Doc, { docs, pages }: DocSet): boolean =>
  (docs.has(path) || loading !== 'read') && (realPath === path || !pages.has(realPath)) && !isTemplate(path);

const getPurpose = (doc: Doc, docSet: DocSet) =>
  getBaseName(doc.path) === 'README.md' ? 'guide' : getDocPurpose(doc, docSet);

/** The links of program input resolve where the program puts it, a record describes the past, and others maintain an installed skill. */
export const hasMaintainedLinks = (doc: Doc, docSet: DocSet): boolean =>
  !isInInstalledSkill(doc.path, docSet) && !['program-input', 'record'].includes(getPurpose(doc, docSet));

export function listDocsWithBrokenLinks(docSet: DocSet): Doc[] {
  return [...docSet.pages.values()].filter(
    (doc) => doc.brokenLinks.length > 0 && hasCheckedLinks(doc, docSet) && getPurpose(doc, docSet) !== 'program-input',
  );
}

/**
 * Rule `broken-link`, with one result per link. The links of current docs share a `cause` by their target, and those
 * of plans, records and the unread resources of skills by their directory.
 */
export const checkBrokenLinks: FindingRule = (context, routing) => {
  const { docSet, usageSummary, now } = context;
  const docs = listDocsWithBrokenLinks(docSet);
  const occurrences = docs.flatMap((doc) =>
    doc.brokenLinks.map((link) => ({ doc, link: { ...link, movedTo: getMovedTarget(link, doc, docSet) } })),
  );
  const isMaintained = memoize((doc: Doc) => hasMaintainedLinks(doc, docSet));
  const isSkillResource = ({ path }: Doc) => findSkillDirectory(path, docSet) !== undefined;
  const isCurrent = (doc: Doc) =>
    (usageSummary.getDocUsage(now).get(doc.path)?.reads ?? 0) > 0 ||
    (isMaintained(doc) && (doc.loading !== 'read' || !(isWorkingNote(doc) || isSkillResource(doc))));
  const currentDocs = new Set(docs.filter(isCurrent));
  const currentDirectories = new Set([...currentDocs].flatMap(({ path }) => listAncestorDirectories(path))).add('');
  const archivePaths = new Map(
    docs.map((doc) => [doc, listAncestorDirectories(doc.path).findLast((path) => !currentDirectories.has(path))]),
  );
  const getArchivePath = ({ doc }: BrokenLinkOccurrence) =>
    currentDocs.has(doc) ? undefined : (archivePaths.get(doc) ?? doc.path);
  const occurrencesByArchive = Map.groupBy(occurrences, getArchivePath);
  const isInFloodedArchive = (occurrence: BrokenLinkOccurrence) =>
    !currentDocs.has(occurrence.doc) &&
    occurrencesByArchive.get(getArchivePath(occurrence))!.length >= MIN_ARCHIVE_LINK_COUNT;

  const causes = findLinkCauses(
    occurrences.filter(({ doc }) => isMaintained(doc)),
    docSet,
  );
  // One fix repairs all the links that one cause broke.
  const occurrencesByCause = Map.groupBy(causes.keys(), (occurrence) => causes.get(occurrence)!);
  const getFix = memoize((cause: LinkCause) => createRelinkFix(occurrencesByCause.get(cause)!, cause, routing));
  return occurrences.map((occurrence) => {
    const { path } = occurrence.doc;
    const { target, line, kind } = occurrence.link;
    const { weight, usageSuffix } = computeExposure(context, path, line);
    const cause = causes.get(occurrence);
    const isArchived = isInFloodedArchive(occurrence);
    const fixedLinkCount = cause?.destination && !isArchived ? occurrencesByCause.get(cause)!.length : 1;
    const listedCause = isArchived ? { key: getArchivePath(occurrence)!, predicate: 'lead to missing files' } : cause;
    return {
      rule: 'broken-link',
      path,
      line,
      subject: target,
      target,
      message: `${path} ${TERMS_BY_LINK_KIND[kind].verb} ${target}, which ${describeLinkProblem(occurrence.link)}${usageSuffix}.`,
      weight: (cause && !isArchived ? weight : weight / 10) + Math.min(fixedLinkCount - 1, MAX_WEIGHTED_LINK_COUNT),
      fix: cause && getFix(cause),
      cause: listedCause && {
        key: listedCause.key,
        formatMessage: (results) =>
          `${formatPlural(results.length, 'link')} in ${formatPathSample([...new Set(results.map((result) => result.path))])} ${listedCause.predicate}.`,
      },
    };
  });
};

function describeLinkProblem(link: BrokenLink): string {
  if (!link.movedTo) return 'does not exist';
  return isRootRelativeLink(link)
    ? 'exists from the root, but not from its folder'
    : `does not exist, but ${link.movedTo} does`;
}

function createRelinkFix(
  links: BrokenLinkOccurrence[],
  { destination }: LinkCause,
  routing: DocRouting,
): Fix | undefined {
  if (!destination) return undefined;
  const sourcePaths = [...new Set(links.map(({ doc }) => doc.realPath))];
  const noun = links.length === 1 ? TERMS_BY_LINK_KIND[links[0]!.link.kind].noun : 'links';
  let plan: FixPlan | undefined;
  return {
    title: `Point the ${noun} in ${formatList(sourcePaths)} at ${destination}`,
    buildPlan: () => (plan ??= buildRelinkPlan(links, routing)),
  };
}

function buildRelinkPlan(links: BrokenLinkOccurrence[], routing: DocRouting): FixPlan {
  const linksByFile = new Map<string, BrokenLink[]>();
  for (const { doc, link } of links) getOrAdd(linksByFile, doc.realPath, () => []).push(link);
  // Reaching one page of a site also links its other sections, unless that would change a further file.
  const routedLinks = links.filter(({ doc }) => routing.routedPaths.has(doc.path));
  const planner = new FixPlanner(routing);
  for (const targetPath of new Set(routedLinks.map(({ link }) => link.movedTo!))) planner.markReachable(targetPath);
  const plan = routedLinks.length > 0 ? planner.buildPlan() : undefined;
  const isConfined = plan && [...plan.links.keys()].every((path) => linksByFile.has(path));
  return { ...(isConfined ? plan : createEmptyPlan()), relink: { linksByFile } };
}
