import type { BrokenLink } from '../../docs/broken-links';
import { parseMarkdown } from '../../docs/markdown';
import { getReferencePath, joinProjectPath } from '../../docs/reference-resolver';
import { extractReferences } from '../../docs/references';
import { getBaseName, getParentDirectory, isMarkdownPath } from '../../fs/paths';
import { findTokenOffsets } from '../../text/token-offsets';
import { UserError } from '../../util/errors';
import { formatHref } from './add-links';
import type { TextReplacement } from './fix-plan';

/** Points every occurrence of `link` in `text` at `targetPath`, preserving its anchor and path style. */
export function retargetLink(text: string, sourcePath: string, link: BrokenLink, targetPath: string): string {
  const oldPath = link.target.replace(/[#?].*|(?<=\.\w+):\d[\d:,-]*$/s, '');
  const newPath = formatNewPath(oldPath, sourcePath, link, targetPath);
  return findTargetOffsets(text, link).reduceRight((result, offset) => {
    const head = result.slice(0, offset);
    return (
      (link.kind === 'link' ? updateLabel(head, oldPath, newPath, targetPath) : head) +
      newPath +
      result.slice(offset + oldPath.length)
    );
  }, text);
}

/** Applies a replacement to `text`, which is the content of the file at `path`. */
export function applyReplacement(text: string, path: string, { kind, oldText, newText }: TextReplacement): string {
  const offsets =
    kind === 'link' ? findTargetOffsets(text, { kind, target: oldText }) : findTokenOffsets(text, oldText);
  if (offsets.length === 0) throw new UserError(`Cannot find ${oldText} in ${path}. No files were changed.`);
  const [oldPath, newPath] = [oldText, newText].map((target) => target.replace(/#.*/s, '')) as [string, string];
  const updateHead = (head: string) =>
    kind === 'link' && newPath !== '' && newPath !== oldPath
      ? updateLabel(head, oldPath, newPath, joinProjectPath(getParentDirectory(path), newPath))
      : head;
  return offsets.reduceRight(
    (result, offset) => updateHead(result.slice(0, offset)) + newText + result.slice(offset + oldText.length),
    text,
  );
}

/**
 * Returns the offsets at which the parser reads the target of `link`. markdown-it has no inline positions, so each
 * occurrence of the target's text gets a unique prefix, and the prefixes of the parsed references identify them.
 */
function findTargetOffsets(text: string, { kind, target }: Pick<BrokenLink, 'kind' | 'target'>): number[] {
  const offsets: number[] = [];
  const markTarget = (offset: number) => `offset${offset}x${target}`;
  const markedText = text.replaceAll(target, (_, offset: number) => {
    offsets.push(offset);
    return markTarget(offset);
  });
  const references = extractReferences(parseMarkdown(markedText)).filter((reference) => reference.kind === kind);
  const parsedTargets = new Set(references.map((reference) => reference.target));
  return offsets.filter((offset) => parsedTargets.has(markTarget(offset)));
}

/** `head` is the text before a link's destination. Updates the link's label if that is `oldPath`, with or without an anchor. */
function updateLabel(head: string, oldPath: string, newPath: string, targetPath: string): string {
  const labelOffset = head.lastIndexOf('[');
  const [, opener, label, closer] =
    /^(\[[*`]*)([^*`\]#]+)((?:#[^*`\]]*)?[*`]*\]\(\s*<?)$/.exec(head.slice(labelOffset)) ?? [];
  if (label !== oldPath && label !== removeDots(oldPath)) return head;
  // A label that is the project-relative path, or only the file name, is still right.
  if (label === targetPath || (label !== oldPath && label === getBaseName(targetPath))) return head;
  return head.slice(0, labelOffset) + opener! + (label === removeDots(label) ? removeDots(newPath) : newPath) + closer!;
}

const removeDots = (path: string) => path.replace(/^(\.{0,2}\/)+/, '');

function formatNewPath(oldPath: string, sourcePath: string, link: BrokenLink, targetPath: string): string {
  let path = formatHref(targetPath, sourcePath);
  // Renderers disagree on the root of a link to a site's file, and all of them resolve a relative one.
  const isSiteFileLink = isMarkdownPath(oldPath) && getSiteRoot(link) !== '';
  if (link.kind === 'import') path = decodeURIComponent(path).replaceAll(' ', '\\ ');
  else if (oldPath.startsWith('/') && !isMachinePath(oldPath) && !isSiteFileLink)
    path = `/${formatHref(targetPath, `${getSiteRoot(link)}/`)}`;
  else if (oldPath.startsWith('./') && !path.startsWith('.')) path = `./${path}`;
  return isMarkdownPath(targetPath) && !/\.\w+$/.test(getReferencePath(link)) ? path.replace(/\.\w+$/, '') : path;
}

/** Whether `path` is absolute on its author's machine, and not relative to the root of the project or of a site. */
const isMachinePath = (path: string) => /^\/(Users|home|root|mnt|Volumes|workspaces?|[a-z]:)\//i.test(path);

/** Returns the directory against which a link with a leading slash is resolved. */
const getSiteRoot = (link: BrokenLink) => link.missingPath.slice(0, -getReferencePath(link).length);
