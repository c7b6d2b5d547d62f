import { statSync } from 'node:fs';
import type { DatabaseSync, StatementSync } from 'node:sqlite';
import { getOrAdd, memoize, memoizeLast, memoizeWeak } from '../util/collections';

/** How long a query waits for a writer that holds an exclusive lock. */
const BUSY_TIMEOUT_MS = 1000;

let sqlite: typeof import('node:sqlite') | undefined;

/** By file identity. Opening a database parses its whole schema, which takes longer than reading a session. */
const connections = new Map<string, DatabaseSync>();

/**
 * Runs `callback` on `file`, which is opened read-only and in place, so that the rows in its write-ahead log are
 * visible. All queries of `callback` see one snapshot. Throws if `file` is missing or is not a database.
 */
export function withDatabase<T>(file: string, callback: (database: DatabaseSync) => T): T {
  const connectionKey = `${statSync(file).ino} ${file}`;
  const database = getOrAdd(connections, connectionKey, () => openUntilIdle(file, connectionKey));
  prepareStatement(database, 'BEGIN').run();
  try {
    return callback(database);
  } finally {
    prepareStatement(database, 'ROLLBACK').run();
  }
}

/** The connection is closed in the next iteration of the event loop, so that the client can delete its database. */
function openUntilIdle(file: string, connectionKey: string): DatabaseSync {
  sqlite ??= loadSqliteModule();
  const database = new sqlite.DatabaseSync(file, { readOnly: true });
  database.exec(`PRAGMA busy_timeout = ${BUSY_TIMEOUT_MS}`);
  setImmediate(() => {
    connections.delete(connectionKey);
    database.close();
  });
  return database;
}

const getStatementCache = memoizeWeak((database: DatabaseSync) => memoize((sql: string) => database.prepare(sql)));

/** Compiles `sql` once per connection. Compiling a query takes longer than running it for one session. */
export const prepareStatement = (database: DatabaseSync, sql: string): StatementSync =>
  getStatementCache(database)(sql);

/** Each cache is keyed by the schema version. */
const getTableNameCache = memoizeWeak((database: DatabaseSync) =>
  memoizeLast<unknown, ReadonlySet<string>>(() => {
    const rows = database.prepare("SELECT name FROM sqlite_schema WHERE type = 'table'").all();
    return new Set(rows.map(({ name }) => String(name)));
  }),
);

export const listTableNames = (database: DatabaseSync): ReadonlySet<string> =>
  getTableNameCache(database)(prepareStatement(database, 'PRAGMA schema_version').get()?.schema_version);

export const getWriteAheadLogPath = (file: string): string => `${file}-wal`;

/** Node 22 emits an `ExperimentalWarning` when the module loads, which would be printed to the CLI's stderr. */
function loadSqliteModule() {
  // eslint-disable-next-line @typescript-eslint/unbound-method -- It is only assigned back to `process`.
  const { emitWarning } = process;
  process.emitWarning = () => {};
  try {
    return process.getBuiltinModule('node:sqlite');
  } finally {
    process.emitWarning = emitWarning;
  }
}
