import { NOT_COUNTED, type ClassifiedRows } from './classified-rows';
import { extendArray, ROW_KIND_LIMIT, RowKind } from './table-schema';

/** Event counts by kind and by searched directory, and the bounds of each session. */
export interface RowAggregates {
  rowCount: number;
  countsByKind: Uint32Array;
  /** By index into `subjects`. */
  searchCounts: Uint32Array;
  /**
   * By session: the timestamps and rows of its first and last events. The first timestamp is Infinity if no event is
   * counted.
   */
  firstTimestamps: Float64Array;
  lastTimestamps: Float64Array;
  firstRows: Uint32Array;
  lastRows: Uint32Array;
  sessionCount: number;
  oldestTimestamp: number;
  newestTimestamp: number;
  newestRow: number;
}

/** Returns `previous` extended with the rows that were appended after it. */
export function aggregateRows(classifiedRows: ClassifiedRows, previous?: RowAggregates): RowAggregates {
  const { rowCount, subjectIds, subjects, columns } = classifiedRows;
  const { kind, timestamp, session } = columns;
  const totalSessionCount = classifiedRows.sessions.length;
  const countsByKind = extendArray(Uint32Array, previous?.countsByKind, ROW_KIND_LIMIT);
  const searchCounts = extendArray(Uint32Array, previous?.searchCounts, subjects.strings.length);
  const firstTimestamps = extendArray(Float64Array, previous?.firstTimestamps, totalSessionCount, Infinity);
  const lastTimestamps = extendArray(Float64Array, previous?.lastTimestamps, totalSessionCount, -Infinity);
  const firstRows = extendArray(Uint32Array, previous?.firstRows, totalSessionCount);
  const lastRows = extendArray(Uint32Array, previous?.lastRows, totalSessionCount);
  let { sessionCount = 0, oldestTimestamp = Infinity, newestTimestamp = -Infinity, newestRow = 0 } = previous ?? {};
  for (let row = previous?.rowCount ?? 0; row < rowCount; row++) {
    if (subjectIds[row] === NOT_COUNTED) continue;
    const rowTimestamp = timestamp[row]!;
    const sessionId = session[row]!;
    countsByKind[kind[row]!]!++;
    if (kind[row] === RowKind.search) searchCounts[subjectIds[row]!]!++;
    if (firstTimestamps[sessionId] === Infinity) {
      sessionCount++;
      firstRows[sessionId] = row;
    }
    lastRows[sessionId] = row;
    if (rowTimestamp < firstTimestamps[sessionId]!) firstTimestamps[sessionId] = rowTimestamp;
    if (rowTimestamp > lastTimestamps[sessionId]!) lastTimestamps[sessionId] = rowTimestamp;
    if (rowTimestamp < oldestTimestamp) oldestTimestamp = rowTimestamp;
    if (rowTimestamp >= newestTimestamp) {
      newestTimestamp = rowTimestamp;
      newestRow = row;
    }
  }
  return {
    rowCount,
    countsByKind,
    searchCounts,
    firstTimestamps,
    lastTimestamps,
    firstRows,
    lastRows,
    sessionCount,
    oldestTimestamp,
    newestTimestamp,
    newestRow,
  };
}
