import { posix } from 'node:path';
import { parseMarkdown } from '../../docs/markdown';
import type { DocReference } from '../../docs/references';
import { getParentDirectory } from '../../fs/paths';
import { detectLineEnding } from '../../text/line-ending';
import type { LinkTarget } from '../routing/site-sections';
import { escapeMarkdown } from './doc-description';
import { CELL_SEPARATOR_PATTERN, findIndexList, findSectionPosition, type ListItem } from './link-placement';

const LIST_MARKER_PATTERN = /^([\s>]*)(?:([-*+])|(\d+)([.)]))([ \t]+)/;

/**
 * Adds links to `targets` to `text`, the content of the doc at `sourcePath`. Appends them to an index of like docs, in
 * its style, or else adds a section.
 */
export function addLinks(
  text: string,
  sourcePath: string,
  targets: LinkTarget[],
  isDoc: (path: string) => boolean,
): string {
  const markdown = parseMarkdown(text);
  const lines = text === '' ? [] : text.split(/(?<=\n|\r(?!\n))/);
  const items = findIndexList(markdown, sourcePath, targets[0]?.path ?? '', isDoc);
  const section = findSectionPosition(markdown);
  let insertIndex = items?.at(-1)?.endLine ?? section.line;
  while (insertIndex > 0 && /^[\s>]*$/.test(lines[insertIndex - 1] ?? '')) insertIndex--;

  const hasContent = markdown.blocks.some(({ type }, index) => index > 2 || !/^(heading|inline)/.test(type));
  const formatItem = (target: LinkTarget) =>
    `- ${formatLink(target, sourcePath)}${target.description ? `: ${target.description}` : ''}`;
  const addedLines = items
    ? formatAppendedItems(items, markdown.body.split('\n'), sourcePath, targets)
    : [
        ...(hasContent ? ['', `${section.marker} More docs`] : []),
        ...(insertIndex > 0 ? [''] : []),
        ...targets.map(formatItem),
        ...(lines[insertIndex]?.trim() ? [''] : []),
      ];
  const lineEnding = detectLineEnding(text);
  if (insertIndex > 0 && !/[\r\n]$/.test(lines[insertIndex - 1]!)) lines[insertIndex - 1] += lineEnding;
  return [
    ...lines.slice(0, insertIndex),
    ...addedLines.map((line) => line + lineEnding),
    ...lines.slice(insertIndex),
  ].join('');
}

/** Formats `path` as a relative, percent-encoded link target for the doc at `sourcePath`. */
export function formatHref(path: string, sourcePath: string): string {
  const relativeHref =
    posix.relative(`/${getParentDirectory(sourcePath)}`, `/${path}`) + (path.endsWith('/') ? '/' : '');
  return relativeHref.replace(/[\p{Cc}\s%()<>[\]#?|&"'`:\\]/gu, (character) =>
    character < '\x80' ? `%${toHexByte(character)}` : encodeURIComponent(character),
  );
}

const toHexByte = (character: string) => character.charCodeAt(0).toString(16).toUpperCase().padStart(2, '0');
export const formatLink = ({ path, title }: LinkTarget, sourcePath: string) =>
  `[${escapeMarkdown(title)}](${formatHref(path, sourcePath)})`;

function formatAppendedItems(items: ListItem[], lines: string[], sourcePath: string, targets: LinkTarget[]): string[] {
  const { startLine, reference } = items.findLast((item) => item.reference)!;
  const templateLine = lines[startLine]!;
  const createTargetEntry = (target: LinkTarget) => createMatchingEntry(templateLine, reference!, target, sourcePath);
  const lastItem = items.at(-1)!;
  const marker = LIST_MARKER_PATTERN.exec(lines[lastItem.startLine]!);
  if (!marker)
    return targets.map((target) => formatMatchingRow(templateLine, reference!, createTargetEntry(target), target));

  const [, indent, bullet, number, delimiter, padding] = marker;
  const numberIncrement =
    items.length > 1 && LIST_MARKER_PATTERN.exec(lines[items[0]!.startLine]!)?.[3] === number ? 0 : 1;
  const spacing = items.length > 1 && lines[lastItem.startLine - 1]?.trim() === '' ? [''] : [];
  return targets.flatMap((target, index) => {
    const { linkText, caption } = createTargetEntry(target);
    const separator = / [-–—]+ |: /.exec(templateLine.slice(templateLine.indexOf(reference!.target)))?.[0] ?? ': ';
    const itemMarker = bullet ?? `${Number(number) + numberIncrement * (index + 1)}${delimiter}`;
    return [...spacing, `${indent}${itemMarker}${padding}${linkText}${caption ? separator + caption : ''}`];
  });
}

interface LinkEntry {
  linkText: string;
  /** The doc's description, or else its title if `linkText` does not include it. */
  caption?: string | undefined;
}

/**
 * Creates an entry in the style of `templateLine`. Never copies the import syntax, which would load the doc into every
 * session.
 */
function createMatchingEntry(
  templateLine: string,
  reference: DocReference,
  target: LinkTarget,
  sourcePath: string,
): LinkEntry {
  const isPlainPath =
    /^[\w./-]+$/.test(target.path) && (getParentDirectory(sourcePath) === '' || getParentDirectory(target.path) !== '');
  const relativeHref = formatHref(target.path, sourcePath);
  const caption = target.description ?? escapeMarkdown(target.title);
  if (isPlainPath && templateLine.includes(`\`${reference.target}\``) && reference.kind === 'path') {
    const isRootRelative = reference.target.startsWith(`${getParentDirectory(sourcePath)}/`);
    return { linkText: `\`${isRootRelative ? target.path : relativeHref}\``, caption };
  }
  if (isPlainPath && reference.kind === 'wiki') {
    return { linkText: `[[${relativeHref.replace(/\.md$/, '')}]]`, caption };
  }
  const boldMarker = /\*\*\[[^\]]*\]\([^)]*\)\*\*/.test(templateLine) ? '**' : '';
  const hrefPrefix = reference.target.startsWith('./') && !relativeHref.startsWith('../') ? './' : '';
  return {
    linkText: `${boldMarker}[${escapeMarkdown(target.title)}](${hrefPrefix}${relativeHref})${boldMarker}`,
    caption: target.description,
  };
}

function formatMatchingRow(
  templateLine: string,
  reference: DocReference,
  { linkText, caption }: LinkEntry,
  { title }: LinkTarget,
): string {
  const cells = templateLine.trimEnd().split(CELL_SEPARATOR_PATTERN);
  const linkCellIndex = Math.max(
    0,
    cells.findIndex((cell) => cell.includes(reference.target)),
  );
  const isOuterPadding = (index: number) =>
    (index === 0 || index === cells.length - 1) && /^[\s>]*$/.test(cells[index]!);
  const textCellIndex = cells.findIndex((_, index) => index !== linkCellIndex && !isOuterPadding(index));
  const text = caption ?? escapeMarkdown(title);
  const row = cells.map((cell, index) =>
    isOuterPadding(index) ? cell : ` ${index === linkCellIndex ? linkText : index === textCellIndex ? text : ''} `,
  );
  return (isOuterPadding(0) ? row.join('|') : `|${row.join('|')}|`).trimEnd();
}
