import { EventTable } from '../usage/event-table';
import type { LogProgress } from './log-importer';
import type { LoadedSegment } from './stored-steps';
import type { TriggerTreeProgress } from './trigger-tree/history-reader';

/** The inputs for which a `SyncState` is valid. */
export interface SyncStateKey {
  /** The `keptSince` of the stored project. */
  storedSince: number | undefined;
  erasureCutoff: number;
  /** A hash of the settings that determine which events are stored. */
  settingsHash: string;
}

/**
 * The event table and the cursors of the inputs that it was built from. They are cached in one file, so they are always
 * consistent.
 */
export interface SyncState<Table = EventTable> extends SyncStateKey {
  table: Table;
  logSegments: Map<string, LoadedSegment>;
  ingestedSegments: Map<string, LoadedSegment>;
  triggerTree: TriggerTreeProgress;
  logCursors: Map<string, LogProgress>;
  checkoutVersion: string;
  nestedRepositories: Set<string>;
}

export const matchesKey = (state: SyncStateKey, key: SyncStateKey): boolean =>
  state.storedSince === key.storedSince &&
  state.erasureCutoff === key.erasureCutoff &&
  state.settingsHash === key.settingsHash;

/** Returns the part of a state that can be rebuilt without reading any client's log. */
export const createEmptyTableState = (): Pick<
  SyncState,
  'table' | 'logSegments' | 'ingestedSegments' | 'triggerTree'
> => ({
  table: new EventTable(),
  logSegments: new Map(),
  ingestedSegments: new Map(),
  triggerTree: { cursors: new Map(), occurrenceCounts: new Map() },
});

export const createSyncState = ({ storedSince, erasureCutoff, settingsHash }: SyncStateKey): SyncState => ({
  storedSince,
  erasureCutoff,
  settingsHash,
  ...createEmptyTableState(),
  logCursors: new Map(),
  checkoutVersion: '',
  nestedRepositories: new Set(),
});
