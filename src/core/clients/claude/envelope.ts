import { basename } from 'node:path';
import { normalizePath } from '../../fs/paths';
import { asString, type JsonObject } from '../../util/json';
import { parseTime } from '../../util/time';
import { hashPrompt } from '../shared/prompt-hash';

/** The metadata common to all conversation records. */
export interface RecordEnvelope {
  id: string;
  at: number;
  session: string;
  cwd: string;
}

/**
 * Checks `type` against an allowlist, because other record types repeat prompts and tool results under the same field
 * names.
 */
export function isConversationRecord({ type }: JsonObject): boolean {
  return type === 'user' || type === 'assistant' || type === 'attachment';
}

/** Returns undefined if `record` has no `timestamp` or `cwd`. */
export function parseEnvelope(record: JsonObject, file: string): RecordEnvelope | undefined {
  const timestamp = parseTime(record.timestamp);
  const cwd = asString(record.cwd);
  if (timestamp === undefined || !cwd) return undefined;
  const session = asString(record.sessionId) ?? basename(file, '.jsonl');
  return {
    id: getOriginalRecordId(record) ?? `${hashPrompt(session)}-${timestamp}`,
    at: timestamp,
    session,
    cwd: normalizePath(cwd),
  };
}

/**
 * Returns an id that is stable across forks: `callId` is identical in every copy of a call. Some providers use sequence
 * numbers as call ids, so those are prefixed with `recordId`.
 */
export function createStepId(recordId: string, callId: string | undefined): string {
  if (callId === undefined) return recordId;
  return /(^call_|:)\d{1,4}$/.test(callId) ? `${recordId}:${callId}` : callId;
}

/** A fork made by the SDK assigns new ids to copied records, and stores the original id in `forkedFrom.messageUuid`. */
function getOriginalRecordId(record: JsonObject): string | undefined {
  return asString((record.forkedFrom as JsonObject | undefined)?.messageUuid) ?? asString(record.uuid);
}
