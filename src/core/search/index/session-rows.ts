import { formatResumeCommand } from '../../clients/resume-command';
import type { MemoryEntry } from '../entries/entry';
import { toSummaryLine } from '../entries/summary-line';
import type { IndexSegment } from './segment';

const PRECEDING_PASSAGE_COUNT = 3;
const FOLLOWING_PASSAGE_COUNT = 30;

/** The index treats a session as one file with this key, so its passages are consecutive rows in one segment. */
export const formatSessionOrigin = ({
  directory,
  client,
  session,
}: Record<'directory' | 'client' | 'session', string>): string => [directory, client, session].join('\0');

/** Returns the first row of each session, followed by the segment's row count. */
export function listSessionBoundaries({ rowCount, data }: IndexSegment): number[] {
  const { valueIndexes: originIds } = data.columns.origin;
  const bounds: number[] = [];
  for (let row = 0; row <= rowCount; row++) if (originIds[row] !== originIds[row - 1]) bounds.push(row);
  return bounds;
}

/** Returns the fields that turn the passage at `row` into a search result for its whole session. */
export function getSessionFields(segment: IndexSegment, row: number): Partial<MemoryEntry> {
  const [directory, client, session] = segment.getFacetValue('origin', row).split('\0') as [string, string, string];
  const { valueIndexes: originIds } = segment.data.columns.origin;
  return {
    summary: toSummaryLine(segment.readEntry(originIds.indexOf(originIds[row]!)).details),
    context: segment.readEntry(row).speaker ?? null,
    file: directory,
    fullPath: directory,
    session,
    resume: formatResumeCommand(client, session),
  };
}

/** Formats the passage at `row` with the adjacent passages of the same session. */
export function formatPassageWithContext(segment: IndexSegment, row: number): string {
  const { valueIndexes: originIds } = segment.data.columns.origin;
  const passages: string[] = [];
  let lastSpeaker;
  for (let neighborRow = row - PRECEDING_PASSAGE_COUNT; neighborRow <= row + FOLLOWING_PASSAGE_COUNT; neighborRow++) {
    if (originIds[neighborRow] !== originIds[row]) continue;
    const { speaker, details } = segment.readEntry(neighborRow);
    passages.push(speaker === lastSpeaker ? details : `\n${speaker}: ${details}`);
    lastSpeaker = speaker;
  }
  return passages.join('\n').trim();
}
