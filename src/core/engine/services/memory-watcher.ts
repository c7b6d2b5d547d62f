import { DirectoryWatcher } from '../../fs/directory-watcher';
import { formatErrorMessage } from '../../util/errors';
import { memoizeWeak } from '../../util/collections';
import { TaskScheduler } from '../../util/task-scheduler';
import type { EngineContext } from './engine-context';
import type { ProjectContext } from './project-state';
import { getMemoryIndex, type MemoryIndex } from './memory-index';

/**
 * Changes within this interval are coalesced: editors and agents often write a file in several steps, or several files
 * at once.
 */
const CHANGE_DELAY_MS = 60;

/** Watches the sources of the search index until the engine closes, and emits `memory` events when they change. */
function watchIndexSources(engine: EngineContext, memoryIndex: MemoryIndex): DirectoryWatcher {
  const watchedPathsByIndex = new Map<string, string[]>();
  const scheduler = new TaskScheduler();
  const scheduleNotification = () =>
    scheduler.coalesce('notify', CHANGE_DELAY_MS, () => {
      engine.changes.emit('memory');
      engine.emit({ kind: 'memory' });
    });
  const watcher = new DirectoryWatcher({
    onFileChange: scheduleNotification,
    onDirectoryChange: scheduleNotification,
    onError: (error) => engine.emit({ kind: 'failure', message: `Cannot watch memory: ${formatErrorMessage(error)}.` }),
  });
  memoryIndex.onSourcesListed = (indexDirectory, paths) => {
    watchedPathsByIndex.set(indexDirectory, paths);
    watcher.setWatchedPaths([...watchedPathsByIndex.values()].flat());
  };
  engine.onClose(async () => {
    memoryIndex.onSourcesListed = undefined;
    scheduler.dispose();
    await watcher.close();
  });
  return watcher;
}

/** Starts the engine's memory watcher. Later calls have no effect. */
export const startMemoryWatcher = memoizeWeak((engine: ProjectContext) =>
  watchIndexSources(engine, getMemoryIndex(engine)),
);
