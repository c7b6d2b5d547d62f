import { join } from 'node:path';
import { areConversationsEnabled, ConsentSnapshot } from '../../conversations/consent';
import { ConversationImporter, type StoredConversations } from '../../conversations/importer';
import { selectSessionsToIndex } from '../../conversations/index-inputs';
import { SegmentedIndex } from '../../search/index/segmented-index';
import type { ConversationSegments } from '../../search/query/corpus';
import { getConversationsCacheDirectory } from '../../storage/erasure';
import { memoizeWeak } from '../../util/collections';
import { formatErrorMessage, UserError } from '../../util/errors';
import { createSerialQueue } from '../../util/serial-queue';
import { getMonotonicTime } from '../../util/time';
import type { EngineContext } from './engine-context';

/**
 * How long the index is reused. There are too many logs across all projects to watch them, or to list them on each
 * keystroke.
 */
const CACHE_TTL_MS = 2000;
/** Larger than the default, because passages are numerous and short, and each segment adds load time. */
const FULL_SEGMENT_ROW_COUNT = 8000;
/** Maximum attempts of one operation, which is restarted if a project is erased while it runs. */
const MAX_ATTEMPT_COUNT = 5;

/** Imports and indexes conversations while they are enabled. Calls are serialized. */
export class ConversationIndex {
  private state: { importer: ConversationImporter; segmentedIndex: SegmentedIndex } | undefined;
  private cachedConversations: ConversationSegments | undefined;
  private cacheExpiry = -Infinity;
  private invalidationCount = 0;
  private readonly enqueue = createSerialQueue();

  constructor(private readonly engine: EngineContext) {
    engine.changes.on('all', () => {
      this.invalidationCount++;
      this.cacheExpiry = -Infinity;
    });
  }

  /**
   * Imports new conversations from the logs and passes all stored ones to `callback`. Returns `undefined` if
   * conversations are disabled.
   */
  withStoredConversations<T>(callback: (stored: StoredConversations) => T): Promise<T | undefined> {
    return this.runWithConsent(async ({ importer }, consent) =>
      callback(await importer.sync(this.engine.catalog.listLogs(), consent)),
    );
  }

  /** Updates and returns the index. Returns `undefined` if conversations are disabled. */
  getIndexedConversations(): Promise<ConversationSegments | undefined> {
    return this.runWithConsent(async ({ importer, segmentedIndex }, consent) => {
      if (this.cachedConversations && getMonotonicTime() < this.cacheExpiry) return this.cachedConversations;
      const { engine, invalidationCount } = this;
      if (this.cachedConversations) engine.catalog.invalidate();
      const failures: string[] = [];
      // If the import fails, for example on a full disk, the stored conversations must remain searchable.
      const stored = await importer.sync(engine.catalog.listLogs(), consent).catch((error) => {
        failures.push(`The newest conversations are missing. ${formatErrorMessage(error)}`);
        return importer.sync([], consent);
      });
      if (consent.wasWithdrawn()) return undefined;
      const { inputs: indexInputs, notices } = selectSessionsToIndex(stored, engine);
      this.cachedConversations = {
        segments: await segmentedIndex.synchronize(indexInputs),
        skipped: stored.skipped,
        notices: [...failures, ...notices],
      };
      if (invalidationCount === this.invalidationCount) this.cacheExpiry = getMonotonicTime() + CACHE_TTL_MS;
      return this.cachedConversations;
    }).catch((error) => ({
      segments: [],
      skipped: [],
      notices: [`Conversations were not searched. ${formatErrorMessage(error)}`],
    }));
  }

  /** Releases all conversation text from memory. */
  releaseState(): void {
    this.state = this.cachedConversations = undefined;
  }

  private runWithConsent<T>(
    operation: (
      state: { importer: ConversationImporter; segmentedIndex: SegmentedIndex },
      consent: ConsentSnapshot,
    ) => Promise<T>,
  ) {
    const { appPaths } = this.engine;
    const runOperation = async (attemptCount = 1): Promise<T | undefined> => {
      if (!areConversationsEnabled(appPaths)) return void this.releaseState();
      const indexDirectory = join(getConversationsCacheDirectory(appPaths), 'index');
      this.state ??= {
        importer: new ConversationImporter(this.engine),
        segmentedIndex: new SegmentedIndex(indexDirectory, FULL_SEGMENT_ROW_COUNT),
      };
      const consent = new ConsentSnapshot(appPaths);
      const result = operation(this.state, consent);
      await result.catch(() => {});
      if (!consent.purgeIfWithdrawn()) return result;
      this.releaseState();
      if (attemptCount < MAX_ATTEMPT_COUNT) return runOperation(attemptCount + 1);
      throw new UserError(`Stored data was erased during each of ${attemptCount} attempts to read it. Try again.`);
    };
    return this.enqueue(() => runOperation());
  }
}

export const getConversationIndex = memoizeWeak((engine: EngineContext) => new ConversationIndex(engine));
