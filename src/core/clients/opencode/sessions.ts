import type { DatabaseSync } from 'node:sqlite';
import { normalizePath } from '../../fs/paths';
import { listTableNames } from '../../log-formats/sqlite';
import { asNumber, asString } from '../../util/json';
import type { SessionDescriptor } from '../shared/session-storage';

// The database also has tables of accounts and credentials, so every query names the tables of sessions explicitly.

/** The tables of one major version. Version 2 copies the sessions of version 1 and retains their old rows. */
export interface Schema {
  version: 1 | 2;
  sessionTable: string;
  messageTable: string;
  /** The table whose rows are inserted and updated as a tool call proceeds, and its indexed order in a session. */
  contentTable: string;
  contentOrder: string;
  modelMessageCondition: string;
}

const SCHEMAS: Schema[] = [
  {
    version: 1,
    sessionTable: 'session',
    messageTable: 'message',
    contentTable: 'part',
    contentOrder: 'rowid',
    modelMessageCondition: "data ->> 'role' = 'assistant'",
  },
  {
    version: 2,
    sessionTable: 'session_v2',
    messageTable: 'session_message',
    contentTable: 'session_message',
    contentOrder: 'seq',
    modelMessageCondition: "type = 'assistant'",
  },
];

/** Only the latest rows of a session are updated in place, so its change token covers this many of them. */
const RECENT_ROW_COUNT = 32;
const MAX_SUBAGENT_DEPTH = 16;

/** Returns the schemas whose tables exist, oldest first. Throws if there is none. */
export function listSchemas(database: DatabaseSync): Schema[] {
  const tableNames = listTableNames(database);
  const schemas = SCHEMAS.filter(({ sessionTable }) => tableNames.has(sessionTable));
  if (schemas.length === 0) throw new Error('the database has no table "session" or "session_v2"');
  return schemas;
}

/** Returns the id of the session that started the subagent session `id`, or `id` itself for a main session. */
export function findRootSessionId(id: string, getParentId: (id: string) => string | undefined): string {
  for (let depth = 0, parentId; depth < MAX_SUBAGENT_DEPTH && (parentId = getParentId(id)); depth++) id = parentId;
  return id;
}

export function listSessions(database: DatabaseSync): SessionDescriptor[] {
  const rows = listSchemas(database).flatMap(({ sessionTable, messageTable, contentTable, contentOrder }) =>
    database
      .prepare(
        `SELECT id, parent_id, directory, time_created, time_updated,
          (SELECT min(time_created) FROM ${messageTable} WHERE session_id = s.id) AS first_message_time,
          (SELECT count(*) FROM ${contentTable} WHERE session_id = s.id) AS row_count,
          (SELECT max(time_updated) || ' ' || sum(time_updated + size) FROM (
            SELECT time_updated, octet_length(data) AS size FROM ${contentTable} WHERE session_id = s.id
            ORDER BY ${contentOrder} DESC LIMIT ${RECENT_ROW_COUNT})) AS recent_rows
        FROM ${sessionTable} AS s`,
      )
      .all(),
  );
  const rowsById = Map.groupBy(rows, ({ id }) => String(id));
  return Array.from(rowsById, ([id, sessionRows]) => {
    const { directory, parent_id, time_created, first_message_time } = sessionRows.at(-1)!;
    const updateTimes = sessionRows.flatMap((row) => [
      Number(row.time_updated),
      parseInt(asString(row.recent_rows) ?? '0'),
    ]);
    return {
      key: id,
      origin: {
        cwd: normalizePath(String(directory)),
        session: findRootSessionId(id, (childId) => asString(rowsById.get(childId)?.at(-1)?.parent_id)),
        // A fork in version 1 has no link to its parent, but its copied messages retain their times.
        lineage: parent_id || !first_message_time ? undefined : `opencode:${String(first_message_time)}`,
      },
      changeToken: sessionRows.flatMap((row) => [row.time_updated, row.row_count, row.recent_rows]).join(),
      modifiedAt: Math.max(...updateTimes),
      createdAt: asNumber(time_created),
    };
  });
}

/** Whether the model answered in the session `id`, or in any session if it is undefined. */
export function hasModelMessages(database: DatabaseSync, id: string | undefined): boolean {
  return listSchemas(database).some(({ messageTable, modelMessageCondition }) =>
    database
      .prepare(`SELECT 1 FROM ${messageTable} WHERE ${id ? 'session_id = ? AND' : ''} ${modelMessageCondition} LIMIT 1`)
      .get(...(id ? [id] : [])),
  );
}
