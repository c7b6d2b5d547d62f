import type { DatabaseSync } from 'node:sqlite';
import { listTableNames, prepareStatement } from '../../log-formats/sqlite';
import {
  asArray,
  asNumber,
  asObject,
  asString,
  asStrings,
  isObject,
  parseJson,
  type JsonObject,
} from '../../util/json';
import { describeUnknownName } from '../shared/format-drift';
import { getContentText } from '../shared/message-content';
import { KNOWN_RECORD_TYPES } from './known-names';
import type { Schema } from './sessions';

/** A message's row without its content. */
export interface MessageRow {
  id: string;
  /** The row's `time_created`. It is the same in a fork and after a migration, whereas the id is not in a fork. */
  createdAt: number;
  /** Changes whenever the message's content does. */
  changeToken: string;
  /** Known only in version 2. */
  type: string | undefined;
  schema: Schema;
}

/** A message of either version. */
export type SessionMessage =
  | { type: 'user'; text: string; fileUrls: unknown[] }
  | { type: 'assistant'; texts: string[]; toolCalls: ToolCall[] }
  | { type: 'compaction' }
  | { type: 'instructions'; paths: string[] };

interface ToolCall {
  id: unknown;
  name: unknown;
  state: JsonObject;
  startedAt: number | undefined;
}

const LIST_QUERIES = {
  1: `SELECT id, time_created, NULL AS type,
        (SELECT count(*) || ' ' || total(time_updated + octet_length(data)) FROM part WHERE message_id = m.id) AS token
      FROM message AS m WHERE session_id = ? ORDER BY time_created, id`,
  2: `SELECT id, time_created, type, time_updated || ' ' || octet_length(data) AS token
      FROM session_message WHERE session_id = ? ORDER BY seq`,
};

const MESSAGE_QUERIES = {
  1: 'SELECT data FROM message WHERE id = ?',
  2: 'SELECT data FROM session_message WHERE id = ?',
};

/** A migrated message is listed once, from version 1, which alone has the paths of its attachments. */
export function listMessageRows(database: DatabaseSync, schemas: Schema[], sessionId: string): MessageRow[] {
  const rowsById = new Map<string, MessageRow>();
  for (const schema of schemas) {
    for (const row of prepareStatement(database, LIST_QUERIES[schema.version]).all(sessionId)) {
      const id = String(row.id);
      if (!rowsById.has(id))
        rowsById.set(id, {
          id,
          createdAt: Number(row.time_created),
          changeToken: String(row.token),
          type: asString(row.type),
          schema,
        });
    }
  }
  return [...rowsById.values()];
}

/** Creates a function that loads a message. It returns undefined for one that has no relevant content yet. */
export function createMessageLoader(
  database: DatabaseSync,
  clientVersion: string | undefined,
  reportSkipped: (reason: string) => void,
) {
  const loadRows = (sql: string, id: string) =>
    prepareStatement(database, sql)
      .all(id)
      .map(({ data }) => {
        const value = parseJson(asString(data) ?? '');
        if (!isObject(value)) reportSkipped(`a row of message ${id} is not a JSON object`);
        return asObject(value);
      });
  return ({ id, type, schema }: MessageRow): SessionMessage | undefined => {
    const [data = {}] = loadRows(MESSAGE_QUERIES[schema.version], id);
    const parts =
      schema.version === 2
        ? asArray(data.content).map(asObject)
        : loadRows('SELECT data FROM part WHERE message_id = ? ORDER BY id', id);
    for (const name of [type ?? data.role, ...parts.map((part) => part.type)])
      if (name !== undefined && !KNOWN_RECORD_TYPES.has(name))
        reportSkipped(describeUnknownName('record type', name, 'opencode', clientVersion));
    return schema.version === 2 ? parseVersion2Message(type, data) : parseVersion1Message(data, parts);
  };
}

function parseVersion1Message({ role, summary }: JsonObject, parts: JsonObject[]): SessionMessage | undefined {
  const textParts = parts.filter(({ type, synthetic, ignored }) => type === 'text' && !synthetic && !ignored);
  if (role === 'user') {
    if (parts.some(({ type }) => type === 'compaction')) return { type: 'compaction' };
    const fileUrls = parts.filter(({ type }) => type === 'file').map(({ url }) => url);
    return textParts.length > 0 ? { type: 'user', text: getContentText(textParts), fileUrls } : undefined;
  }
  if (role !== 'assistant' || summary === true) return undefined;
  const isStreaming = ({ time }: JsonObject) => isObject(time) && time.end === undefined;
  return {
    type: 'assistant',
    texts: textParts.map((part) => (isStreaming(part) ? '' : (asString(part.text) ?? ''))),
    toolCalls: parts
      .filter(({ type }) => type === 'tool')
      .map(({ callID, tool, state }) => ({
        id: callID,
        name: tool,
        state: asObject(state),
        startedAt: asNumber(asObject(asObject(state).time).start),
      })),
  };
}

function parseVersion2Message(type: string | undefined, data: JsonObject): SessionMessage | undefined {
  switch (type) {
    case 'user':
      return {
        type,
        text: asString(data.text) ?? '',
        fileUrls: asArray(data.files).map((file) => asObject(asObject(file).source).uri ?? asObject(file).uri),
      };
    case 'assistant': {
      const blocks = asArray(data.content).map(asObject);
      const isComplete = Boolean(asObject(data.time).completed ?? data.finish);
      return {
        type,
        texts: isComplete ? blocks.filter(({ type }) => type === 'text').map(({ text }) => asString(text) ?? '') : [],
        toolCalls: blocks
          .filter(({ type }) => type === 'tool')
          .map(({ id, name, state, time }) => ({
            id,
            name,
            state: asObject(state),
            startedAt: asNumber(asObject(time).created),
          })),
      };
    }
    case 'compaction':
      return data.status === 'completed' ? { type } : undefined;
    case 'synthetic': {
      const paths = asStrings(asObject(asObject(data.metadata).instruction).paths);
      return paths.length > 0 ? { type: 'instructions', paths } : undefined;
    }
    default:
      return undefined;
  }
}

/** Returns the paths of the instruction files that version 2 loaded when the session started. */
export function listInitialInstructionFiles(database: DatabaseSync, sessionId: string): string[] {
  if (!listTableNames(database).has('instruction_state')) return [];
  const row = prepareStatement(
    database,
    `SELECT value FROM instruction_state JOIN instruction_blob ON hash = initial_values ->> '$."core/instructions"'
      WHERE session_id = ?`,
  ).get(sessionId);
  return asStrings(asArray(parseJson(asString(row?.value) ?? '')).map((file) => asObject(file).path));
}
