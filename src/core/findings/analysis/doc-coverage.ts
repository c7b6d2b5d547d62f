import type { Doc, DocSet } from '../../docs/doc-set';
import type { LineRange } from '../../model/line-ranges';
import { mergeRanges } from '../../model/line-ranges';
import type { ContentTimestampResolver } from '../../usage/content-timestamps';
import type { RangedReads } from '../../usage/ranged-reads';

/** A heading and the lines up to the next heading of any level. */
export interface DocSection {
  /** '' for the text before the first heading, whose level is 0. */
  heading: string;
  level: number;
  startLine: number;
  endLine: number;
  /** Number of reads that included at least one of its lines. */
  reads: number;
}

/** Which of a doc's lines agents have seen since it last changed. */
export interface DocCoverage {
  /** Number of reads of the current content whose line ranges are known. */
  reads: number;
  lineCount: number;
  linesSeen: number;
  /** Empty if `reads` is 0, because there is no range data. */
  unseen: LineRange[];
  sections: DocSection[];
  /**
   * The first section that no read included, skipping heading-only sections. `null` for a doc that is loaded in full at
   * launch.
   */
  firstUnseen: UnseenSection | null;
}

export interface UnseenSection extends DocSection {
  /** The contiguous range of unseen lines that contains the section. */
  gap: LineRange;
  /** Number of reads that ended on the line before `gap`. */
  stops: number;
}

/** Reads with identical line ranges. */
export interface ReadGroup {
  lines: LineRange[];
  count: number;
}

/**
 * An appended event affects one doc, so the other docs reuse their cached coverage. A modified doc is a new object,
 * which invalidates its entry.
 */
const coverageCache = new WeakMap<Doc, { cacheKey: string; coverage: DocCoverage }>();

/** Returns the coverage, by path, of each doc that has a read of its current content with known line ranges. */
export function computeCoverageByDoc(
  rangedReadsByPath: Map<string, RangedReads>,
  docSet: DocSet,
  getContentTimestamps: ContentTimestampResolver,
) {
  const coverageByPath = new Map<string, DocCoverage>();
  for (const [doc, writtenAt] of resolveReadDocTimestamps(rangedReadsByPath.keys(), docSet, getContentTimestamps)) {
    const rangedReads = rangedReadsByPath.get(doc.path)!;
    const cacheKey = `${rangedReads.readCount} ${rangedReads.lastEditTimestamp} ${writtenAt} ${rangedReads.client}`;
    if (coverageCache.get(doc)?.cacheKey !== cacheKey) {
      coverageCache.set(doc, {
        cacheKey,
        coverage: computeCoverage(doc, listCurrentReadGroups(doc, rangedReads, writtenAt)),
      });
    }
    const { coverage } = coverageCache.get(doc)!;
    if (coverage.reads > 0) coverageByPath.set(doc.path, coverage);
  }
  return coverageByPath;
}

/** Returns the content timestamp of each of `paths` that is a doc with lines. */
export function resolveReadDocTimestamps(
  paths: Iterable<string>,
  { docs }: DocSet,
  getContentTimestamps: ContentTimestampResolver,
): Map<Doc, number> {
  return getContentTimestamps(
    [...paths].flatMap((path) => docs.get(path) ?? []).filter(({ lineCount }) => lineCount > 0),
  );
}

export function listCurrentReadGroups(
  { lineCount }: Doc,
  { timestampsByExtent, lastEditTimestamp }: RangedReads,
  writtenAt: number,
): ReadGroup[] {
  let staleUntil = lastEditTimestamp;
  for (const [extent, timestamps] of timestampsByExtent) {
    // Tolerates a difference of one line: tools disagree on whether a trailing newline starts another line.
    if (Math.abs((extent.lineCount ?? lineCount) - lineCount) <= 1) continue;
    for (const timestamp of timestamps) staleUntil = Math.max(staleUntil, timestamp);
  }
  const readGroups: ReadGroup[] = [];
  for (const [{ lines = [] }, timestamps] of timestampsByExtent) {
    const count = timestamps.reduce(
      (sum, timestamp) => sum + Number(timestamp >= writtenAt && timestamp > staleUntil),
      0,
    );
    const validRanges = lines.filter(([firstLine]) => firstLine <= lineCount);
    if (count === 0 || validRanges.length === 0) continue;
    readGroups.push({
      count,
      lines: validRanges.map(([firstLine, lastLine]) => [firstLine, Math.min(lastLine, lineCount)]),
    });
  }
  return readGroups;
}

export function computeCoverage(doc: Doc, readGroups: ReadGroup[] = []): DocCoverage {
  const sections = computeSections(doc, readGroups);
  const seenRanges = mergeRanges(readGroups.flatMap(({ lines }) => lines));
  const unseen = seenRanges.length > 0 ? findGaps(seenRanges, doc.lineCount) : [];
  const [section] = seenRanges.length > 0 && doc.loading !== 'launch' ? filterUnseenSections(sections) : [];
  const gap = section && unseen.find(([, lastLine]) => lastLine >= section.endLine)!;
  return {
    reads: countReads(readGroups, () => true),
    lineCount: doc.lineCount,
    linesSeen: seenRanges.reduce((sum, [firstLine, lastLine]) => sum + lastLine - firstLine + 1, 0),
    unseen,
    sections,
    firstUnseen:
      section && gap
        ? { ...section, gap, stops: countReads(readGroups, ([, lastLine]) => lastLine === gap[0] - 1) }
        : null,
  };
}

/** Returns the sections without a read, excluding headings that only introduce their subsections. */
export function filterUnseenSections(sections: DocSection[]): DocSection[] {
  return sections.filter(({ reads, level, startLine, endLine }, index) => {
    const isHeadingOnly = level > 0 && endLine - startLine < 2 && (sections[index + 1]?.level ?? 0) > level;
    return reads === 0 && !isHeadingOnly;
  });
}

function computeSections({ headings, lineCount, hasPreamble }: Doc, readGroups: ReadGroup[]): DocSection[] {
  const sectionStarts = hasPreamble ? [{ text: '', level: 0, line: 1 }, ...headings] : headings;
  return sectionStarts.map(({ text, level, line: startLine }, index) => {
    const endLine = (sectionStarts[index + 1]?.line ?? lineCount + 1) - 1;
    const reads = countReads(readGroups, (range) => range[0] <= endLine && range[1] >= startLine);
    return { heading: text, level, startLine, endLine, reads };
  });
}

/** Counts the reads that have a range satisfying `predicate`. */
function countReads(readGroups: ReadGroup[], predicate: (range: LineRange) => boolean): number {
  return readGroups.reduce((sum, { lines, count }) => sum + (lines.some(predicate) ? count : 0), 0);
}

function findGaps(seenRanges: LineRange[], lineCount: number): LineRange[] {
  const rangeEnds = [0, ...seenRanges.map(([, lastLine]) => lastLine)];
  const gaps = rangeEnds.map((end, index): LineRange => [end + 1, (seenRanges[index]?.[0] ?? lineCount + 1) - 1]);
  return gaps.filter(([firstLine, lastLine]) => firstLine <= lastLine);
}
