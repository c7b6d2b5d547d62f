import { unescape } from 'node:querystring';
import type { Doc, DocSet } from '../../docs/doc-set';
import type { DocReference } from '../../docs/references';
import { getFileStem } from '../../docs/reference-resolver';
import { findSiteForPath } from '../../docs/sites';
import { isTranslatedDoc, replaceLocaleDirectory } from '../../docs/translations';
import { getParentDirectory, isMarkdownPath } from '../../fs/paths';
import { normalizeAnchor } from '../analysis/moved-targets';
import { getDocAnchors, toAnchorId } from './doc-anchors';
import { findSkillDirectory } from './installed-skills';

/** A link whose doc exists, but has no such heading. */
export interface BrokenAnchor {
  link: DocReference;
  targetDoc: Doc;
  /** Decoded, without `#`. */
  anchor: string;
}

/** Matches line numbers, text fragments, routes, placeholders, symbols of generated API pages and the ids that GitHub adds. */
const NON_HEADING_ANCHOR_PATTERN =
  /^(L\d+|(_?top|readme|readme-top|anchor|section|heading|link|badge)?$|[/!:^]|fn(ref)?[-:\d])|[{}<>$=]|[a-z]\.[a-z_]/i;
/** Limits the docs that are read in search of a moved heading. */
const MAX_SEARCHED_DOC_COUNT = 200;

export function findBrokenAnchors(doc: Doc, docSet: DocSet): BrokenAnchor[] {
  const site = findSiteForPath(docSet.sites, doc.path);
  // A translation repeats the links of its original, whose ids a site may keep.
  const isTranslation =
    isTranslatedDoc(doc.path, docSet.pages) || (site && docSet.pages.has(replaceLocaleDirectory(doc.path) ?? ''));
  // A skill is read by agents and not rendered, so the punctuation of a slug does not matter.
  const isInSkill = findSkillDirectory(doc.path, docSet) !== undefined;
  return (isTranslation ? [] : doc.anchorLinks).flatMap((link) => {
    // A route of a site that was not recognised only happens to match a directory of the project.
    if (!site && /^\/[^.#]*#/.test(link.target)) return [];
    const targetPath = link.target.startsWith('#')
      ? doc.path
      : docSet.resolver.resolve(link, doc.path, site?.directory)?.file;
    const targetDoc = targetPath !== undefined && isMarkdownPath(targetPath) && docSet.pages.get(targetPath);
    const anchor = unescape(link.target.replace(/^[^#]*#(user-content-)?/, ''));
    if (!targetDoc || targetDoc.lineCount === 0 || NON_HEADING_ANCHOR_PATTERN.test(anchor)) return [];
    if (isInSkill && getDocAnchors(targetDoc).normalizedIds.has(normalizeAnchor(anchor))) return [];
    return mayHaveAnchor(targetDoc, anchor, docSet) ? [] : { link, targetDoc, anchor };
  });
}

/** Whether a site generator may render `doc`. Each has its own slugs, and most need front matter. */
const mayBePublished = (doc: Doc, { sites }: DocSet) =>
  findSiteForPath(sites, doc.path) !== undefined ||
  doc.path.endsWith('.mdx') ||
  (doc.hasFrontMatter && doc.loading === 'read');

function mayHaveAnchor(doc: Doc, anchor: string, docSet: DocSet): boolean {
  const { ids, normalizedIds, nestedIds, hasComplexHeading, hasGeneratedContent } = getDocAnchors(doc);
  if (ids.has(toAnchorId(anchor)) || nestedIds.has(normalizeAnchor(anchor)) || hasGeneratedContent) return true;
  // A page that consists of front matter gets its text from elsewhere.
  if (doc.hasFrontMatter && !doc.hasPreamble && doc.headings.length === 0) return true;
  return (mayBePublished(doc, docSet) || hasComplexHeading) && normalizedIds.has(normalizeAnchor(anchor));
}

/** Finds the one heading that differs from the anchor only in punctuation or numbering, or that is in a nearby doc. */
export function findMovedHeading(
  { link, targetDoc, anchor }: BrokenAnchor,
  docSet: DocSet,
): { doc: Doc; slug: string } | undefined {
  const getKey = (slug: string) => normalizeAnchor(slug.replace(/^[\d.-]+-/, ''));
  const key = getKey(anchor);
  const listMatches = (doc: Doc) =>
    getDocAnchors(doc).slugs.flatMap((slug) => (getKey(slug) === key ? { doc, slug } : []));
  // Many docs share a one-word heading, so it shows a move only to a doc that is named after it.
  const isDistinctive = /[^-]-+[^-]/.test(anchor) && key !== 'seealso';
  const listOtherMatches = () =>
    listNearbyDocs(link, targetDoc, docSet)
      .filter(({ path }) => isDistinctive || normalizeAnchor(getFileStem(path)) === key)
      .flatMap(listMatches);
  const ownMatches = listMatches(targetDoc);
  const [match, otherMatch] = ownMatches.length > 0 ? ownMatches : listOtherMatches();
  if (!match || otherMatch || key === '') return undefined;
  // GitHub's slug is right for every renderer only if the heading consists of plain words.
  const { text } = match.doc.headings[getDocAnchors(match.doc).slugs.indexOf(match.slug)]!;
  const isPortable = /^[a-z][a-z\d]*( [a-z\d]+)*$/i.test(text);
  return isPortable || !(mayBePublished(match.doc, docSet) || getDocAnchors(match.doc).hasComplexHeading)
    ? match
    : undefined;
}

/** Lists the docs to which a section of `targetDoc` may have moved. */
function listNearbyDocs(link: DocReference, targetDoc: Doc, docSet: DocSet): Doc[] {
  const isWithinDoc = link.target.startsWith('#');
  // A link within a page does not show how its site spells a link to another page.
  if (isWithinDoc && mayBePublished(targetDoc, docSet)) return [];
  // A section that moved out of the linking doc leaves a link behind; a mere sibling may only share the heading.
  const isSibling = (path: string) => !isWithinDoc && getParentDirectory(path) === getParentDirectory(targetDoc.path);
  const docs = [...docSet.docs.values()].filter(
    ({ path, realPath }) =>
      path === realPath && isMarkdownPath(path) && (isSibling(path) || targetDoc.refersTo.includes(path)),
  );
  return docs.length > MAX_SEARCHED_DOC_COUNT ? [] : docs;
}
