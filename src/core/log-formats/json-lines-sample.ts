import { isObject, parseJson, type JsonObject } from '../util/json';
import { iterateLines } from './line-reader';
import type { LogFile } from './log-file';

/** The head of a log identifies its session and the loaded rules; the tail contains the recent activity. */
const HEAD_BYTES = 64 << 10;
const TAIL_BYTES = 1 << 20;

/** Yields the valid records in the head and the tail of `log`, or in all of it if it is short or compressed. */
export function* iterateSampledRecords(log: LogFile): Generator<JsonObject> {
  const tailOffset = log.isPlainText ? log.stats.size - TAIL_BYTES : 0;
  const hasGap = tailOffset > HEAD_BYTES;
  yield* iterateRecords(log, 0, hasGap ? HEAD_BYTES : Infinity);
  if (hasGap) yield* iterateRecords(log, tailOffset, Infinity);
}

function* iterateRecords(log: LogFile, startOffset: number, maxOffset: number): Generator<JsonObject> {
  for (const { text = '', endOffset } of iterateLines(log, startOffset)) {
    const record = parseJson(text.trim());
    if (isObject(record)) yield record;
    if (endOffset > maxOffset) break;
  }
}
