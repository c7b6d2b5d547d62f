import { basename } from 'node:path';
import { asArray, asString, isObject, parseJson, type JsonObject } from '../../util/json';
import { parseTime } from '../../util/time';
import type { JsonLinesFormat } from '../shared/json-lines-storage';
import type { LogOrigin, SessionStorage } from '../shared/session-storage';
import { createSkipAppender } from '../shared/skip-list';
import { findLaunchDirectory, getParentSessionId, readTextOrEmpty } from './launch-directory';

const INVALID_JSON_REASON = 'not a JSON object, or not readable';

export const chatFormat = {
  isLogFileName: (fileName) => fileName.endsWith('.jsonl'),
  readOrigin({ sessionId }, origin, file) {
    if (typeof sessionId !== 'string') return;
    origin.session = getParentSessionId(file) ?? sessionId;
    origin.cwd = findLaunchDirectory(file);
  },
  getTimestamp: (record) => parseTime(record.timestamp ?? record.startTime),
  isClientGeneratedRecord: ({ type, sessionId, $set, $patch }) =>
    /^(user|info|warning|error)$/.test(asString(type) ?? '') || Boolean(sessionId ?? $set ?? $patch),
  loadParser: () => import('./parser'),
} satisfies JsonLinesFormat;

/** Returns the header and the messages of `file`, or an empty array if it does not parse. */
function readLegacyRecords(file: string): JsonObject[] {
  const chat = parseJson(readTextOrEmpty(file));
  return isObject(chat) ? [chat, ...asArray(chat.messages).filter(isObject)] : [];
}

/** Older versions rewrite one JSON object per session, with the header's fields and `messages`. */
export const legacyChatStorage: SessionStorage = {
  getStorePath: (path) => (/^session-.*\.json$/.test(basename(path)) ? path : undefined),

  listSessions(file) {
    const [header] = readLegacyRecords(file);
    if (!header) return { sessions: [], problem: INVALID_JSON_REASON };
    const origin: Partial<LogOrigin> = {};
    chatFormat.readOrigin(header, origin, file);
    return {
      sessions: origin.cwd
        ? [{ key: '', origin: origin as LogOrigin, startedAt: chatFormat.getTimestamp(header) }]
        : [],
    };
  },

  async readSession({ file }, request) {
    const { createActionReader } = await chatFormat.loadParser();
    const records = readLegacyRecords(file);
    const skipped = records.length > 0 ? [] : [{ line: null, reason: INVALID_JSON_REASON }];
    const reader = createActionReader({
      file,
      request,
      reportSkipped: createSkipAppender(skipped),
    });
    for (const record of records) reader.read(record);
    return {
      cursor: undefined,
      skipped,
      hasFailed: records.length === 0,
      lastTimestamp: parseTime(records.at(-1)?.timestamp),
    };
  },

  isIdle(file) {
    const records = readLegacyRecords(file);
    return records.length > 0 && records.every(chatFormat.isClientGeneratedRecord);
  },
};
