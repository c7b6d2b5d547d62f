import type { LineRange } from '../model/line-ranges';
import type { ParsedMarkdown } from './markdown';

/** Returns the lines that contain only a block-level HTML comment. A comment in a code block is text. */
export function findBlockCommentLines({ body, blocks }: ParsedMarkdown): LineRange[] {
  if (!body.includes('<!--')) return [];
  const lines = body.split('\n');
  const codeBlockEnds = new Map(blocks.flatMap(({ type, map }) => (type === 'fence' && map ? [map] : [])));
  const ranges: LineRange[] = [];
  for (let index = 0; index < lines.length; index = Math.max(index + 1, codeBlockEnds.get(index) ?? 0)) {
    if (!/^ {0,3}<!--/.test(lines[index]!)) continue;
    const firstLine = index + 1;
    while (index < lines.length && !lines[index]!.includes('-->')) index++;
    if (index === lines.length) break;
    const hasTrailingText = lines[index]!.slice(lines[index]!.indexOf('-->') + '-->'.length).trim() !== '';
    const lastLine = hasTrailingText ? index : index + 1;
    if (lastLine >= firstLine) ranges.push([firstLine, lastLine]);
  }
  return ranges;
}
