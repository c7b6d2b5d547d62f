import { join } from 'node:path';
import { getFileVersion, tryStat } from '../fs/files';
import { readRecallIndex, RECALL_INDEX_PATH } from './index-file';
import { computeIndexState, type RecallIndexState } from './index-state';
import { RecallIndexLookup } from './lookup';
import { TRIGGERS_PATH } from './trigger-file';

interface RecallIndexCacheEntry {
  fileVersion: string;
  state?: RecallIndexState;
  lookup?: RecallIndexLookup | undefined;
}

/** Caches each project's index state and lookup until its index file or triggers file changes. */
export class RecallIndexCache {
  private readonly entriesByRoot = new Map<string, RecallIndexCacheEntry>();

  getState(root: string): RecallIndexState {
    return (this.getCurrentEntry(root).state ??= computeIndexState(root));
  }

  /** Returns `undefined` if the project has no index. */
  getLookup(root: string): RecallIndexLookup | undefined {
    const entry = this.getCurrentEntry(root);
    if (entry.lookup) return entry.lookup;
    const index = readRecallIndex(root);
    return (entry.lookup = index && new RecallIndexLookup(index));
  }

  private getCurrentEntry(root: string): RecallIndexCacheEntry {
    const stats = [RECALL_INDEX_PATH, TRIGGERS_PATH].map((path) => tryStat(join(root, path)));
    const fileVersion = stats.map((file) => file && getFileVersion(file)).join();
    let entry = this.entriesByRoot.get(root);
    if (entry?.fileVersion !== fileVersion) this.entriesByRoot.set(root, (entry = { fileVersion }));
    return entry;
  }
}
