import type { AgentEvent } from '../model/events';
import type { LineRange } from '../model/line-ranges';

/**
 * The kind of a row. Kinds that have a path come first. `placeholder` is a step without events, recorded so that a
 * fork's copy of it is deduplicated.
 */
export enum RowKind {
  read,
  mention,
  load,
  search,
  edit,
  prompt,
  skill,
  subagent,
  test,
  commit,
  session,
  compaction,
  placeholder,
}

/** Every kind is below this bound. It is part of each trigger-tree step key, and a kind mask has one bit per kind. */
export const ROW_KIND_LIMIT = 16;
export const PATH_KIND_COUNT = RowKind.edit + 1;

/** Returns whether the subject of a row of this `kind` is a path. */
export const hasPath = (kind: RowKind): boolean => kind <= RowKind.edit;

export const getKindBit = (kind: RowKind): number => 1 << kind;

const ROW_KINDS_BY_NAME = new Map(Object.entries(RowKind)) as Map<string, RowKind>;
export const getRowKind = (event: AgentEvent | undefined): RowKind =>
  event ? ROW_KINDS_BY_NAME.get(event.kind)! : RowKind.placeholder;

export const isKnownEvent = (event: AgentEvent): boolean =>
  typeof ROW_KINDS_BY_NAME.get(event?.kind) === 'number' && getRowKind(event) !== RowKind.placeholder;

export enum RowFlag {
  startsStep = 1,
  copied = 2,
  /** Superseded by a correction, or because the log that originally recorded the step was found later. */
  replaced = 4,
  fromTriggerTree = 8,
  forDocs = 16,
  unconfirmed = 32,
}

export interface EventActor {
  client: string;
  subagent: string | undefined;
  spawnedAt: number | undefined;
}

export const createColumns = (rowCount: number) => ({
  /** A hash of the step's id; 0 if it has none. */
  key: new Float64Array(rowCount),
  timestamp: new Float64Array(rowCount),
  /** For a read, the index of its extent in `texts`; for a prompt, its hash as a number. 0 if there is none. */
  detail: new Float64Array(rowCount),
  session: new Uint32Array(rowCount),
  actor: new Uint32Array(rowCount),
  /** An index into `paths` if the kind has a path, otherwise into `texts`. */
  subject: new Uint32Array(rowCount),
  /** For a read, the size of the text that reached the model; 0 if it is unknown. */
  bytes: new Uint32Array(rowCount),
  /** The `parser` and `revision` of a step from a log, in its first row. */
  parser: new Uint16Array(rowCount),
  revision: new Uint16Array(rowCount),
  kind: new Uint8Array(rowCount),
  flags: new Uint8Array(rowCount),
});
export type EventColumns = ReturnType<typeof createColumns>;

/** A project's events in columnar form, so that a million rows can be loaded and aggregated in milliseconds. */
export interface EventTableData extends EventTableHeader, EventTableRows {}

/** The part of a table whose size does not grow with the number of events. */
export interface EventTableHeader {
  /** Tables with the same `version` and `rowCount` have the same rows, in any process. */
  version: string;
  rowCount: number;
  /** Incremented when existing rows stop being counted. */
  revision: number;
  /** The timestamp of the oldest row. */
  oldestTimestamp: number;
  paths: string[];
}

export interface EventTableRows {
  columns: EventColumns;
  sessions: string[];
  /** The creation time of each session's log, by session index. Sessions without a log have no entry. */
  logCreationTimes: Map<number, number>;
  actors: EventActor[];
  texts: string[];
}

/** Returns a new array of `length` elements: a copy of `previous`, padded with `fillValue`. */
export function extendArray<TypedArray extends Int32Array | Uint32Array | Float64Array>(
  arrayType: new (length: number) => TypedArray,
  previous: TypedArray | undefined,
  length: number,
  fillValue = 0,
): TypedArray {
  const array = new arrayType(length);
  if (previous) array.set(previous);
  array.fill(fillValue, previous?.length);
  return array;
}

export const encodePromptHash = (hash: string | undefined): number => (hash === undefined ? 0 : parseInt(hash, 16) + 1);

/** Formats two halves, because formatting a number beyond 31 bits is several times slower. */
export function decodePromptHash(encoded: number): string {
  const formatHalf = (half: number) => (half | 0).toString(16).padStart(5, '0');
  return encoded ? formatHalf((encoded - 1) / 2 ** 20) + formatHalf((encoded - 1) % 2 ** 20) : '';
}

/** The line ranges that a read returned and the file's line count at that time, where known. */
export interface ReadExtent {
  lines: LineRange[] | undefined;
  lineCount: number | undefined;
}

export function parseReadExtent(text: string): ReadExtent {
  const [lines, lineCount] = JSON.parse(text) as [LineRange[] | null, number | null];
  return { lines: lines ?? undefined, lineCount: lineCount ?? undefined };
}
