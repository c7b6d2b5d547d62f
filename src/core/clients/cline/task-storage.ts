import { basename, dirname, join } from 'node:path';
import { tryStat } from '../../fs/files';
import { isAbsolutePath, normalizePath } from '../../fs/paths';
import { searchFile, tryReadJsonSnapshot } from '../../log-formats/json-snapshot';
import { asArray, asObject, asString } from '../../util/json';
import type { LogOrigin } from '../shared/session-storage';
import { createSnapshotStorage } from '../shared/snapshot-storage';

// A task of the editor extension is a directory with the messages that the model received, and those that the user saw.

export const API_HISTORY_NAME = 'api_conversation_history.json';
export const UI_MESSAGES_NAME = 'ui_messages.json';
export const WORKING_DIRECTORY_PATTERN = /# Current Working Directory \(([^\n"]{1,1024}?)\) Files/;

export const listTaskCompanions = (file: string): string[] => [join(dirname(file), UI_MESSAGES_NAME)];

/** The store of a task is its API history or, if it has none, its UI messages. */
export function getTaskStorePath(path: string): string | undefined {
  if (basename(path) === API_HISTORY_NAME) return path;
  if (basename(path) !== UI_MESSAGES_NAME) return undefined;
  const historyFile = join(dirname(path), API_HISTORY_NAME);
  return tryStat(historyFile) ? historyFile : path;
}

export function readTaskOrigin(file: string): LogOrigin | undefined {
  const session = basename(dirname(file));
  // In a multi-root workspace, the text has the name of a folder instead of its path.
  const loggedDirectory = searchFile(file, WORKING_DIRECTORY_PATTERN)?.[1];
  // Until the first request is complete, a new task has only UI messages, whose steps would get other ids.
  if (!loggedDirectory && basename(file) === UI_MESSAGES_NAME) return undefined;
  const cwd =
    loggedDirectory && isAbsolutePath(loggedDirectory) ? loggedDirectory : readInitialDirectory(file, session);
  return cwd ? { cwd: normalizePath(cwd), session } : undefined;
}

function readInitialDirectory(file: string, taskId: string): string | undefined {
  const tasks = asArray(tryReadJsonSnapshot(join(file, '../../../state/taskHistory.json'))).map(asObject);
  return asString(tasks.find(({ id }) => id === taskId)?.cwdOnTaskInitialization);
}

export const taskStorage = createSnapshotStorage({
  readOrigin: readTaskOrigin,
  hasActivity: (file) => searchFile(file, /"role":\s*"assistant"|"(?:say|ask)":\s*"tool"/) !== undefined,
  loadParser: () => import('./parser'),
});
