import type { Doc } from '../../docs/doc-set';
import { readLoadedText } from '../../docs/loaded-text';
import type { ClientFileLoad } from '../../docs/loading';
import { readDocLines } from '../../findings/analysis/client-files';
import { estimateTokens } from '../../text/tokens';

/** A top-level section of a file that loads at launch, with its subsections. */
export interface LaunchSection {
  /** Empty for the text before the first heading. */
  heading: string;
  startLine: number;
  endLine: number;
  /** The estimated tokens of the lines that load. */
  tokens: number;
  /** Whether the client drops some or all of the section. */
  isTruncated: boolean;
}

/** Splits `doc` at the highest heading level that divides it. */
export function measureLaunchSections(doc: Doc, load: ClientFileLoad): LaunchSection[] {
  const lines = readDocLines(doc);
  const { lineRanges, bytes: totalBytes, truncationLine = Infinity } = readLoadedText(doc.file, load);
  const loadedBytes = new Uint32Array(lines.length + 1);
  for (const [first, last] of lineRanges)
    for (let line = first; line <= last; line++) loadedBytes[line] = Buffer.byteLength(lines[line - 1] ?? '') + 1;
  const sumBytes = (first: number, last: number) =>
    loadedBytes.subarray(first, last + 1).reduce((sum, size) => sum + size, 0);
  if (truncationLine <= lines.length)
    loadedBytes[truncationLine] = Math.max(0, totalBytes - sumBytes(1, truncationLine - 1));
  const maxLevel = Math.max(
    2,
    doc.headings.slice(1).reduce((min, { level }) => Math.min(min, level), 6),
  );
  const headings = doc.headings.filter(({ level }) => level <= maxLevel);
  const starts = headings[0]?.line === 1 ? headings : [{ text: '', line: 1 }, ...headings];
  return starts.flatMap(({ text: heading, line: startLine }, index) => {
    const endLine = (starts[index + 1]?.line ?? doc.lineCount + 1) - 1;
    const bytes = sumBytes(startLine, endLine);
    const isTruncated = endLine >= truncationLine;
    if (heading === '' && !isTruncated && bytes <= endLine) return [];
    return { heading, startLine, endLine, tokens: estimateTokens(bytes), isTruncated };
  });
}
