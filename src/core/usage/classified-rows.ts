import { memoizeWeak } from '../util/collections';
import { StringInterner } from '../util/string-interner';
import type { EventPathResolver } from './event-path-resolver';
import { findKnownDocSearches } from './known-doc-searches';
import { extendArray, hasPath, PATH_KIND_COUNT, RowFlag, RowKind, type EventTableData } from './table-schema';

export const NOT_COUNTED = -1;
const UNCLASSIFIED = -2;
/** Each path's subject id is cached in one slot per kind, and in one more for searches with `RowFlag.forDocs`. */
const DOC_SEARCH_SLOT = PATH_KIND_COUNT;
const SLOTS_PER_PATH = DOC_SEARCH_SLOT + 1;

/** A snapshot of the event table, with the subject id of each row. */
export interface ClassifiedRows extends EventTableData {
  /** By row: `NOT_COUNTED`, an index into `subjects` if the kind has a path, or otherwise an index into `texts`. */
  subjectIds: Int32Array;
  /** Append-only, and shared with every later classification that extends this one. */
  subjects: StringInterner;
  /** By index into `paths`: the number of reads of that path that were not reads of a doc. */
  outOfScopeReadCounts: Uint32Array;
}

/**
 * Determines which rows are counted, and for which doc, file or directory. Continues from `previous` if its
 * classifications are still valid.
 */
export function classifyTable(
  table: EventTableData,
  eventPathResolver: EventPathResolver,
  previous?: ClassifiedRows,
): ClassifiedRows {
  const { paths } = table;
  const { kind, flags, subject, timestamp } = table.columns;
  const isPreviousValid = eventPathResolver.addPaths(paths);
  const base = isPreviousValid && previous?.revision === table.revision ? previous : undefined;
  const classifiedRows = {
    ...table,
    subjectIds: extendArray(Int32Array, base?.subjectIds, table.rowCount, NOT_COUNTED),
    subjects: base?.subjects ?? new StringInterner(),
    outOfScopeReadCounts: extendArray(Uint32Array, base?.outOfScopeReadCounts, paths.length),
  };

  const resolveSubject = (row: number) => {
    const path = paths[subject[row]!]!;
    if (kind[row] === RowKind.search)
      return eventPathResolver.resolveSearchDirectory(path, (flags[row]! & RowFlag.forDocs) !== 0);
    const currentPath = eventPathResolver.followRenames(path, timestamp[row]!);
    return kind[row] === RowKind.edit ? currentPath : eventPathResolver.resolveDoc(currentPath);
  };
  const computeSubjectId = (row: number) => {
    const subjectPath = resolveSubject(row);
    return subjectPath === undefined ? NOT_COUNTED : classifiedRows.subjects.intern(subjectPath);
  };
  const startRow = base?.rowCount ?? 0;
  const knownDocSearches = findKnownDocSearches(
    table,
    startRow,
    (path) => eventPathResolver.resolveDoc(path) !== undefined,
  );
  classifyRows(classifiedRows, startRow, knownDocSearches, computeSubjectId, (pathIndex) =>
    eventPathResolver.wasRenamed(paths[pathIndex]!),
  );
  return classifiedRows;
}

/** Returns whether `current` is `previous` with rows appended and no subject id changed. */
export const isAppendOnlyExtension = (current: ClassifiedRows, previous: ClassifiedRows): boolean =>
  current.subjects === previous.subjects;

/** Returns `classifiedRows` with the rows of every client except `client` marked as `NOT_COUNTED`. */
export function filterRowsByClient(classifiedRows: ClassifiedRows, client: string): ClassifiedRows {
  const { actors, columns, subjectIds } = classifiedRows;
  const isIncluded = actors.map((actor) => actor.client === client);
  return {
    ...classifiedRows,
    subjectIds: subjectIds.map((id, row) => (isIncluded[columns.actor[row]!] ? id : NOT_COUNTED)),
  };
}

/** Returns the counted rows that have a path, grouped by path and then in order. `pathFilter` restricts the paths. */
export function selectPathRows(classifiedRows: ClassifiedRows, pathFilter?: ReadonlySet<string>): Uint32Array {
  const { rows, offsets } = indexRowsBySubject(classifiedRows);
  if (!pathFilter) return rows;
  const rowGroups = Array.from(pathFilter, (path) => {
    // `subjects` is shared with later classifications, so an id can be beyond `offsets`.
    const id = classifiedRows.subjects.findId(path) ?? offsets.length;
    return rows.subarray(offsets[id] ?? 0, offsets[id + 1] ?? 0);
  });
  const selectedRows = new Uint32Array(rowGroups.reduce((sum, { length }) => sum + length, 0));
  rowGroups.reduce((offset, group) => (selectedRows.set(group, offset), offset + group.length), 0);
  return selectedRows;
}

/** A counting sort. The rows of subject `id` are from `offsets[id]` up to `offsets[id + 1]`. */
const indexRowsBySubject = memoizeWeak(({ rowCount, subjectIds, subjects, columns: { kind } }: ClassifiedRows) => {
  const offsets = new Uint32Array(subjects.strings.length + 1);
  for (let row = 0; row < rowCount; row++)
    if (subjectIds[row] !== NOT_COUNTED && hasPath(kind[row]!)) offsets[subjectIds[row]! + 1]!++;
  for (let id = 1; id < offsets.length; id++) offsets[id]! += offsets[id - 1]!;
  const [rows, nextOffsets] = [new Uint32Array(offsets.at(-1)!), offsets.slice()];
  for (let row = 0; row < rowCount; row++)
    if (subjectIds[row] !== NOT_COUNTED && hasPath(kind[row]!)) rows[nextOffsets[subjectIds[row]!]!++] = row;
  return { rows, offsets };
});

/**
 * Calls `computeSubjectId` once per combination of path and kind, or for every row if `isTimeDependent` is true for the
 * path.
 */
function classifyRows(
  { rowCount, paths, columns, logCreationTimes, sessions, subjectIds, outOfScopeReadCounts }: ClassifiedRows,
  startRow: number,
  knownDocSearches: ReadonlySet<number>,
  computeSubjectId: (row: number) => number,
  isTimeDependent: (pathIndex: number) => boolean,
): void {
  const { kind, flags, session, subject } = columns;
  const hasLog = new Uint8Array(sessions.length);
  for (const id of logCreationTimes.keys()) hasLog[id] = 1;

  const subjectIdCache = new Int32Array(paths.length * SLOTS_PER_PATH).fill(UNCLASSIFIED);
  for (let row = startRow, stepStart = startRow; row < rowCount; row++) {
    const rowKind = kind[row]!;
    const rowFlags = flags[row]!;
    const pathIndex = subject[row]!;
    if (rowFlags & RowFlag.startsStep) stepStart = row;
    // If a session has a log, the log is authoritative and the session's trigger-tree events are duplicates.
    const isDuplicate = rowFlags & RowFlag.replaced || (rowFlags & RowFlag.fromTriggerTree && hasLog[session[row]!]);
    if (isDuplicate || rowKind === RowKind.placeholder) continue;
    if (rowKind === RowKind.search && knownDocSearches.has(row)) continue;
    if (!hasPath(rowKind)) {
      subjectIds[row] = pathIndex;
      continue;
    }
    const cacheIndex = pathIndex * SLOTS_PER_PATH + (rowFlags & RowFlag.forDocs ? DOC_SEARCH_SLOT : rowKind);
    let subjectId = subjectIdCache[cacheIndex]!;
    if (subjectId === UNCLASSIFIED) {
      subjectId = computeSubjectId(row);
      if (!isTimeDependent(pathIndex)) subjectIdCache[cacheIndex] = subjectId;
    }
    if (subjectId === NOT_COUNTED && rowKind === RowKind.read) outOfScopeReadCounts[pathIndex]!++;
    // A step is counted once per doc or directory.
    let previousRow = stepStart;
    while (previousRow < row && (subjectIds[previousRow] !== subjectId || kind[previousRow] !== rowKind)) previousRow++;
    if (previousRow === row) subjectIds[row] = subjectId;
  }
}
