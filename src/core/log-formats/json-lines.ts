import { hash } from 'node:crypto';
import type { Stats } from 'node:fs';
import type { JsonObject } from '../util/json';

import { getFileVersion } from '../fs/files';
import { formatPlural } from '../text/format';
import { formatErrorMessage, getErrorCode, UserError, type SkippedInput } from '../util/errors';
import { isObject, parseJson } from '../util/json';
import { iterateLines, MAX_LINE_BYTES } from './line-reader';
import { withLogFile, type EncodingDetector, type LogFile } from './log-file';

export const MAX_LISTED_SKIP_COUNT = 1000;

/** The read position in a JSON Lines file. */
export interface JsonLinesCursor {
  /**
   * The file's version, size and modification time when it was read. An unchanged `fileVersion` means that there is no
   * new data.
   */
  fileVersion: string;
  size: number;
  modifiedAt: number;
  /** Where to resume: the position of the reader's last checkpoint. */
  resume: { offset: number; line: number; skipCount: number };
  /** Stored as a JSON string and parsed on demand, because thousands of cursors are loaded but few are resumed. */
  checkpoint: string | undefined;
  /** Distinguishes a file that was appended to from one that was rewritten. */
  fingerprint: string;
  /** True if the previous cursor could not be resumed, so the file was read from its start. */
  restarted?: boolean;
  skips: Omit<SkippedInput, 'file'>[];
  skipCount: number;
}

/** A reader that implements `isDone` receives no more records once it returns `true`. */
export type RecordReaderFactory = (
  reportSkippedLine: (reason: string) => void,
  checkpoint: unknown,
) => RecordReader & { isDone?: () => boolean };

/**
 * Reads the records appended since `cursor`, or the whole file if it was rewritten. An invalid line is skipped without
 * affecting other lines.
 */
export function readJsonLinesIncrementally(
  file: string,
  cursor: JsonLinesCursor | undefined,
  createReader: RecordReaderFactory,
  detectEncoding?: EncodingDetector,
): JsonLinesCursor {
  const resumedCursor = cursor && canResume(file, cursor, detectEncoding) ? cursor : undefined;
  const resume = { offset: 0, line: 1, skipCount: 0, ...resumedCursor?.resume };
  let savedCheckpoint = resumedCursor?.checkpoint && parseJson(resumedCursor.checkpoint);
  const skips = resumedCursor?.skips.slice(0, resume.skipCount) ?? [];
  let { line, skipCount } = resume;
  const reportSkippedLine = (reason: string) =>
    void (++skipCount <= MAX_LISTED_SKIP_COUNT && skips.push({ line, reason }));
  const reader = createReader(reportSkippedLine, savedCheckpoint);
  const processRecord = (record: unknown) => {
    if (isObject(record)) reader.read(record);
    else reportSkippedLine(record === undefined ? 'not valid JSON' : 'not a JSON object');
  };
  const readLines = (log: LogFile) => {
    for (const { text, endOffset, hasNewline } of iterateLines(log, resume.offset)) {
      // Trimming also drops a byte order mark.
      const json = text?.trim();
      const record = json && parseJson(json);
      if (isObject(record)) reader.read(record);
      else if (json === undefined) reportSkippedLine(`the line is longer than ${MAX_LINE_BYTES >> 20} MB`);
      // An editor saved the file with CR-only line endings.
      else if (json.includes('\r')) for (const part of json.match(/\S[^\r]*/g) ?? []) processRecord(parseJson(part));
      else if (!hasNewline) break;
      else if (json) processRecord(record);

      if (hasNewline) line++;
      const checkpoint = reader.getCheckpoint();
      if (checkpoint !== undefined && (hasNewline || json)) {
        resume.offset = endOffset;
        resume.line = line;
        resume.skipCount = skipCount;
        savedCheckpoint = checkpoint;
      }
      if (reader.isDone?.()) break;
    }
  };

  try {
    return withLogFile(
      file,
      (log) => {
        readLines(log);
        const fingerprint = computeFingerprint(log, resume.offset);
        return {
          ...getFileState(log.stats),
          resume,
          checkpoint: JSON.stringify(savedCheckpoint),
          fingerprint,
          restarted: resumedCursor !== cursor,
          skips,
          skipCount,
        };
      },
      detectEncoding,
    );
  } catch (error) {
    if (error instanceof UserError) throw error;
    // A log that was just moved or deleted is not reported as skipped.
    if (getErrorCode(error) !== 'ENOENT')
      skips.push({ line: null, reason: `cannot be read: ${formatErrorMessage(error)}` });
    return {
      fileVersion: '',
      size: 0,
      modifiedAt: 0,
      resume,
      checkpoint: undefined,
      fingerprint: '',
      skips,
      skipCount,
    };
  }
}

/** Reads `file` from its start until `shouldStop` returns `true` for a record. Returns the skipped lines. */
export function readRecordsUntil(
  file: string,
  shouldStop: (record: JsonObject) => boolean,
  detectEncoding?: EncodingDetector,
): JsonLinesCursor['skips'] {
  let hasStopped = false;
  const read = (record: JsonObject) => void (hasStopped ||= shouldStop(record));
  return readJsonLinesIncrementally(
    file,
    undefined,
    () => ({
      read,
      getCheckpoint: () => undefined,
      isDone: () => hasStopped,
    }),
    detectEncoding,
  ).skips;
}

/** Returns whether `file` is the file that `cursor` was created for, possibly renamed or appended to. */
export function canResume(file: string, cursor: JsonLinesCursor, detectEncoding?: EncodingDetector): boolean {
  try {
    return withLogFile(
      file,
      (log) => {
        const { size, mtimeMs } = log.stats;
        const isUnmodified = size === cursor.size && mtimeMs === cursor.modifiedAt;
        if (!isUnmodified && size <= cursor.size) return false;
        return log.isPlainText && computeFingerprint(log, cursor.resume.offset) === cursor.fingerprint;
      },
      detectEncoding,
    );
  } catch {
    return false;
  }
}

export const listSkippedLines = (file: string, cursor: JsonLinesCursor): SkippedInput[] =>
  listCursorSkips(cursor).map((skip) => ({ file, ...skip }));

export function listCursorSkips({
  skips,
  skipCount,
}: Pick<JsonLinesCursor, 'skips' | 'skipCount'>): JsonLinesCursor['skips'] {
  const unlistedCount = skipCount - MAX_LISTED_SKIP_COUNT;
  const overflow =
    unlistedCount > 0 ? [{ line: null, reason: `${formatPlural(unlistedCount, 'more line')} skipped` }] : [];
  return [...skips, ...overflow];
}

const getFileState = (stats: Stats) => ({
  fileVersion: getFileVersion(stats),
  size: stats.size,
  modifiedAt: stats.mtimeMs,
});

function computeFingerprint(log: LogFile, offset: number): string {
  if (offset === 0) return '';
  const length = Math.min(offset, 2048);
  return hash('sha1', Buffer.concat([log.readBytes(0, length), log.readBytes(offset - length, length)]), 'base64');
}

/** Parses one log, one record at a time. Never throws, whatever a record contains. */
export interface RecordReader {
  read(record: JsonObject): void;
  /**
   * Returns the state from which a new reader can resume after the last record, or undefined while a tool call is
   * pending; the next sync then restarts from the last checkpoint, and duplicates are dropped by id. It is called after
   * every record and the result is cached, so the result must be small and immutable, and contain no prompt, command or
   * output.
   */
  getCheckpoint(): unknown;
}
