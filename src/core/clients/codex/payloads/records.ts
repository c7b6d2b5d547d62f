import { unescape } from 'node:querystring';
import { normalizePath } from '../../../fs/paths';
import { asNumber, asObject, asString, isObject, type JsonObject } from '../../../util/json';
import { asShortName, DEFAULT_SUBAGENT_TYPE, extractTagContent, listContentTexts } from '../../shared/message-content';

/** A record without its envelope. `type` is the innermost one: the item's, else the payload's, else the record's. */
export interface RolloutEntry {
  type: unknown;
  body: JsonObject;
  /** An `event_msg`, which is for the user interface, as opposed to the model's input or output. */
  isEvent: boolean;
  /** Written by Codex 0.29, which logged no envelopes, timestamps or events. */
  isLegacyFormat: boolean;
}

/** The fields of a `session_meta` record. */
export interface SessionMetadata {
  id: string;
  /** For a subagent, the id of its root session. */
  session: string;
  subagent: string | undefined;
  forkedFrom: string | undefined;
  /** The log continues another log and copies none of its records. */
  hasHistoryBase: boolean;
  /** Records before this ordinal belong to the parent thread. */
  historyStartOrdinal: number | undefined;
  branch: string | undefined;
  commit: string | undefined;
  version: string | undefined;
}

export function parseRolloutEntry(record: JsonObject): RolloutEntry {
  const { type, payload } = record;
  if (!isObject(payload)) {
    const isMetadata = type === undefined && typeof record.id === 'string';
    return { type: isMetadata ? 'session_meta' : type, body: record, isEvent: false, isLegacyFormat: true };
  }
  const isEvent = type === 'event_msg';
  const body = isEvent && payload.type === 'item_completed' ? asObject(payload.item) : payload;
  return { type: isEvent || type === 'response_item' ? body.type : type, body, isEvent, isLegacyFormat: false };
}

export function parseSessionMetadata({ type, body }: RolloutEntry): SessionMetadata | undefined {
  const id = type === 'session_meta' && asString(body.id ?? body.session_id);
  if (!id) return undefined;
  const source = asObject(body.source).subagent;
  const getSpawnField = (field: string) => body[field] ?? asObject(asObject(source).thread_spawn)[field];
  const parentThreadId = asString(getSpawnField('parent_thread_id'));
  const typeCandidates = [
    getSpawnField('agent_role'),
    getSpawnField('agent_type'),
    getSpawnField('agent_path'),
    source,
    asObject(source).other,
  ];
  const rootSessionId = asString(body.session_id);
  const git = asObject(body.git);
  return {
    id,
    session: rootSessionId && rootSessionId !== id ? rootSessionId : (parentThreadId ?? id),
    subagent:
      source || parentThreadId ? (typeCandidates.map(asShortName).find(Boolean) ?? DEFAULT_SUBAGENT_TYPE) : undefined,
    forkedFrom: asString(body.forked_from_id),
    hasHistoryBase: isObject(body.history_base),
    historyStartOrdinal: asNumber(body.subagent_history_start_ordinal),
    branch: asString(git.branch),
    commit: asString(git.commit_hash),
    version: asString(body.cli_version),
  };
}

/** Returns the session's working directory, if `entry` sets it. */
export function getEntryCwd(entry: RolloutEntry): string | undefined {
  if (entry.type === 'session_meta' || entry.type === 'turn_context') return parseDirectoryPath(entry.body.cwd);
  const environmentContext = listUserTexts(entry).find((text) => text.startsWith('<environment_context>'));
  return (
    environmentContext &&
    parseDirectoryPath(
      extractTagContent(environmentContext, 'cwd') ?? /^Current working directory: (.+)/m.exec(environmentContext)?.[1],
    )
  );
}

/** Returns the texts sent to the model with the user role: prompts, and context that the client injects. */
export function listUserTexts({ type, body }: RolloutEntry): string[] {
  return type === 'message' && body.role === 'user' ? listContentTexts(body.content) : [];
}

/** Parses a directory given as a path or a file URL of any platform. */
export function parseDirectoryPath(value: unknown): string | undefined {
  if (typeof value !== 'string' || value === '') return undefined;
  if (!value.startsWith('file://')) return normalizePath(value);
  const path = unescape(value.slice('file://'.length));
  return normalizePath(path.startsWith('/') ? path.replace(/^\/(?=[a-z]:)/i, '') : `\\\\${path}`);
}
