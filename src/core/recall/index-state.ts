import { join } from 'node:path';
import { readText, tryStat } from '../fs/files';
import { resolveContainedPath } from '../fs/path-containment';
import { UserError } from '../util/errors';
import { asObject, parseJson } from '../util/json';
import { parseTime } from '../util/time';
import { createRecallIndex } from './build-index';
import { readRecallIndex, RECALL_INDEX_PATH, serializeRecallIndex } from './index-file';
import { TriggerFile, TRIGGERS_PATH } from './trigger-file';

/** A git checkout writes both files within this interval, the triggers file last. */
const CHECKOUT_WINDOW_MS = 2000;

/** `none`: no index and no triggers. `unbuilt`: triggers but no index. */
export type RecallIndexState = 'none' | 'unbuilt' | 'stale' | 'fresh';

export function computeIndexState(root: string): RecallIndexState {
  const triggersModifiedTime = tryStat(join(root, TRIGGERS_PATH))?.mtimeMs ?? -Infinity;
  const indexModifiedTime = tryStat(join(root, RECALL_INDEX_PATH))?.mtimeMs;
  if (indexModifiedTime !== undefined && triggersModifiedTime < indexModifiedTime) return 'fresh';
  try {
    const { files, skipped } = new TriggerFile(root);
    if (indexModifiedTime === undefined) return files.length > 0 ? 'unbuilt' : 'none';
    if (files.length === 0) return skipped.length === 0 && readRecallIndex(root)?.models.size ? 'stale' : 'fresh';
    if (triggersModifiedTime - indexModifiedTime > CHECKOUT_WINDOW_MS) return 'stale';
    const storedText = readText(resolveContainedPath(root, RECALL_INDEX_PATH))?.replaceAll('\r\n', '\n') ?? '';
    const builtAt = parseTime(asObject(parseJson(storedText)).builtAt) ?? 0;
    return storedText === serializeRecallIndex(createRecallIndex(files), builtAt) ? 'fresh' : 'stale';
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    // A rebuild reports the error. If there is no index, the triggers file most likely belongs to another tool.
    return indexModifiedTime === undefined ? 'none' : 'stale';
  }
}
