import { expandHome } from '../config/app-paths';
import { isExcluded } from '../config/user-settings';
import { tryStat } from '../fs/files';
import { getRelativePath, resolvePath } from '../fs/paths';
import { continueReading, type ReadProgress, type SessionLog } from '../ingestion/session-log';
import type { Message, Step } from '../model/events';
import type { FileTree } from '../model/file-tree';
import type { ConversationImporterHost } from './importer';

/** A word with a slash, which may be a path. */
const PATH_WORD_PATTERN = /(?<![^\s"'`()[\]<>,;@])[^\s"'`()[\]<>,;@\\/]*[\\/][^\s"'`()[\]<>,;]*/g;

export interface ExclusionScanState {
  progress?: ReadProgress;
  latestPromptAt: number;
}

/**
 * Reads the new part of `log`, and returns the time from which its session's text may concern an excluded path: the
 * start of the first task that accessed or named one, or `Infinity` if none did. For a session that started above the
 * excluded path, all text may concern it.
 */
export async function findExclusionCutoff(
  { appPaths: { home }, settings }: ConversationImporterHost,
  log: SessionLog,
  state: ExclusionScanState,
): Promise<number> {
  let cutoff = Infinity;
  const checkPath = (path: string, taskStartedAt = state.latestPromptAt) => {
    if (!isExcluded(settings, path)) return;
    const isBelowSession = getRelativePath(log.origin.cwd, path) !== undefined;
    cutoff = Math.min(cutoff, isBelowSession ? -Infinity : taskStartedAt);
  };
  const onMessage = ({ role, at: timestamp, cwd, text }: Message) => {
    if (role === 'user') state.latestPromptAt = timestamp;
    checkPath(cwd);
    for (const [word] of text.matchAll(PATH_WORD_PATTERN)) {
      const path = resolvePath(cwd, expandHome(word, home).replace(/[.:!?]$/, ''));
      // Prose such as "and/or" also matches a glob, so a relative path counts only if it exists.
      if (isExcluded(settings, path) && (getRelativePath(cwd, path) === undefined || tryStat(path))) checkPath(path);
    }
  };
  const emitStep = ({ events, subagent, at: timestamp }: Step) => {
    // The prompt that led to a subagent's step, or to a step that was emitted late, is unknown here.
    const taskStartedAt = subagent || timestamp < state.latestPromptAt ? -Infinity : state.latestPromptAt;
    for (const event of events) if ('path' in event) checkPath(event.path, taskStartedAt);
  };
  // Replaying a shell command looks up each path that the command names, even if it yields no event.
  const fileTree: FileTree = {
    isInProject(path) {
      checkPath(path);
      return false;
    },
    getEntry: (path) => void checkPath(path),
    readLines: (path) => void checkPath(path),
    listNames(directory) {
      checkPath(directory);
      return [];
    },
  };
  state.progress = await continueReading(log, state.progress, { onMessage, steps: { fileTree, home, emit: emitStep } });
  return cutoff;
}
