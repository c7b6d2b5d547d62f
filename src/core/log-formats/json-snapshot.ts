import { parseJson } from '../util/json';
import { withLogFile } from './log-file';

/** A longer text cannot be held in one string. */
const MAX_SNAPSHOT_BYTES = 500 << 20;
/** The maximum length of a match of `searchFile` that spans two chunks. */
const CHUNK_OVERLAP_LENGTH = 4096;

/** The content of a log cannot be parsed. The message does not quote it. */
export class MalformedLogError extends Error {}

/** Reads a UTF-8 file that its client rewrites as a whole, without its byte order mark. */
export function readSnapshotText(file: string): string {
  return withLogFile(file, (log) => {
    const { size } = log.stats;
    if (size > MAX_SNAPSHOT_BYTES) throw new MalformedLogError(`larger than ${MAX_SNAPSHOT_BYTES >> 20} MB`);
    const text = log.readAllBytes().toString();
    return text.startsWith('\uFEFF') ? text.slice(1) : text;
  });
}

/** Throws a `MalformedLogError` if `file` is not valid JSON, as it is while the client rewrites it. */
export function readJsonSnapshot(file: string): unknown {
  const value = parseJson(readSnapshotText(file));
  if (value === undefined) throw new MalformedLogError('not valid JSON');
  return value;
}

/** Reads an auxiliary file. Returns undefined if it is missing, unreadable or not valid JSON. */
export function tryReadJsonSnapshot(file: string): unknown {
  try {
    return readJsonSnapshot(file);
  } catch {
    return undefined;
  }
}

/** Returns the first match of `pattern` in `file` and its groups. Reads no further than the chunk that contains it. */
export function searchFile(file: string, pattern: RegExp): string[] | undefined {
  return withLogFile(file, (log) => {
    const decoder = new TextDecoder();
    let text = '';
    for (const chunk of log.iterateUtf8Chunks(0)) {
      text = text.slice(-CHUNK_OVERLAP_LENGTH) + decoder.decode(chunk, { stream: true });
      const match = pattern.exec(text);
      // Copied, because a substring retains the whole chunk in memory.
      if (match) return structuredClone([...match]);
    }
    return undefined;
  });
}
