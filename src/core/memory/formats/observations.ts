import type { ParsedEntry } from '../../search/entries/entry';
import type { SourceParseResult } from '../../search/entries/source';
import { parseFileList, parseLeadingDate } from './fields';
import {
  parseObservationsLayout,
  type DetailsBlock,
  type ObservationHeader,
  type ObservationIndexRow,
  type ObservationsLayout,
} from './observation-layout';

/** An Index row with its Details block. Either may be missing. */
export interface Observation {
  row: ObservationIndexRow | undefined;
  block: DetailsBlock | undefined;
  entry: ParsedEntry;
}

/** Matches the `[R]` marker, but not the `[R]` in `Result[R]`. */
const RESOLVED_MARKER_PATTERN = /(?<![\w\\])\\?\[R\\?\]\s*/g;
const FIELD_PATTERN = /^[-*+\s]*[*_]{0,2}(status|resolved|files?)[*_ ]*:(?:\*\*|__)?\s*(.*)/i;
const RESOLVED_VALUE_PATTERN = /^[^\p{L}]*(resolved|fixed|solved|closed|done|решен|решён|исправлен|закрыт)/iu;
const UNRESOLVED_VALUE_PATTERN = /^[^\p{L}\d]*((no|not|n\/a|none|tbd|pending|open|false|unresolved|нет)(?!\p{L})|$)/iu;

/**
 * Formats the line that records the project root in a file that Dogear creates. It distinguishes projects with the same
 * name.
 */
export const formatProjectMarker = (root: string): string => `<!-- project: ${root} -->`;
export const parseProjectMarker = (text: string): string | undefined =>
  /^<!-- project: (.+) -->\s*$/m.exec(text.slice(0, 4096))?.[1];

export async function parseObservations(text: string): Promise<SourceParseResult> {
  const layout = parseObservationsLayout(text);
  const entries = pairObservations(layout).map(({ entry }) => entry);
  const skipped = [...layout.skipped];
  for (const { line, date } of layout.rows) {
    if (/\d/.test(date) && !parseLeadingDate(date))
      skipped.push({ line, reason: 'the date is ambiguous or invalid; use YYYY-MM-DD' });
  }
  if (layout.otherSectionLines.some((line) => /[\p{L}\d]/u.test(line))) {
    const { parseNoteEntries } = await import('./notes');
    entries.push(...parseNoteEntries(layout.otherSectionLines.join('\n')));
  }
  return { entries, skipped };
}

/** Pairs Index rows with Details blocks. Numbers repeat in real files, so the most specific key is tried first. */
export function pairObservations({ rows, blocks }: ObservationsLayout): Observation[] {
  const blockByRow = new Map<ObservationIndexRow, DetailsBlock>();
  const unpairedBlocks = new Set(blocks);
  const keyFunctions: ((header: ObservationHeader) => unknown)[] = [
    ({ number, summary }) => `${number} ${normalizeSummary(summary)}`,
    ({ number, date, type }) => `${number} ${parseLeadingDate(date)} ${normalizeType(type)}`,
    ({ number, date }) => `${number} ${parseLeadingDate(date)}`,
    ({ number, type }) => `${number} ${normalizeType(type)}`,
    ({ number }) => number,
  ];
  for (const getKey of keyFunctions) {
    if (unpairedBlocks.size === 0) break;
    const candidates = Map.groupBy(unpairedBlocks, getKey);
    for (const row of rows) {
      const block = blockByRow.has(row) ? undefined : candidates.get(getKey(row))?.shift();
      if (!block) continue;
      blockByRow.set(row, block);
      unpairedBlocks.delete(block);
    }
  }
  const pairs = [
    ...rows.map((row) => ({ row, block: blockByRow.get(row) })),
    ...[...unpairedBlocks].map((block) => ({ row: undefined, block })),
  ];
  return pairs.map(({ row, block }) => ({ row, block, entry: toObservationEntry(row, block) }));
}

/** Parses a Status, Resolved or Files line into its lower-case name and its value. */
export function parseFieldLine(line: string): { name: string; value: string } | undefined {
  const [, name, value = ''] = FIELD_PATTERN.exec(line) ?? [];
  return name === undefined ? undefined : { name: name.toLowerCase().replace(/^file$/, 'files'), value };
}

/** Encodes each literal `[R]` in a new `summary` with a character reference, so that no tool parses it as the marker. */
export const escapeResolvedMarkers = (summary: string): string =>
  summary.replace(RESOLVED_MARKER_PATTERN, (marker) => marker.replace('[', '&#91;'));

export const canBeResolved = (type: string): boolean => /\b(problem|bugfix)\b/.test(type);

function toObservationEntry(row: ObservationIndexRow | undefined, block: DetailsBlock | undefined): ParsedEntry {
  const headers = [row, block].filter((header) => header !== undefined);
  const [summary = '', detailsSummary = summary] = headers.map((header) => normalizeSummary(header.summary));
  const type = headers.map((header) => normalizeType(header.type)).find(Boolean) ?? 'note';
  const lines = block?.body.map(([, text]) => text.trimEnd()) ?? [];
  const fields = lines.flatMap((line) => parseFieldLine(line) ?? []);
  const listFieldValues = (name: string) => fields.filter((field) => field.name === name).map(({ value }) => value);

  const isResolved =
    headers.some((header) => header.summary.search(RESOLVED_MARKER_PATTERN) >= 0) ||
    listFieldValues('status').some((value) => RESOLVED_VALUE_PATTERN.test(value)) ||
    listFieldValues('resolved').some((value) => !UNRESOLVED_VALUE_PATTERN.test(value));
  const isOpen = /\bproblem\b/.test(type) || listFieldValues('status').some((value) => /^\W*open\b/i.test(value));
  const details = [detailsSummary === summary ? '' : detailsSummary, ...lines].join('\n').trim();
  return {
    type,
    summary,
    details: details.replace(/(^|\n)[-*_]{3,}$/, '').trimEnd(),
    line: (block ?? row)!.line,
    number: headers[0]?.number,
    date: parseLeadingDate(row?.date ?? '') ?? parseLeadingDate(block?.date ?? ''),
    status: !canBeResolved(type) ? undefined : isResolved ? 'resolved' : isOpen ? 'open' : undefined,
    files: [...new Set([row?.files ?? '', ...listFieldValues('files')].flatMap(parseFileList))],
  };
}

const normalizeSummary = (summary: string) =>
  summary
    .replace(RESOLVED_MARKER_PATTERN, '')
    .replace(/&#91;(?=R\\?\])/g, '[')
    .replaceAll('\\|', '|')
    .replace(/\s{2,}|[^\S ]/g, ' ')
    .trim();
const normalizeType = (type: string) => type.replace(/[*`]/g, '').trim().toLowerCase();
