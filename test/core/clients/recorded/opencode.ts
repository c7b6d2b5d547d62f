import { DatabaseSync } from 'node:sqlite';
import { listTableNames } from '../../../../src/core/log-formats/sqlite';
import { listHomeRecordings } from '../client-recording';

/** A prime, so that the writes end at varying positions in a message. */
const ROWS_PER_WRITE = 13;

/** Deletes the rows of all messages, and inserts them again in chronological order. */
function* iterateRowWrites(file: string): Generator<() => void> {
  const database = new DatabaseSync(file, { enableForeignKeyConstraints: false });
  database.exec('PRAGMA journal_mode = WAL; PRAGMA synchronous = OFF');
  const tables = ['message', 'part', 'session_message'].filter((table) => listTableNames(database).has(table));
  const rows = tables
    .flatMap((table) =>
      database
        .prepare(`DELETE FROM ${table} RETURNING *`)
        .all()
        .map((row) => ({ table, row })),
    )
    .sort(
      (a, b) =>
        Number(a.table === 'session_message') - Number(b.table === 'session_message') ||
        Number(a.row.time_created) - Number(b.row.time_created),
    );
  for (let index = 0; index < rows.length; index += ROWS_PER_WRITE) {
    yield () => {
      for (const { table, row } of rows.slice(index, index + ROWS_PER_WRITE))
        database
          .prepare(
            `INSERT INTO ${table} VALUES (${Object.keys(row)
              .map(() => '?')
              .join()})`,
          )
          .run(...Object.values(row));
    };
  }
  database.close();
}

export const RECORDINGS = [
  ...listHomeRecordings('opencode', iterateRowWrites),
  ...listHomeRecordings('opencode', iterateRowWrites, 'clients-upgraded'),
];
