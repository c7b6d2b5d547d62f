import { asObject } from '../../util/json';
import { parseTime } from '../../util/time';
import { createJsonLinesStorage, type JsonLinesFormat } from '../shared/json-lines-storage';
import { getEntryCwd, parseRolloutEntry, parseSessionMetadata } from './payloads/records';

export const rolloutFormat: JsonLinesFormat = {
  isLogFileName: (fileName) => /^rollout-.*\.jsonl(\.zst)?$/.test(fileName),

  readOrigin(record, origin) {
    const entry = parseRolloutEntry(record);
    origin.cwd ??= getEntryCwd(entry);
    const metadata = parseSessionMetadata(entry);
    // If the first line is corrupt, later records still provide `cwd`, and the steps provide the session id.
    origin.session ??= metadata?.session ?? (origin.cwd && '');
    origin.branch ??= metadata?.branch;
    origin.commit ??= metadata?.commit;
  },

  getTimestamp: (record) => parseTime(record.timestamp),

  isClientGeneratedRecord(record) {
    const { role } = asObject(record.payload ?? record);
    return record.type === 'session_meta' || record.type === 'turn_context' || role === 'user' || role === 'developer';
  },

  loadParser: () => import('./parser'),
};

export const codexStorage = createJsonLinesStorage(rolloutFormat);
