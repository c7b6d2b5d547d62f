import { unescape } from 'node:querystring';
import type { BrokenLink } from '../../docs/broken-links';
import type { Doc, DocSet } from '../../docs/doc-set';
import { getReferencePath, joinProjectPath } from '../../docs/reference-resolver';
import { isVendored } from '../../docs/scope';
import { getParentDirectory } from '../../fs/paths';
import { isSourcePath } from './program-inputs';

/** Slug rules differ between renderers only in case, accents and punctuation. */
export const normalizeAnchor = (text: string): string =>
  text
    .normalize('NFKD')
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]/gu, '');

const getRootRelativePath = (link: BrokenLink) => joinProjectPath('', getReferencePath(link));

export const isRootRelativeLink = (link: BrokenLink): boolean => getRootRelativePath(link) === link.movedTo;

/** Whether the module at `path` became a directory, and so has not moved to a file with its name. */
export const hasBecomeDirectory = (path: string, { resolver }: DocSet): boolean =>
  resolver.directories.has(path.replace(/\.\w+$/, ''));

/** Returns the path that `link` should have. */
export function getMovedTarget(link: BrokenLink, sourceDoc: Doc, docSet: DocSet): string | undefined {
  const { movedTo, missingPath, isRename } = link;
  if (!movedTo) {
    // A name as common as README.md is ambiguous, unless the doc's other links also start at the root.
    const rootPath = getRootRelativePath(link);
    return docSet.pages.has(rootPath) && sourceDoc.brokenLinks.some(isRootRelativeLink) ? rootPath : undefined;
  }
  // A doc is not moved into a fixture or a dependency, even if git finds the content similar.
  if (isVendored(movedTo) && !isVendored(missingPath)) return undefined;
  if (isRename) return movedTo;
  const isOtherFile =
    isCoincidentalMatch(link, sourceDoc, docSet.files) ||
    leavesDistributedSkill(link, movedTo, sourceDoc) ||
    isSameNameFileInOtherTree(link, movedTo) ||
    (isSourcePath(missingPath) && hasBecomeDirectory(missingPath, docSet)) ||
    lacksLinkedHeading(link, docSet.pages.get(movedTo));
  return isOtherFile ? undefined : movedTo;
}

/** A same-named doc without the linked heading is a different doc. */
function lacksLinkedHeading({ target }: BrokenLink, doc: Doc | undefined): boolean {
  const anchor = /#(?!L\d)(.+)/.exec(target)?.[1];
  if (!anchor || !doc) return false;
  const expectedAnchor = normalizeAnchor(unescape(anchor));
  return !doc.headings.some(({ text }) => normalizeAnchor(text) === expectedAnchor);
}

/**
 * Whether `link` points into a missing directory, most of whose linked files exist nowhere. The doc then describes
 * another tree, such as that of a project template, and a file of the same name is unrelated.
 */
function isCoincidentalMatch(link: BrokenLink, { brokenLinks }: Doc, files: readonly string[]): boolean {
  const directory = getParentDirectory(link.missingPath);
  const siblingLinks = brokenLinks.filter(({ missingPath }) => getParentDirectory(missingPath) === directory);
  const countPaths = (links: BrokenLink[]) => new Set(links.map(({ missingPath }) => missingPath)).size;
  return (
    directory !== '' &&
    2 * countPaths(siblingLinks.filter(({ movedTo }) => movedTo)) < countPaths(siblingLinks) &&
    !files.some((path) => path.startsWith(`${directory}/`))
  );
}

/** A file in a tool's hidden directory, or in a user's home directory, is not the doc of the same name. */
function isSameNameFileInOtherTree({ target, missingPath }: BrokenLink, targetPath: string): boolean {
  return target.startsWith('~') || (targetPath.startsWith('.') && !/(^|\/)\./.test(missingPath));
}

/** A skill outside the clients' hidden directories is installed elsewhere, where only its own directory exists. */
function leavesDistributedSkill({ missingPath }: BrokenLink, targetPath: string, { realPath }: Doc): boolean {
  const prefix = `${getParentDirectory(realPath)}/`;
  return (
    /^([^./][^/]*\/)+SKILL\.md$/.test(realPath) && missingPath.startsWith(prefix) && !targetPath.startsWith(prefix)
  );
}
