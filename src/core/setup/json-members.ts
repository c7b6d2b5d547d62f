import { createScanner, findNodeAtLocation, parseTree, stripComments, type JSONPath, type Node } from 'jsonc-parser';
import { detectLineEnding } from '../text/line-ending';
import { UserError } from '../util/errors';
import type { OriginalFileState } from './config-integration';
import { appendBlock, removeBlock } from './text-blocks';

// `modify` of jsonc-parser reformats the lines around an edit, and drops the comments next to a removed member. These
// two functions change only the member and its comma, and are exact inverses of each other.

/**
 * Adds a member that does not exist yet, and any missing ancestors. If the last segment of `path` is -1, appends
 * `value` to an array.
 */
export function addJsonMember(
  text: string | undefined,
  path: JSONPath,
  value: unknown,
  originalState: OriginalFileState,
  file: string,
): string {
  const root = parseTree(text ?? '');
  if (text === undefined || !root) {
    originalState.wasBlank = true;
    return addJsonMember(appendBlock(text, '{}'), path, value, { empties: {} }, file);
  }
  const lineEnding = detectLineEnding(text);
  const [parentPath, key] = [path.slice(0, -1), path.at(-1)!];
  const parent = findNodeAtLocation(root, parentPath);
  if (!parent) return addJsonMember(text, parentPath, key === -1 ? [value] : { [key]: value }, originalState, file);
  if (parent.type !== (key === -1 ? 'array' : 'object')) {
    const location = parentPath.length > 0 ? `"${parentPath.join('.')}" in ${file}` : file;
    throw new UserError(`${location} is not a JSON ${key === -1 ? 'array' : 'object'}.`);
  }

  const closingOffset = getEndOffset(parent) - 1;
  const insertOffset = text.slice(0, closingOffset).trimEnd().length;
  const lastMember = parent.children?.at(-1);
  const keyPrefix = key === -1 ? '' : `${JSON.stringify(key)}: `;
  const indentUnit = /^[ \t]+(?=")/m.exec(text)?.[0] ?? '  ';
  const parentIndent = getLineIndent(text, parent.offset);
  const formatMultiline = (indent: string) =>
    `\n${keyPrefix}${JSON.stringify(value, null, indentUnit)}`.replaceAll('\n', lineEnding + indent);
  const isSingleLine = !text.slice(parent.offset, closingOffset).includes('\n');

  if (insertOffset === parent.offset + 1) {
    originalState.empties[parentPath.join('.')] = text.slice(insertOffset, closingOffset);
    return (
      text.slice(0, insertOffset) +
      formatMultiline(parentIndent + indentUnit) +
      lineEnding +
      parentIndent +
      text.slice(closingOffset)
    );
  }
  const indent = lastMember ? getLineIndent(text, lastMember.offset) : parentIndent + indentUnit;
  const member = isSingleLine ? ` ${keyPrefix}${JSON.stringify(value)}` : formatMultiline(indent);
  if (!lastMember) return text.slice(0, insertOffset) + member + text.slice(insertOffset);
  if (findTrailingComma(text, lastMember) !== undefined)
    return `${text.slice(0, insertOffset)}${member},${text.slice(insertOffset)}`;
  return `${text.slice(0, getEndOffset(lastMember))},${text.slice(getEndOffset(lastMember), insertOffset)}${member}${text.slice(insertOffset)}`;
}

/**
 * Removes a member, and any ancestors that were created only to contain it. Returns undefined if nothing remains of the
 * file.
 */
export function removeJsonMember(text: string, path: JSONPath, originalState: OriginalFileState): string | undefined {
  const value = findNodeAtLocation(parseTree(text)!, path);
  if (!value) return text;
  const member = value.parent!.type === 'property' ? value.parent! : value;
  const parent = member.parent!;
  const start = text.slice(0, member.offset).trimEnd().length;
  const [head, tail] = [text.slice(0, start), text.slice(getEndOffset(member))];

  if (start === parent.offset + 1 && /^\s*(,\s*)?[\]}]/.test(tail)) {
    const parentPath = path.slice(0, -1);
    const originalWhitespace = originalState.empties[parentPath.join('.')];
    if (originalWhitespace === undefined && parentPath.length > 0)
      return removeJsonMember(text, parentPath, originalState);
    if (parentPath.length === 0 && originalState.wasBlank)
      return removeBlock(text, parent.offset, getEndOffset(parent));
    return head + (originalWhitespace ?? '') + text.slice(getEndOffset(parent) - 1);
  }

  // Text that follows the member on its line must not become part of a line comment on the previous line.
  const endsInLineComment = stripComments(head, ' ').endsWith(' ') && !head.endsWith('*/');
  const preservesLineEnding = endsInLineComment && !/^,?[ \t]*\r?\n/.test(tail);
  const removalStart = preservesLineEnding ? member.offset : start;
  const removeRanges = (...ranges: [number, number][]) =>
    ranges.reduce((result, [rangeStart, rangeEnd]) => result.slice(0, rangeStart) + result.slice(rangeEnd), text);
  const trailingCommaOffset = findTrailingComma(text, member);
  if (trailingCommaOffset !== undefined)
    return removeRanges([trailingCommaOffset, trailingCommaOffset + 1], [removalStart, getEndOffset(member)]);
  const previousMember = parent.children!.at(-2);
  const precedingCommaOffset = previousMember && findTrailingComma(text, previousMember);
  return precedingCommaOffset === undefined
    ? removeRanges([removalStart, getEndOffset(member)])
    : removeRanges([removalStart, getEndOffset(member)], [precedingCommaOffset, precedingCommaOffset + 1]);
}

const getEndOffset = (node: Node) => node.offset + node.length;

const getLineIndent = (text: string, offset: number) =>
  /^[ \t]*/.exec(text.slice(text.lastIndexOf('\n', offset) + 1))![0];

function findTrailingComma(text: string, node: Node): number | undefined {
  const scanner = createScanner(text, true);
  scanner.setPosition(getEndOffset(node));
  scanner.scan();
  return text[scanner.getTokenOffset()] === ',' ? scanner.getTokenOffset() : undefined;
}
