import { readText } from '../fs/files';
import { mergeRanges, type LineRange } from '../model/line-ranges';
import type { ClientFileLoad } from './loading';

/** The ratio with which token counts are estimated. */
export const BYTES_PER_TOKEN = 4;

/** The part of a file that reaches the model. */
export interface LoadedText {
  /** The lines that load, wholly or in part. */
  lineRanges: LineRange[];
  bytes: number;
  /** The size before truncation, without the lines that the client removes. */
  untruncated: { lines: number; characters: number; bytes: number };
  /** The first line that is not loaded whole. Undefined if the file is not truncated. */
  truncationLine: number | undefined;
}

/** Reads `file` and applies the removals and the truncation of `load`. */
export function readLoadedText(
  file: string,
  { removedLines, truncation }: Pick<ClientFileLoad, 'removedLines' | 'truncation'>,
): LoadedText {
  const lines = readText(file)?.match(/[^\n]*\n|[^\n]+/g) ?? [];
  const isRemoved = new Uint8Array(lines.length + 1);
  for (const [first, last] of removedLines) isRemoved.fill(1, first, last + 1);
  const untruncated = { lines: 0, characters: 0, bytes: 0 };
  const text: LoadedText = { lineRanges: [], bytes: 0, untruncated, truncationLine: undefined };
  for (const [index, content] of lines.entries()) {
    const line = index + 1;
    if (isRemoved[line]) continue;
    const size = { characters: content.length, bytes: Buffer.byteLength(content) };
    const remainingSize = truncation ? truncation.max - untruncated[truncation.unit] : Infinity;
    const loadedFraction = Math.max(0, Math.min(1, remainingSize / size[truncation?.unit ?? 'bytes']));
    if (loadedFraction > 0) text.lineRanges.push([line, line]);
    if (loadedFraction < 1) text.truncationLine ??= line;
    text.bytes += Math.round(size.bytes * loadedFraction);
    untruncated.lines++;
    untruncated.characters += size.characters;
    untruncated.bytes += size.bytes;
  }
  return { ...text, lineRanges: mergeRanges(text.lineRanges) };
}
