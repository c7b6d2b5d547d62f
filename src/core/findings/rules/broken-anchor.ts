import { posix } from 'node:path';
import type { Doc, DocSet } from '../../docs/doc-set';
import { getParentDirectory } from '../../fs/paths';
import { formatList, formatPlural } from '../../text/format';
import { getDocPurpose } from '../analysis/doc-purpose';
import { createReplacementFix, type TextReplacement } from '../fixes/fix-plan';
import { findBrokenAnchors, findMovedHeading, type BrokenAnchor } from '../references/broken-anchors';
import { hasCheckedLinks, hasMaintainedLinks } from './broken-link';
import { computeExposure } from './exposure';
import type { FindingRule, RuleResult } from './rule';

const MAX_LISTED_ANCHOR_COUNT = 3;
/** Matches the frozen docs of a release. */
const PAST_VERSION_PATTERN = /(^|\/)(v|version-)?\d+\.\d+[^/]*\//;

/** Rule `broken-anchor`: one finding for all the links from one doc to missing headings of one target doc. */
export const checkBrokenAnchors: FindingRule = (context) => {
  const { docSet } = context;
  return [...docSet.pages.values()].flatMap((doc) => {
    if (doc.anchorLinks.length === 0 || !hasCheckedLinks(doc, docSet) || PAST_VERSION_PATTERN.test(doc.path)) return [];
    const brokenAnchors = findBrokenAnchors(doc, docSet);
    if (brokenAnchors.length === 0 || !hasMaintainedLinks(doc, docSet)) return [];
    // This includes the README of a library that is copied into the tests.
    if (getDocPurpose(doc, docSet) === 'program-input') return [];
    const { path } = doc;
    return Array.from(
      Map.groupBy(brokenAnchors, ({ targetDoc }) => targetDoc.path),
      ([targetPath, group]): RuleResult => {
        const { line, target } = group[0]!.link;
        const anchors = [...new Set(group.map(({ anchor }) => `#${anchor}`))];
        const omittedCount = anchors.splice(MAX_LISTED_ANCHOR_COUNT).length;
        const anchorList = formatList(omittedCount > 0 ? [...anchors, formatPlural(omittedCount, 'other')] : anchors);
        const problem = `${targetPath === path ? 'it' : targetPath} has no such ${anchors.length > 1 ? 'headings' : 'heading'}`;
        const replacements = group.flatMap((brokenAnchor) => findReplacement(brokenAnchor, doc, docSet) ?? []);
        const title = `Point the ${replacements.length > 1 ? 'links' : 'link'} in ${path} at ${formatList(replacements.map(({ newText }) => newText))}`;
        const { weight, usageSuffix } = computeExposure(context, path, line);
        return {
          rule: 'broken-anchor',
          path,
          line,
          subject: targetPath,
          target,
          message: `${path} links to ${anchorList}, but ${problem}${usageSuffix}.`,
          // The link still leads to the right doc.
          weight: weight / 2,
          fix: replacements.length > 0 ? createReplacementFix(title, path, replacements) : undefined,
        };
      },
    );
  });
};

function findReplacement(brokenAnchor: BrokenAnchor, doc: Doc, docSet: DocSet): TextReplacement | undefined {
  const heading = findMovedHeading(brokenAnchor, docSet);
  if (!heading) return undefined;
  const oldText = brokenAnchor.link.target;
  const oldPath = oldText.replace(/#.*/s, '');
  if (heading.doc === brokenAnchor.targetDoc) return { kind: 'link', oldText, newText: `${oldPath}#${heading.slug}` };
  const newPath = posix.relative(`/${getParentDirectory(doc.path)}`, `/${heading.doc.path}`);
  // The route of a page depends on the site's configuration, and other characters would need escapes.
  if (!/^$|^[^/].*\.mdx?$/.test(oldPath) || !/^[\w./-]+$/.test(newPath)) return undefined;
  return { kind: 'link', oldText, newText: `${heading.doc === doc ? '' : newPath}#${heading.slug}` };
}
