import { getOrAdd, memoize } from '../util/collections';
import { selectPathRows, type ClassifiedRows } from './classified-rows';
import { parseReadExtent, RowKind, type ReadExtent } from './table-schema';

/** The logged reads of one doc that have line information. */
export interface RangedReads {
  /** The timestamps of the reads with known line ranges or a known line count. `readCount` is their total number. */
  timestampsByExtent: Map<ReadExtent, number[]>;
  readCount: number;
  /** The timestamp of the newest logged edit; -Infinity if there is none. */
  lastEditTimestamp: number;
  /** Set if the reads are restricted to one client. Edits are always those of all clients. */
  client?: string;
}

/** Returns the ranged reads by doc path. It reads the columns directly, to avoid allocating an object per event. */
export function collectRangedReads(
  classifiedRows: ClassifiedRows,
  pathFilter?: ReadonlySet<string>,
  client?: string,
): Map<string, RangedReads> {
  const { columns, subjectIds, subjects, texts, actors } = classifiedRows;
  const rows = selectPathRows(classifiedRows, pathFilter);
  const { kind, timestamp, detail, actor } = columns;
  const getExtent = memoize((index: number) => parseReadExtent(texts[index]!));
  const lastEditTimestamps = new Float64Array(subjects.strings.length).fill(-Infinity);
  const readsBySubjectId = new Map<number, RangedReads>();
  const createEmptyReads = (): RangedReads => ({
    timestampsByExtent: new Map(),
    readCount: 0,
    lastEditTimestamp: -Infinity,
    client,
  });
  for (let index = 0; index < rows.length; index++) {
    const row = rows[index]!;
    const id = subjectIds[row]!;
    if (kind[row] === RowKind.edit) lastEditTimestamps[id] = Math.max(lastEditTimestamps[id]!, timestamp[row]!);
    else if (
      kind[row] === RowKind.read &&
      detail[row] &&
      (client === undefined || actors[actor[row]!]!.client === client)
    ) {
      const reads = getOrAdd(readsBySubjectId, id, createEmptyReads);
      getOrAdd(reads.timestampsByExtent, getExtent(detail[row]), () => []).push(timestamp[row]!);
      reads.readCount++;
    }
  }
  for (const [id, reads] of readsBySubjectId) reads.lastEditTimestamp = lastEditTimestamps[id]!;
  return new Map(Array.from(readsBySubjectId, ([id, reads]) => [subjects.strings[id]!, reads]));
}
