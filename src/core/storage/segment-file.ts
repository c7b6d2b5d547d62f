import { crc32 } from 'node:zlib';
import { readText } from '../fs/files';
import type { SkippedInput } from '../util/errors';
import { asObject, asStrings, parseJson, type JsonObject } from '../util/json';
import { assertNotNewerFormat, getFormatVersion } from './formats';

/** The last member of each line. Its value is the CRC-32 of the line without that member. */
const formatChecksumSuffix = (json: string) => `,"crc":"${crc32(json).toString(16).padStart(8, '0')}"}`;
const CHECKSUM_SUFFIX_LENGTH = formatChecksumSuffix('').length;

export interface StoredRecord {
  id: string;
  at: number;
}

export interface Segment<Item> {
  /** Whether the file has format 1, which has no checksums. */
  isOutdated: boolean;
  /** The names of the segments from which this one was compacted. */
  replaces: string[];
  /** The intact records, each with its line number. */
  records: { item: Item; line: number }[];
  /** The number of records that are damaged or missing; a lower bound if the header is among them. */
  lostCount: number;
  skipped: SkippedInput[];
}

/** Returns a header line and a line per item. `lostCount` preserves the damage report of a replaced segment. */
export function formatSegment(items: object[], replaces: string[] = [], lostCount = 0): string {
  const header = { format: getFormatVersion('segment'), count: items.length + lostCount, replaces };
  const formatLine = (record: object) => {
    const json = JSON.stringify(record);
    return `${json.slice(0, -1)}${formatChecksumSuffix(json)}\n`;
  };
  return [header, ...items].map(formatLine).join('');
}

function parseVerifiedLine(text: string): unknown {
  const json = `${text.slice(0, -CHECKSUM_SUFFIX_LENGTH)}}`;
  return text.endsWith(formatChecksumSuffix(json)) ? parseJson(json) : undefined;
}

/** Returns undefined if `file` does not exist. A damaged line does not affect the other lines. */
export function readSegment<Item extends StoredRecord>(file: string): Segment<Item> | undefined {
  const lines = readText(file)?.split('\n');
  if (!lines) return undefined;
  const firstLine = asObject(parseJson(lines[0]!));
  assertNotNewerFormat(firstLine.format, file, 'segment');
  const isOutdated = firstLine.format === 1;
  const parseLine = (text: string): JsonObject => asObject(isOutdated ? parseJson(text) : parseVerifiedLine(text));
  const header = parseLine(lines[0]!);
  const records: Segment<Item>['records'] = [];
  const skipped: SkippedInput[] = [];
  if (header.format === undefined && lines.length > 1) skipped.push({ file, line: 1, reason: 'the header is damaged' });
  for (let index = 1; index < lines.length - 1; index++) {
    const record = parseLine(lines[index]!);
    if (typeof record.id === 'string' && typeof record.at === 'number')
      records.push({ item: record as JsonObject & Item, line: index + 1 });
    else skipped.push({ file, line: index + 1, reason: 'the record is damaged' });
  }
  const expectedCount = typeof header.count === 'number' ? header.count : 0;
  if (lines.at(-1) !== '' || lines.length - 2 < expectedCount)
    skipped.push({ file, line: lines.length, reason: 'the file is truncated' });
  const lostCount = header.count === undefined ? skipped.length : expectedCount - records.length;
  return { isOutdated, replaces: asStrings(header.replaces), records, lostCount, skipped };
}
