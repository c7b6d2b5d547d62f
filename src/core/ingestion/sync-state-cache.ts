import { createSplitCacheFile } from '../fs/cache-file';
import { EventTable } from '../usage/event-table';
import type { EventTableHeader, EventTableRows } from '../usage/table-schema';
import type { LogProgress } from './log-importer';
import type { SyncState } from './sync-state';

/** The rows of a cached table could not be loaded: the file is damaged, or was replaced since its header was read. */
export class StaleRowsError extends Error {}

type StateHead = Omit<SyncState<EventTableHeader>, 'logCursors'> & {
  logs: [id: string, changeToken: string | undefined, LogProgress['skipped'], LogProgress['dependencies']][];
};

interface StateBody {
  rows: EventTableRows;
  /** Parallel to `StateHead.logs`. */
  cursors: unknown[];
}

class DeferredLogProgress implements LogProgress {
  constructor(
    readonly changeToken: string | undefined,
    readonly skipped: LogProgress['skipped'],
    readonly dependencies: LogProgress['dependencies'],
    private readonly index: number,
    private readonly getBody: () => StateBody,
  ) {}

  get cursor(): unknown {
    return this.getBody().cursors[this.index];
  }
}

/** Caches a `SyncState`. The rows and the cursors are loaded on first use, because only new events may need them. */
export class SyncStateCache {
  private defersRows = true;
  private staleRowsError: StaleRowsError | undefined;
  private readonly file;

  constructor(file: string, key: string) {
    this.file = createSplitCacheFile<StateHead, StateBody>(file, key);
  }

  load(): SyncState | undefined {
    const cached = this.file.load();
    if (!cached) return undefined;
    const { logs, table, ...head } = cached.head;
    let body = this.defersRows ? undefined : cached.loadBody();
    if (!this.defersRows && !body) return undefined;
    let error: StaleRowsError | undefined;
    const getBody = () => {
      if (!error) body ??= cached.loadBody();
      if (body) return body;
      error ??= new StaleRowsError('The cached event rows do not match their header.');
      if (this.defersRows) this.staleRowsError = error;
      throw error;
    };
    const logCursors = new Map<string, LogProgress>();
    logs.forEach(([id, changeToken, skipped, dependencies], index) =>
      logCursors.set(id, new DeferredLogProgress(changeToken, skipped, dependencies, index, getBody)),
    );
    return { ...head, logCursors, table: new EventTable(table, () => getBody().rows) };
  }

  /** Throws the `StaleRowsError` of a loaded table again, because a log reader reports errors instead of throwing. */
  assertRowsAvailable(): void {
    if (this.staleRowsError) throw this.staleRowsError;
  }

  /** Makes `load` also load the rows, so that its table cannot fail. Returns whether rows were deferred until now. */
  stopDeferringRows(): boolean {
    const wasDeferring = this.defersRows;
    [this.defersRows, this.staleRowsError] = [false, undefined];
    return wasDeferring;
  }

  save(state: SyncState): void {
    try {
      const { version, rowCount, revision, oldestTimestamp, paths, ...rows } = state.table.toTrimmedData();
      const { logCursors, ...head } = { ...state, table: { version, rowCount, revision, oldestTimestamp, paths } };
      const logs: StateHead['logs'] = Array.from(logCursors, ([id, { changeToken, skipped, dependencies }]) => [
        id,
        changeToken,
        skipped,
        dependencies,
      ]);
      this.file.save({ ...head, logs }, { rows, cursors: Array.from(logCursors.values(), ({ cursor }) => cursor) });
    } catch (error) {
      // Another process has saved a later state, or the next load rebuilds it.
      if (!(error instanceof StaleRowsError)) throw error;
    }
  }
}
