import { basename, dirname, join } from 'node:path';
import { listClientDirectories } from '../../config/client-paths';
import { isRemoteEditorDirectory } from '../../config/editor-directories';
import { areOverlappingPaths, normalizePath } from '../../fs/paths';
import type { ClientAdapter } from '../shared/client-adapter';
import { listWorkspaceRecords, readWorkspaceDirectory } from '../shared/editor-workspaces';
import { selectReaderByFile } from '../shared/snapshot-storage';
import { CHAT_SESSION_SUFFIX, chatStorage, isChatFile } from './chat-storage';
import { copilotDefinition } from './definition';
import { eventStorage, isEventFile } from './event-storage';

export const copilotAdapter: ClientAdapter = {
  id: copilotDefinition.id,
  displayName: copilotDefinition.displayName,
  resumeCommand: 'copilot --resume=',
  isResumable: (session) => !session.endsWith(CHAT_SESSION_SUFFIX),
  parserVersion: 2,
  getLogDirectories: (settings) => [
    ...listClientDirectories(settings, copilotDefinition).map((directory) => join(directory, 'session-state')),
    ...settings.editorDirectories.flatMap((directory) => [
      join(directory, 'workspaceStorage'),
      join(directory, 'globalStorage', 'emptyWindowChatSessions'),
    ]),
  ],
  describeUnreachableLogs: ({ editorDirectories }) =>
    editorDirectories.some(isRemoteEditorDirectory)
      ? "Copilot Chat's sessions in an SSH, WSL or container window are out of reach: the editor stores them on the " +
        'computer that shows the window. If its User directory is mounted here, list it in "editorFolders".'
      : undefined,

  getStorePath: (path) => (isChatFile(path) || isEventFile(path) ? path : undefined),
  listCompanionFiles: (file) => (isChatFile(file) ? listWorkspaceRecords(dirname(dirname(file))) : []),
  shouldScanDirectory: (directory, depth) => depth === 1 || (depth === 2 && basename(directory) === 'chatSessions'),
  shouldWatchInactiveDirectory(directory, depth, checkouts) {
    const storageDirectory = depth === 2 ? dirname(directory) : directory;
    const workspace =
      basename(dirname(storageDirectory)) === 'workspaceStorage' && readWorkspaceDirectory(storageDirectory);
    return !!workspace && checkouts.some((root) => areOverlappingPaths(normalizePath(root), workspace));
  },
  ...selectReaderByFile((file) => (isChatFile(file) ? chatStorage : eventStorage)),
};
